"""Changes to the stored models as an analysis loads them, which need no training."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from pressdrift.arrays import ratio
from pressdrift.tokens.store import TokenStore
from pressdrift.tokens.terms import Terms, may_be_phrase
from pressdrift.training import variants
from pressdrift.training.catalogue import (
    BASE,
    FINE,
    HALVES,
    REAL,
    Catalogue,
    PlannedModel,
)
from pressdrift.training.plan import source_documents
from pressdrift.vectors import Vectors

MOST_REPEATED = 0.1


def documents_of(models: Catalogue, entry: PlannedModel, store: TokenStore) -> pd.DataFrame:
    """The text that a model was made from, unless it is a shuffle."""
    documents = source_documents(store, entry.source)
    return variants.pick(documents, [entry.period], entry.variant, models.seed)[0]


def with_phrases(models: Catalogue, words: Sequence[str]) -> Catalogue:
    """Shared vectors gain those of the words that are phrases. A separate model has none."""
    candidates, store = [*filter(may_be_phrase, dict.fromkeys(words))], models.store
    if not store or not candidates:
        return models

    @cache
    def of_language(language: str | None) -> tuple[Catalogue, list[str]]:
        own = replace(models.of_language(language), adjustments=())
        assert own.store
        return own, [*pd.Index(candidates)[Terms(own.store, candidates).is_phrase]]

    @cache
    def added(entry: PlannedModel) -> Vectors:
        own, phrases = of_language(entry.language)
        assert own.store
        documents, model = documents_of(own, entry, own.store), own.load(entry)
        # Fine vectors are centred. Any word shows by how much, and a rare one does so fastest.
        gauge = [
            w for w in model.index_to_key[::-1][:50] if model.vectors[model.key_to_index[w]].any()
        ]
        vectors, uses = own.shared.means(documents, Terms(own.store, [*phrases, *gauge[:1]]))
        if entry.resolution == FINE and gauge:
            vectors -= vectors[-1] - model.vectors[model.key_to_index[gauge[0]]]
        least = (own.min_count + 1) // 2 if entry.variant in HALVES else own.min_count
        kept = np.flatnonzero(uses[: len(phrases)] >= least)
        return Vectors([phrases[row] for row in kept], vectors[kept], {"count": uses[kept]})

    def extend(entry: PlannedModel, model: Vectors) -> Vectors:
        if not (entry.base or entry.variant == BASE) or not of_language(entry.language)[1]:
            return model
        more = added(entry)
        return Vectors(
            [*model.index_to_key, *more.index_to_key],
            np.vstack([model.vectors, more.vectors.astype(model.vectors.dtype)]),
            {"count": np.r_[model.expandos["count"], more.expandos["count"].astype(np.int64)]},
            model.transform,
        )

    def count(language: str | None) -> pd.Series:
        own, phrases = of_language(language)
        assert own.store
        sentences = own.store.sentences(own.store.documents(columns=["offset", "length"]))
        return pd.Series(
            Terms(own.store, phrases).counts(sentences) if phrases else [], phrases, float
        )

    return replace(models, adjustments=(*models.adjustments, extend), count_phrases=cache(count))


def without_reprinted(models: Catalogue) -> Catalogue:
    """A period's model that was trained on reprints loses the words that are much in them.

    So no verdict rests on an advertisement. Much is `MOST_REPEATED` more than all words are.
    """

    @cache
    def reprinted(entry: PlannedModel) -> np.ndarray:
        assert models.store
        store, model = models.store.of_language(entry.language), models.open(str(entry.key))
        rows = store.positions_in(model.index_to_key)
        counts = store.counts(documents_of(models, entry, store))
        once, every = np.bincount(rows + 1, counts, len(model) + 1)[1:], model.expandos["count"]
        return np.flatnonzero(ratio(once, every) < once.sum() / every.sum() - MOST_REPEATED)

    def blank(entry: PlannedModel, model: Vectors) -> Vectors:
        if not entry.reprints or entry.variant != REAL or not len(rows := reprinted(entry)):
            return model
        vectors = np.array(model.vectors)
        vectors[rows] = 0
        return replace(model, vectors=vectors)

    if not models.store or models.store.reprints.empty:
        return models
    return replace(models, adjustments=(blank, *models.adjustments))
