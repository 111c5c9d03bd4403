"""The two measures of a word list in each run of issues, which need no model of that run.

The counts are log odds, as elsewhere. The vectors' measure is the mean bias of the words near the
list's, by models that know no dates. It is à la carte in one dimension, and unlike a thin model's
cosines it does not shrink where text is scarce.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from pressdrift.analyses.bias.tally import Tally, capped, damped
from pressdrift.arrays import ratio
from pressdrift.config.analysis import Event
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.stats.evidence import COUNTS, VECTORS
from pressdrift.stats.noise import cut_runs, dated_documents
from pressdrift.stats.panel import LabelSets
from pressdrift.stats.placebos import Placebos, undated_scores
from pressdrift.stats.series import Series
from pressdrift.stats.step import sides
from pressdrift.tokens.terms import Terms
from pressdrift.tokens.windows import WINDOW, count_nearby
from pressdrift.training.catalogue import Catalogue
from pressdrift.training.shared import SharedSpace
from pressdrift.training.variants import days_of, require_months, spans
from pressdrift.vectors import Vectors

RUNS, RUNS_IN_A_WINDOW = 60, 8


def undated_bias(models: Catalogue, words: pd.Index, lists: WordLists, distance: str) -> np.ndarray:
    """Each word's (row's) bias in each comparison, less that of the average word."""
    first, second = zip(*(lists.compared(name).values() for name in lists.comparisons), strict=True)
    return models.remember(
        "undated bias",
        (words.tolist(), first, second),
        lambda: undated_scores(
            models, words, lists.labels, lambda c: c.bias(first, second, distance)
        ),
    )


def log_odds_by_run(near: np.ndarray, everyone: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Log odds against all words, and their weights, from pairs by (group, run, column).

    They are linear in the pairs around each column's overall log odds, so that a run with few
    pairs is noisy but not pulled toward zero.
    """
    usual = (everyone[0] + 0.5) / (everyone.sum(axis=0) + 1)
    first, second = (
        (pairs * share).sum(axis=0) for pairs, share in zip(near, (1 - usual, usual), strict=True)
    )
    overall = np.log((first + 0.25) / (second + 0.25))
    expected, pairs = special.expit(special.logit(usual) + overall), near.sum(axis=0)
    weights = pairs * expected * (1 - expected) * everyone.any(axis=1).all(axis=0)
    return overall + np.nan_to_num(ratio(near[0] - pairs * expected, weights)), weights


def _event_runs(documents: pd.DataFrame, event: Event) -> np.ndarray:
    """Runs that end at the event and its windows' edges; -1 for a date that spans one."""
    if event.date or event.window.in_months % 12:
        require_months(documents)
    (first, last), (early, late) = spans(documents), event.windows
    cases = [last < early.first_day, *sides(event, first, last), first > late.last_day]
    strata = np.select(cases, range(4), 4)
    return np.where(strata < 4, cut_runs(documents, strata, RUNS, RUNS_IN_A_WINDOW), -1)


class Comparison(NamedTuple):
    number: int
    sets: LabelSets


