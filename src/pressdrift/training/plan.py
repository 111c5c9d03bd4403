"""Which models a study needs. Each has a key made of all that its vectors depend on."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from statistics import median

import numpy as np
import pandas as pd

from pressdrift.config.study import ALL_SOURCES, Design, all_of, is_total
from pressdrift.config.text import Training
from pressdrift.errors import UserError
from pressdrift.files import derive_seed, fingerprint
from pressdrift.periods import Period, periods_of
from pressdrift.tokens.store import TokenStore
from pressdrift.training import cost, shared, variants
from pressdrift.training.catalogue import (
    BASE,
    COARSE,
    FINE,
    HALVES,
    REAL,
    PlannedModel,
)
from pressdrift.training.feed import MIN_VOCABULARY
from pressdrift.versions import FEED_VERSION, SHARED_VERSION


def source_documents(store: TokenStore, source: str, more: Sequence[str] = ()) -> pd.DataFrame:
    return store.documents(None if is_total(source) else source, [*variants.COLUMNS, *more])


def _recipe(
    training: Training, model: PlannedModel, documents: pd.DataFrame
) -> tuple[Training, str]:
    """A model's settings and key. Its seed follows from its text, so no two models share one.

    A half has half the `min_count`, so that it knows about the same words as the whole.
    """
    from pressdrift.training.fast import ALGORITHM_VERSION

    variant, content = model.variant, variants.content_key(documents)
    min_count = (training.min_count + 1) // 2 if variant in HALVES else training.min_count
    seed = derive_seed(training.seed, variant, content)
    settings = training.model_copy(update={"seed": seed, "min_count": min_count})
    if model.base:
        return settings, fingerprint(
            model.base, model.resolution, min_count, variant == REAL, content
        )
    if variant == BASE:
        settings = cost.base_settings(settings, int(documents["tokens"].sum()))
    version = FEED_VERSION, ALGORITHM_VERSION if settings.engine == "fast" else 1
    purpose = [BASE, SHARED_VERSION] if variant == BASE else variant == REAL
    return settings, fingerprint(
        version, settings.model_dump(exclude={"vectors"}), purpose, content
    )


def _control_variants(design: Design, model: PlannedModel, periods: int) -> list[str]:
    """Shared vectors are shuffled when they are scored, and only for the lists' words."""
    controls = design.controls
    names = [f"resample-{k + 1}" for k in range(controls.resamples)]
    if model.resolution == FINE:
        return [*HALVES, *names] if controls.halves else names
    shuffles = controls.number_of_shuffles(retrained=True) if periods > 1 and not model.base else 0
    return [f"shuffle-{k + 1}" for k in range(shuffles)] + names


def _describe_slice(
    design: Design, store: TokenStore, documents: pd.DataFrame
) -> tuple[int, str | None]:
    """The size of the slice's vocabulary, and the reason if it gets no model."""
    if documents.empty:
        return 0, "no text"
    frequent = store.counts(documents) >= design.training.min_count
    vocabulary = int((frequent & store.trained).sum())
    if documents["tokens"].sum() < (least := design.periods.min_tokens):
        return vocabulary, f"too little text: under periods.min_tokens ({least})"
    if vocabulary < MIN_VOCABULARY:
        return vocabulary, "too little text: hardly any word reaches training.min_count"
    return vocabulary, None


def _complete(training: Training, model: PlannedModel, part: pd.DataFrame) -> PlannedModel:
    settings, key = _recipe(training, model, part)
    size = {"documents": len(part), "tokens": int(part["tokens"].sum())}
    return model._replace(key=None if model.note else key, seed=settings.seed, **size)  # type: ignore[arg-type]


def _plan_source(
    design: Design, store: TokenStore, first: PlannedModel, periods: list[Period]
) -> Iterator[PlannedModel]:
    """`first` has what the source's models have in common."""
    store = store.with_reprints(bool(first.reprints))
    documents, modelled = source_documents(store, first.source), {}
    for period in periods:
        part = variants.within(documents, period)
        vocabulary, note = _describe_slice(design, store, part)
        model = first._replace(**period._asdict(), vocabulary=vocabulary, note=note)
        yield _complete(design.training, model, part)
        if note is None:
            modelled[period] = model
    # Phrase counts have no documents to deal out.
    if not modelled or documents["phrases"].any():
        return
    for variant in _control_variants(design, first, len(modelled)):
        parts = variants.pick(documents, list(modelled), variant, design.training.seed)
        for model, part in zip(modelled.values(), parts, strict=True):
            yield _complete(design.training, model._replace(variant=variant), part)


