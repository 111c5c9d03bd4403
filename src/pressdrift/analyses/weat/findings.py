"""The findings on WEAT scores: each group's steps and turn, and those of their difference."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pressdrift.arrays import ratio
from pressdrift.config.analysis import Event
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.scores.lookup import locate
from pressdrift.stats.evidence import VECTORS, Finding, weigh
from pressdrift.stats.inference import Analysis, Of
from pressdrift.stats.panel import LabelSets, column_effects
from pressdrift.stats.placebos import PlaceboPool, Placebos
from pressdrift.stats.series import Series
from pressdrift.stats.step import step_evidence
from pressdrift.stats.turn import find_turn
from pressdrift.training.adjustments import without_reprinted
from pressdrift.training.catalogue import FINE, Catalogue, PlannedModel


def word_series(
    models: Catalogue,
    entries: list[PlannedModel],
    words: pd.Index,
    attributes: Mapping[str, list[str]],
) -> np.ndarray:
    """Each word's (row's) WEAT score per period, with an intercept per word and attribute."""
    listed = [*attributes["pleasant"], *attributes["unpleasant"]]
    labels = pd.Index(dict.fromkeys(listed), dtype=object)
    poles = np.array([labels.isin(attributes[name]) for name in ("pleasant", "unpleasant")])
    has_word, has_label = (np.zeros((len(entries), len(index))) for index in (words, labels))
    by_period = np.zeros((2, *has_word.shape))
    by_word = np.zeros((len(words), len(labels)), np.float32)
    for period, entry in enumerate(entries):
        model = models.load(entry)
        (rows, of_words), (columns, known) = (locate(model, w, np.float32) for w in (words, labels))
        has_word[period], has_label[period] = rows, columns
        of_labels = np.zeros((len(labels), known.shape[1]), np.float32)
        of_labels[columns] = known
        cosines = of_words @ of_labels.T
        by_period[:, period, rows] = poles.astype(np.float32) @ cosines.T
        by_word[rows] += cosines
    first, second = (
        _period_effects(sums, by_word.T[pole], has_word, has_label[:, pole])
        for sums, pole in zip(by_period, poles, strict=True)
    )
    return (first - second).T


def _period_effects(
    by_period: np.ndarray, by_label: np.ndarray, has_word: np.ndarray, has_label: np.ndarray
) -> np.ndarray:
    """From each word's (column's) sums of cosines, by least squares in turns.

    With no gaps one turn is exact. The other two arrays have a row per period.
    """
    cells, effects = has_word * has_label.sum(axis=1, keepdims=True), np.zeros_like(by_period)
    for _ in range(3):
        intercepts = ratio(by_label - has_label.T @ np.nan_to_num(effects), has_label.T @ has_word)
        effects = ratio(by_period - has_label @ np.nan_to_num(intercepts), cells)
    return effects


def _judge(
    row: dict[str, Any], series: Series, labels: list[str], events: Mapping[str, Event]
) -> Iterator[Finding]:
    for name, event in events.items():
        asked = row | {"analysis": Analysis.EVENT, "event": name, "periods": len(series.time)}
        evidence = step_evidence(series, event, [*events.values()])
        if isinstance(evidence, str):
            yield Finding.untested(asked, evidence)
        else:
            yield weigh(asked, {VECTORS: evidence}, labels)
    yield find_turn(row | {"analysis": Analysis.TURN, "series": Of.WEAT}, {VECTORS: series}, labels)


class _Scores:
    """One source's WEAT series of any group of these words."""

    def __init__(self, models: Catalogue, source: str, words: pd.Index, lists: WordLists) -> None:
        self._entries, self._words = models.select(FINE, source=source), words
        self._by_word = word_series(models, self._entries, words, lists.attributes)
        self._known: dict[tuple, np.ndarray] = {}

    def of(self, label_sets: list[tuple[str, ...]], placebos: sparse.csr_array) -> np.ndarray:
        """A column per label set, and then per placebo group."""
        rows = [self._words.get_indexer(pd.Index(chosen, dtype=object)) for chosen in label_sets]
        groups = [*map(tuple, rows + np.split(placebos.indices, placebos.indptr[1:])[:-1])]
        for group in {*groups} - self._known.keys():
            self._known[group] = column_effects(self._by_word[[*group]]).effects
        return np.column_stack([self._known[group] for group in groups])

    def series(self, values: np.ndarray, placebos: Placebos) -> Series:
        return Series.of_entries(self._entries, values, placebos)


def _findings(
    models: Catalogue, pool: PlaceboPool, lists: WordLists, events: dict[str, Event]
) -> Iterator[Finding]:
    """Two groups' series often move together, so their difference is tested too."""
    attributes = [*lists.attributes["pleasant"], *lists.attributes["unpleasant"]]
    placebos = {name: pool.for_group(lists, name, attributes) for name in lists.groups}
    drawn = np.unique(np.concatenate([group.members.indices for group in placebos.values()]))
    words = pd.Index(dict.fromkeys([*pool.words[drawn], *lists.labels]), dtype=object)
    for source in models.sources(FINE):
        scores = _Scores(models, source, words, lists)
        for group, labels in lists.groups.items():
            sets = LabelSets.of({group: labels}, pool.counts)
            values = scores.of(sets.groups[0], placebos[group].members[:, drawn])
            row = {"group": group, "source": source}
            yield from _judge(row, scores.series(values, placebos[group]), sets.left_out, events)
        for comparison, (first, second) in lists.comparisons.items():
            sets = LabelSets.of(lists.compared(comparison), pool.counts)
            pairs = placebos[first].paired(placebos[second])
            values, less = (
                scores.of(g, p.members[:, drawn]) for g, p in zip(sets.groups, pairs, strict=True)
            )
            row = {"comparison": comparison, "source": source}
            yield from _judge(row, scores.series(values - less, pairs[0]), sets.left_out, events)


def weat_findings(
    models: Catalogue,
    vocabulary: pd.DataFrame,
    lists: WordLists,
    events: dict[str, Event],
    seed: int,
) -> dict[str, Any]:
    """Each part is scored alone, since a product's last bits depend on its other rows."""
    models = without_reprinted(models)
    pool = PlaceboPool(models, vocabulary, seed)
    return {
        "findings": [f for part in lists.parts() for f in _findings(models, pool, part, events)]
    }
