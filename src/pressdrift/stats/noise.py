"""Noise over issues: runs of neighbouring issues, dealt out among the periods at random."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from pressdrift.arrays import bounds_of
from pressdrift.files import fingerprint
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.scores.lookup import present
from pressdrift.tokens.store import issue_numbers
from pressdrift.training.catalogue import COARSE, REAL, Catalogue, Kind, PlannedModel
from pressdrift.training.plan import source_documents
from pressdrift.training.sums import sums_by_run
from pressdrift.training.variants import days_of
from pressdrift.vectors import Vectors

RUNS, DEALS, _PERIODS_AT_ONCE = 80, 60, 20
TWO_HALVES = {"-2": 0.5, "-1": 0.5}
NO_NOISE = "the noise of separate vectors needs documents, two periods and `controls.shuffles`"


def cut_runs(documents: pd.DataFrame, strata: Any, number: int, least: int) -> np.ndarray:
    """Each document's run: about `number` of consecutive issues, and `least` in each stratum."""
    issue = pd.factorize(issue_numbers(documents))[0]
    issues = (
        documents.assign(stratum=strata).groupby(issue).agg({"stratum": "first", "tokens": "sum"})
    )
    tokens = issues.groupby("stratum")["tokens"]
    total = tokens.transform("sum")
    pieces = np.maximum((number * total / issues["tokens"].sum()).round(), least)
    piece = (tokens.cumsum() - issues["tokens"] / 2) * pieces // total
    return issues.groupby(["stratum", piece]).ngroup().to_numpy()[issue]


def dated_documents(models: Catalogue, source: str, more: Sequence[str] = ()) -> pd.DataFrame:
    """In order, with their coarse `period`'s first day. One that could be of two is left out."""
    assert models.store
    documents = source_documents(models.store, source, more).query("tokens > 0")
    starts = np.array(list(models.x))
    dates = documents["date"].cat
    first, last = (starts.searchsorted(days_of(dates.categories), "right")[dates.codes] - 1).T
    documents = documents.assign(period=pd.Categorical.from_codes(first, pd.Index(starts)))[
        first == last
    ]
    return documents.sort_values(["year", "date", "digest"], ignore_index=True)


class Runs:
    """A source's text in about `number` runs of consecutive issues, each within a coarse period."""

    def __init__(self, models: Catalogue, source: str, number: int = RUNS) -> None:
        documents = dated_documents(models, source)
        runs = documents.groupby(cut_runs(documents, documents["period"], number, 2))
        self.documents = [part for _, part in runs]
        self.starts = runs["period"].first().to_numpy(str)
        self.tokens = runs["tokens"].sum().to_numpy()

    @classmethod
    def of(cls, models: Catalogue, source: str) -> Runs:
        return models.remember(("runs", source), None, lambda: cls(models, source))


def deal(periods: np.ndarray, tokens: np.ndarray, seed: int, deals: int = DEALS) -> np.ndarray:
    """Whether a run is in a period, as (deal, period, run). Periods keep about their sizes.

    `periods` numbers each run's real period from 0.
    """
    rng, sizes = np.random.default_rng(seed), np.bincount(periods, tokens)
    dealt = np.zeros((deals, len(sizes), len(tokens)), np.float32)
    for hand in dealt:
        order, turn = rng.permutation(len(tokens)), rng.permutation(len(sizes))
        middles = tokens[order].cumsum() - tokens[order] / 2
        cuts, places = (
            middles.searchsorted(bounds_of(sizes[turn].astype(int))),
            np.arange(len(sizes) + 1),
        )
        # Every period gets a run.
        cuts = np.minimum(np.maximum.accumulate(cuts - places), len(tokens) - len(sizes)) + places
        hand[np.repeat(turn, np.diff(cuts)), order] = 1
    return dealt


def likeness(residuals: np.ndarray) -> float:
    """How much the variance of a mean grows because neighbouring runs are alike, as in AR(1)."""
    rho = np.clip(residuals[1:] @ residuals[:-1] / max(residuals @ residuals, 1e-300), 0, 0.8)
    return float((1 + rho) / (1 - rho))