def _is_shared(design: Design, sizes: pd.DataFrame, length: int, pooled: bool) -> bool:
    """Decided once per resolution, by the median of the periods that have enough text."""
    starts = np.array([period.first_day for period in periods_of(design.years, length)])
    period = pd.Series(starts.searchsorted(variants.spans(sizes)[0], "right"), sizes.index)
    tokens = sizes.groupby([period] if pooled else [period, sizes["source"]])["tokens"].sum()
    tokens = tokens[tokens >= design.periods.min_tokens]
    return not tokens.empty and design.training.shares_vectors(median(tokens))


def _resolutions(design: Design, documents: pd.DataFrame) -> dict[str, tuple[int, bool]]:
    """The months in a period, and whether sources are pooled."""
    resolutions = {COARSE: (design.periods.coarse.in_months, False)}
    if fine := design.periods.fine:
        resolutions[FINE] = (fine.in_months, fine.pooled and documents["source"].nunique() > 1)
    return resolutions


def has_separate_models(design: Design, store: TokenStore) -> bool:
    documents = source_documents(store.with_reprints(design.keeps_reprints), ALL_SOURCES)
    return not all(
        _is_shared(design, documents, *r) for r in _resolutions(design, documents).values()
    )


def plan_models(design: Design, store: TokenStore) -> list[PlannedModel]:
    """Every model of the study, and every real period that gets none, with the reason."""
    stores = map(store.of_language, store.languages or [None])
    return [m._replace(language=s.language) for s in stores for m in _plan_language(design, s)]


def _plan_language(design: Design, store: TokenStore) -> list[PlannedModel]:
    trained = store.with_reprints(design.keeps_reprints)
    everything = source_documents(trained, ALL_SOURCES)
    sources = sorted(everything["source"].unique())
    resolutions = _resolutions(design, everything)
    models: list[PlannedModel] = []
    base, whole = None, Period.of_years(*design.years)
    if any(length % 12 for length, _ in resolutions.values()):
        variants.require_months(everything)
    for resolution, (length, pooled) in resolutions.items():
        if (is_shared := _is_shared(design, everything, length, pooled)) and not base:
            sample = shared.base_documents(everything)
            size = _describe_slice(design, trained, sample)[0]
            base = PlannedModel(BASE, BASE, ALL_SOURCES, *whole, None, vocabulary=size)
            base = _complete(design.training, base._replace(reprints=design.keeps_reprints), sample)
        for source in [all_of(store.language)] if pooled else sources:
            first = PlannedModel(resolution, REAL, source, "", "", None)
            how = {"base": base.key} if base and is_shared else {"reprints": design.keeps_reprints}
            models += _plan_source(
                design, store, first._replace(**how), periods_of(design.years, length)
            )
    return [base, *models] if base and any(m.key and m.base for m in models) else models


def recipes(
    store: TokenStore, plan: Sequence[PlannedModel], keys: Collection[str], training: Training
) -> Iterator[tuple[PlannedModel, pd.DataFrame, Training]]:
    """The documents and settings of each model with one of the keys, as when it was planned."""
    left = set(keys)
    for (*_, source), of_source in groupby(plan, lambda m: (m.language, m.resolution, m.source)):
        models = [model for model in of_source if model.key]
        if not any(model.key in left for model in models):
            continue
        text = store.of_language(models[0].language).with_reprints(bool(models[0].reprints))
        documents = source_documents(text, source)
        for variant, of_variant in groupby(models, lambda model: model.variant):
            siblings = list(of_variant)
            if not any(model.key in left for model in siblings):
                continue
            periods = [model.period for model in siblings]
            parts = variants.pick(documents, periods, variant, training.seed)
            for model, part in zip(siblings, parts, strict=True):
                settings, key = _recipe(training, model, part)
                if key != model.key:
                    raise UserError("the config or the corpus changed during the run; run again")
                if key in left:
                    left.remove(key)
                    yield model, part, settings