class Timeline:
    """One source's text in pieces, from which its runs and those around each event are merged."""

    def __init__(
        self,
        models: Catalogue,
        source: str,
        words: pd.Index,
        labels: tuple[dict[str, int], list[str]],
        bias: np.ndarray,
        is_label: np.ndarray,
        events: Mapping[str, Event],
    ) -> None:
        """`bias` and `is_label` have a row per word, and a column per comparison."""
        assert models.store
        documents = dated_documents(models, source)
        cuts = [cut_runs(documents, documents["period"], RUNS, 2)]
        cuts += [_event_runs(documents, event) for event in events.values()]
        piece = documents.groupby(cuts).ngroup().to_numpy()
        kinds = np.column_stack(cuts)[np.unique(piece, return_index=True)[1]]
        self.runs, self.event_runs = kinds[:, 0], dict(zip(events, kinds.T[1:], strict=True))
        parts = [part for _, part in documents.groupby(piece)]
        days = [days_of(part["date"].unique()) for part in parts]
        self.days = np.array([min(d[:, 0]) for d in days]), np.array([max(d[:, 1]) for d in days])
        self.words, (columns, self._labels) = words, labels
        self._nearby = count_nearby(models.store, parts, words.tolist(), columns, {})
        self.uses = self._nearby.uses[:-1].astype(np.float32).toarray()
        # The labels' part comes from the pairs, so that each can be left out.
        terms = Terms(models.store, words.tolist())
        self.is_phrase = terms.is_phrase
        of_labels = pd.DataFrame(
            (bias * is_label)[words.get_indexer(pd.Index(columns))] / (2 * WINDOW)
        )
        self._label_bias = of_labels.groupby(np.array([*columns.values()])).mean().to_numpy()
        space = SharedSpace(models.store, Vectors(words.tolist(), bias * ~is_label, {}), WINDOW)
        sums = [space.sums(part, terms)[0] for part in parts]
        self.company = np.stack(sums, axis=2).swapaxes(0, 1)
        """The bias of the words near each word's uses, added up: (comparison, word, piece)."""
        for company, weights in zip(self.company, self._label_bias.T, strict=True):
            company += self._by_word(weights)[:-1]

    def _by_word(self, of_labels: np.ndarray) -> np.ndarray:
        """The pairs of each word (row) in each piece, with a weight for each label."""
        pieces = sparse.kron(of_labels[:, None], sparse.eye_array(len(self.runs)), "csr")
        return (self._nearby.pairs @ pieces).toarray()

    def centre(self, usual: np.ndarray, scale: np.ndarray, is_plain: np.ndarray) -> None:
        """Take away each word's `usual` company, and then what all words have in each piece."""
        self._label_bias = self._label_bias * scale
        for company, of_words, factor, plain in zip(
            self.company, usual, scale, is_plain, strict=True
        ):
            company -= self.uses * of_words[:, None]
            everyone = ratio(company[plain].sum(axis=0), self.uses[plain].sum(axis=0))
            company -= self.uses * np.nan_to_num(everyone)
            company *= factor

    def fewest_uses(self, words: Sequence[str], event: Event) -> int:
        """Of the words together, in the window where they have fewer."""
        uses = self.uses[self.words.isin(words)].sum(axis=0)
        return min(round(uses[side].sum()) for side in sides(event, *self.days))

    def measures(self, comparison: Comparison) -> Measures:
        pairs = Tally.of_pairs(self._nearby.pairs, comparison.sets, self._labels)
        near = np.array([self._by_word(group[0]) for group in pairs.columns], np.float32)
        others = np.r_[~self.words.isin(comparison.sets.labels) & ~self.is_phrase, True]
        everyone = pairs.by_list(sparse.csr_array(others[None] * 1.0))[..., 0]
        kept = pairs.columns.sum(axis=0) > 0
        lost = (kept[0] & ~kept) * self._label_bias[:, comparison.number]
        company = self.company[comparison.number]
        return Measures(
            self, pairs, near[:, :-1], everyone, company, pairs._replace(columns=lost[None])
        )


class Measures(NamedTuple):
    """One comparison in one source."""

    timeline: Timeline
    pairs: Tally
    near: np.ndarray
    """With all the labels: (group, word, piece)."""
    everyone: np.ndarray
    company: np.ndarray
    lost: Tally
    """What the company loses with each label that is left out."""

    def series(self, words: Sequence[str], placebos: Placebos) -> dict[str, Series]:
        """Both measures, by piece. The placebos' words are the first of the timeline's."""
        timeline, others = self.timeline, placebos.members.copy()
        others.resize(others.shape[0], len(timeline.words))
        lists = sparse.vstack(
            [sparse.csr_array(timeline.words.isin(words)[None] * 1.0), others], "csr"
        )
        sets = self.everyone.shape[2]

        def of_target(tally: Tally, weights: sparse.csr_array) -> np.ndarray:
            target = weights[[0]]
            target.resize(1, tally.counts.shape[0])
            return tally.by_list(target)[..., 0]

        weights = capped(lists, self.near.sum(axis=(0, 2)))
        of_others = np.array([(weights[1:].astype(np.float32) @ group).T for group in self.near])
        near = np.concatenate([of_target(self.pairs, weights), of_others], axis=2)
        columns = np.r_[np.arange(sets), np.zeros(others.shape[0], int)]
        counts = log_odds_by_run(near, self.everyone[..., columns])

        weights = damped(lists, timeline.uses.sum(axis=1))
        columns = np.r_[np.zeros(sets, int), 1 + np.arange(others.shape[0])]
        company, uses = (
            (weights.astype(np.float32) @ by_word).T[:, columns]
            for by_word in (self.company, timeline.uses)
        )
        lost = of_target(self.lost, weights)[0]
        company[:, :sets] -= lost - uses[:, :1] * np.nan_to_num(
            ratio(lost.sum(axis=0), uses[:, 0].sum())
        )
        vectors = np.nan_to_num(ratio(company, uses)), uses * self.company.any()
        return {
            VECTORS: Series(*timeline.days, *vectors, placebos),
            COUNTS: Series(*timeline.days, *counts, placebos),
        }


def centre_all(timelines: Sequence[Timeline], bias: np.ndarray, is_label: np.ndarray) -> None:
    """Give each word an intercept over all sources, and put the company in the units of bias."""
    uses = np.sum([timeline.uses.sum(axis=1) for timeline in timelines], axis=0)
    usual = np.nan_to_num(ratio(np.sum([t.company.sum(axis=2) for t in timelines], axis=0), uses))
    is_plain = ~(is_label.T | timelines[0].is_phrase)
    common = (uses >= np.median(uses)) & is_plain
    scale = np.nan_to_num(ratio(*(each.std(axis=1, where=common) for each in (bias.T, usual))))
    for timeline in timelines:
        timeline.centre(usual, scale, is_plain)