def _dealt(hands: np.ndarray, parts: Sequence[tuple]) -> Iterator[tuple[np.ndarray, ...]]:
    """For each hand, the parts' sums and uses by period. Reading them for several is faster."""
    uses = np.hstack([uses for _, uses in parts])
    ends = np.cumsum([sums.shape[1] for sums, _ in parts])
    for some in np.array_split(hands, -(-hands.shape[0] * hands.shape[1] // _PERIODS_AT_ONCE)):
        periods = np.concatenate(some)
        dealt = np.empty((len(periods), uses.shape[1], parts[0][0].shape[2]), np.float32)
        # A product for each word, so that its last bits do not depend on which others there are.
        for (sums, _), out in zip(parts, np.split(dealt, ends[:-1], axis=1), strict=True):
            np.matmul(periods, sums.swapaxes(0, 1), out=out.swapaxes(0, 1))
        yield from zip(np.split(dealt, len(some)), some @ uses, strict=True)


class Shuffles:
    """A source's coarse vectors by the period's first day, as they are and with dates shuffled.

    Separate vectors were retrained on shuffled text. Shared ones are sums over runs of issues, and
    are dealt out here; a source with a single period is dealt into two halves.
    """

    def __init__(
        self, models: Catalogue, source: str, labels: list[str], runs: Runs | None, seed: int
    ) -> None:
        entries = models.select(COARSE, Kind.SHUFFLE, source=source)
        real = [entry for entry in entries if entry.variant == REAL]
        self.real = {entry.first_day: models.load(entry) for entry in real}
        self._source = source
        self._models, self._labels, self._seed = models, list(dict.fromkeys(labels)), seed
        self._runs = runs if any(entry.base for entry in real) else None
        self._retrained = [e for e in entries if e.variant != REAL and not self._runs]
        self.are_retrained = bool(self._retrained)
        self._used = (
            np.flatnonzero(np.isin(runs.starts, [*self.real])) if runs else np.empty(0, int)
        )
        self.issues, self.exist = (
            len(self._used) if runs else RUNS,
            bool(self._runs or self._retrained),
        )
        total = sum(entry.tokens or 1 for entry in real)
        self.shares = (
            {e.first_day: (e.tokens or 1) / total for e in real} if len(real) > 1 else TWO_HALVES
        )
        """Each shuffled period's share of the text."""
        index = pd.Index(self._labels, dtype=object)
        self.has_label = pd.DataFrame(
            {s: index.isin(present(m, index)) for s, m in self.real.items()}, index
        )
        """Whether a label (row) is in a period's (column's) real model and all retrained ones."""
        for entry in self._retrained:
            self.has_label[entry.first_day] &= index.isin(present(models.load(entry), index))

    def _sums(self, words: list[str]) -> tuple[np.ndarray, ...]:
        """By run and word, the vectors times their uses, and those uses."""
        assert self._runs
        models, runs = self._models, [self._runs.documents[run] for run in self._used]
        name = fingerprint(self._source, models.entries[0].language)
        path = models.work and models.work / "sums" / models.job / name
        return sums_by_run(models.shared, runs, words, path)

    def each(
        self, words: Sequence[str], more: Sequence[str] = (), deals: int = DEALS
    ) -> Iterator[dict[str, Vectors]]:
        """Each shuffle's models, with at least the labels and those words that are not rare.

        `more` are the words that change from one question to the next.
        """
        for _, entries in groupby(self._retrained, lambda entry: entry.variant):
            yield {entry.first_day: self._models.load(entry) for entry in entries}
        if not self._runs or self.issues < 2:
            return
        known = {w for model in self.real.values() for w in present(model, [*words, *more])}
        words = words if self._models.memory is not None else [*words, *more]
        usual = [*dict.fromkeys([*self._labels, *filter(known.__contains__, words)])]
        wanted = [*dict.fromkeys([*usual, *filter(known.__contains__, more)])]
        index, name = (
            {word: i for i, word in enumerate(wanted)},
            ("sums", self._source, self.issues),
        )
        parts = (
            self._models.remember(name, usual, lambda: self._sums(usual)),
            self._sums(wanted[len(usual) :]),
        )
        periods, least = (
            np.searchsorted([*self.real], self._runs.starts[self._used]),
            self._models.min_count,
        )
        if self.shares is TWO_HALVES:
            periods, least = np.arange(self.issues) % 2, least // 2
        hands = deal(periods, self._runs.tokens[self._used], self._seed, deals)
        is_unknown = np.array([word not in known for word in wanted], bool)
        for vectors, counts in _dealt(hands, parts):
            is_rare = (counts < least) | is_unknown
            vectors[is_rare & (np.arange(len(wanted)) >= len(self._labels))] = 0
            models = {
                start: Vectors(wanted, vectors[i], {"count": counts[i], "is_rare": is_rare[i]})
                for i, start in enumerate(self.shares)
            }
            for model in models.values():
                model.key_to_index = index
            yield models


def with_controls(models: Catalogue, lists: WordLists) -> Iterator[tuple[PlannedModel, Vectors]]:
    """The coarse models, resamples and shuffles. Shared shuffles have only the lists' words."""
    yield from models.each(COARSE, Kind.SHUFFLE, Kind.RESAMPLE)
    for source in models.sources(COARSE) if models.shuffles else ():
        if len(real := models.select(COARSE, source=source)) > 1 and real[0].base:
            shuffles = Shuffles(models, source, [], Runs.of(models, source), models.seed)
            for number, dealt in enumerate(shuffles.each(lists.words, deals=models.shuffles), 1):
                variant = f"{Kind.SHUFFLE}-{number}"
                yield from ((e._replace(variant=variant), dealt[e.first_day]) for e in real)
