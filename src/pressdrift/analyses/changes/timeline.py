"""The two measures of a word list in each run of issues, which need no model of that run.

The counts are log odds, as elsewhere. The vectors' measure is the mean bias of the words near the
list's, by models that know no dates. It is à la carte in one dimension, and unlike a thin model's
cosines it does not shrink where text is scarce.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from pressdrift.analyses.bias.tally import Tally, capped, damped, sides_of
from pressdrift.arrays import in_blocks, ratio
from pressdrift.config.analysis import Event
from pressdrift.stats.evidence import COUNTS, VECTORS
from pressdrift.stats.noise import cut_runs, dated_documents
from pressdrift.stats.panel import LabelSets
from pressdrift.stats.placebos import Placebos, undated_scores
from pressdrift.stats.series import Series
from pressdrift.stats.step import sides
from pressdrift.tokens.terms import Terms
from pressdrift.tokens.windows import WINDOW, count_nearby
from pressdrift.training.catalogue import Catalogue
from pressdrift.training.fast.contexts import NARROW
from pressdrift.training.shared import SharedSpace
from pressdrift.training.variants import days_of, require_months, spans
from pressdrift.vectors import Vectors

RUNS, RUNS_IN_A_WINDOW = 60, 8


class Leanings(NamedTuple):
    """For each comparison (row), the words' bias less that of the average word."""

    words: pd.Index
    label_sets: Mapping[str, LabelSets]
    bias: np.ndarray
    is_label: np.ndarray
    of_labels: list[np.ndarray]
    """The bias of each comparison's labels, which need not be among the words."""

    @classmethod
    def of(
        cls, models: Catalogue, words: pd.Index, label_sets: Mapping[str, LabelSets], distance: str
    ) -> Leanings:
        own = [pd.Index(sets.labels, dtype=object) for sets in label_sets.values()]
        pairs = [[group[:1] for group in sets.groups] for sets in label_sets.values()]
        bias, *of_labels = undated_scores(
            models,
            [words, *own],
            np.concatenate(own).tolist(),
            lambda cosines: np.hstack([cosines.bias(a, b, distance) for a, b in pairs]),
        )
        return cls(
            words,
            label_sets,
            # On a grid, running sums are exact, and so the same whichever text they skip.
            np.round(bias.T * 2**24) / 2**24,
            np.array([words.isin(labels) for labels in own]),
            [scores[:, number] for number, scores in enumerate(of_labels)],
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


class Timeline:
    """One source's text in pieces, from which its runs and those around each event are merged."""

    def __init__(
        self, models: Catalogue, source: str, leanings: Leanings, events: Mapping[str, Event]
    ) -> None:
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
        self.words, self._label_sets = leanings.words, leanings.label_sets
        columns = {name: sides_of(sets) for name, sets in self._label_sets.items()}
        words = self.words.tolist()
        # Labels that are not among the words are counted too, since their own pairs are left out.
        self._counted = pd.Index(
            dict.fromkeys(chain(words, *(each.columns for each in columns.values()))), dtype=object
        )
        self._nearby = count_nearby(models.store, parts, self._counted.tolist(), columns)
        self.uses = self._nearby.uses[: len(words)].astype(np.float32, order="C")
        terms = Terms(models.store, words)
        self.is_phrase = terms.is_phrase
        self.company: dict[str, np.ndarray] = {}
        """By comparison, the bias of the words near each word's (row's) uses in each piece."""
        # The labels' part comes from the pairs, so that each can be left out.
        for names, bias in zip(
            in_blocks([*columns], NARROW),
            in_blocks(leanings.bias * ~leanings.is_label, NARROW),
            strict=True,
        ):
            space = SharedSpace(models.store, Vectors(words, bias.T, {}), WINDOW)
            sums = np.array([space.sums(part, terms)[0].T for part in parts])
            self.company |= {name: sums[:, row].T.copy() for row, name in enumerate(names)}
        self._label_bias = {}
        for (name, each), bias in zip(columns.items(), leanings.of_labels, strict=True):
            column = np.array([*each.columns.values()], int)
            total, number = (np.bincount(column, v, len(each.sign)) for v in (bias, None))
            self._label_bias[name] = total / np.maximum(number, 1) / (2 * WINDOW)
            self.company[name] += self._by_word(name, self._label_bias[name])

    def _by_word(self, comparison: str, of_labels: np.ndarray) -> np.ndarray:
        """The pairs of each word (row) in each piece, with a weight for each label."""
        pieces = sparse.kron(of_labels[:, None], sparse.eye_array(len(self.runs)), "csr")
        return (self._nearby.pairs[comparison] @ pieces).toarray()[: len(self.words)]

    def centre(
        self, comparison: str, usual: np.ndarray, scale: float, is_plain: np.ndarray
    ) -> None:
        """Take away each word's `usual` company, and then what all words have in each piece."""
        self._label_bias[comparison] *= scale
        company = self.company[comparison]
        company -= self.uses * usual[:, None]
        everyone = ratio(company[is_plain].sum(axis=0), self.uses[is_plain].sum(axis=0))
        company -= self.uses * np.nan_to_num(everyone)
        company *= scale

    def fewest_uses(self, words: Sequence[str], event: Event) -> int:
        """Of the words together, in the window where they have fewer."""
        uses = self.uses[self.words.isin(words)].sum(axis=0)
        return min(round(uses[side].sum()) for side in sides(event, *self.days))

    def measures(self, comparison: str) -> Measures:
        sets = self._label_sets[comparison]
        pairs = Tally.of_pairs(self._nearby.pairs[comparison], sets)
        near = np.array([self._by_word(comparison, g[0]) for g in pairs.columns], np.float32)
        others = np.r_[~self._counted.isin(sets.labels) & ~self._nearby.is_phrase, True]
        everyone = pairs.by_list(sparse.csr_array(others[None] * 1.0))[..., 0]
        kept = pairs.columns.sum(axis=0) > 0
        lost = pairs._replace(columns=((kept[0] & ~kept) * self._label_bias[comparison])[None])
        return Measures(self, pairs, near, everyone, self.company[comparison], lost)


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


def centre_all(timelines: Sequence[Timeline], leanings: Leanings) -> None:
    """Give each word an intercept over all sources, and put the company in the units of bias."""
    uses = np.sum([timeline.uses.sum(axis=1) for timeline in timelines], axis=0)
    for name, bias, is_label in zip(
        leanings.label_sets, leanings.bias, leanings.is_label, strict=True
    ):
        totals = np.sum([timeline.company[name].sum(axis=1) for timeline in timelines], axis=0)
        usual, is_plain = np.nan_to_num(ratio(totals, uses)), ~(is_label | timelines[0].is_phrase)
        common = (uses >= np.median(uses)) & is_plain
        scale = float(np.nan_to_num(ratio(bias[common].std(), usual[common].std())))
        for timeline in timelines:
            timeline.centre(name, usual, scale, is_plain)
