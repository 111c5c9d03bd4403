"""Each finding as a sum over its words' uses: a weight for the word and the date, times a score.

That is exact for no measure, but right to first order for all, and it needs no model of a period.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pressdrift.analyses.bias.tally import capped, damped
from pressdrift.analyses.changes.gaps import rivals
from pressdrift.analyses.findings.moments import (
    SCORES,
    TIME,
    TIME_TIME,
    TIME_VALUE,
    USES,
    VALUE,
    Z_TIME,
    Z_VALUE,
    ZZ,
    Z,
    add_amounts,
    add_moments,
)
from pressdrift.analyses.findings.uses import Cells, Company, Text, gather
from pressdrift.arrays import ratio
from pressdrift.config.analysis import Event
from pressdrift.config.study import is_total
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.periods import as_year, span_of
from pressdrift.scores.association import Cosines, without
from pressdrift.stats.evidence import COUNTS, LEAD
from pressdrift.stats.inference import Analysis, Of
from pressdrift.stats.noise import dated_documents
from pressdrift.stats.placebos import undated_scores
from pressdrift.stats.step import sides
from pressdrift.training.catalogue import COARSE, Catalogue
from pressdrift.training.variants import spans

Row = Mapping[str, Any]
_OVER_PERIODS = (Analysis.TREND, Analysis.VALENCE)
_LEVELS = (Analysis.LEVEL, Analysis.VALENCE_GAP)


class Archive:
    """The documents, each in a `part`: its source and coarse period."""

    def __init__(self, models: Catalogue, events: Mapping[str, Event], families: Mapping) -> None:
        self.sources, self._events = models.sources(COARSE, with_model=False), events
        table = pd.concat([dated_documents(models, source, ["file"]) for source in self.sources])
        self.documents = table = table.reset_index(drop=True)
        table["source"], table["date"] = (table[c].astype("category") for c in ("source", "date"))
        self.source = pd.Index(self.sources).get_indexer(pd.Index(table["source"]))
        self.x = table["period"].map(models.x).to_numpy(int)
        self.part = self.source * len(models.x) + self.x
        self.parts, self.periods = len(self.sources) * len(models.x), models.periods
        self._days = spans(table)
        dates = table["date"].cat
        middles = [(as_year(a) + as_year(b, True)) / 2 for a, b in map(span_of, dates.categories)]
        self.time = np.array(middles)[dates.codes]
        pairs = rivals(self.sources, families)
        self._sides = {(ours[0], theirs[0]): (ours[1], theirs[1]) for ours, theirs in pairs}

    def _of(self, sources: Sequence[str]) -> np.ndarray:
        return np.isin(self.sources, sources)[self.source]

    def contrast(self, row: Row) -> np.ndarray:
        """What each document is compared by; NaN for one that plays no part."""
        own = self._of(self.sources if is_total(row["source"]) else [row["source"]])
        match Analysis(row["analysis"]):
            case Analysis.TREND | Analysis.VALENCE:
                values = self.x * 1.0
            case Analysis.LEVEL | Analysis.VALENCE_GAP:
                values = np.ones(len(own))
            case Analysis.STEP | Analysis.EVENT:
                before, after = sides(self._events[row["event"]], *self._days)
                values, own = after * 1.0, own & (before | after)
            case Analysis.TURN:
                until = as_year(row["until"], True) if isinstance(row["until"], str) else np.inf
                values = 1.0 * ((self.time >= as_year(row["date"])) & (self.time <= until))
            case Analysis.GAP:
                ours, theirs = map(self._of, self._sides[row["source"], row["other"]])
                values, own = ours * 1.0, ours | theirs
        return np.where(own, values, np.nan)


class Effect(NamedTuple):
    """Its amounts add up to the effect, in its own direction."""

    documents: np.ndarray
    """A row for each, with the columns of `moments.add_amounts`."""
    amounts: np.ndarray
    """By term, as are `weights`."""
    weights: np.ndarray


def _means(sums: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """From `moments` by (term, part), the means in each part's group."""
    member = np.arange(groups.max() + 1)[:, None] == groups
    totals = np.einsum("tpk,gp->tgk", sums, member, optimize=True)
    return np.nan_to_num(ratio(totals, totals[..., [USES]]))[:, groups]


def _trend_beside_turn(covariances: np.ndarray) -> float:
    """The slope over time in a regression on time and the contrast."""
    normal = covariances.take([[ZZ, Z_TIME], [Z_TIME, TIME_TIME]])
    return np.linalg.lstsq(normal, covariances[[Z_VALUE, TIME_VALUE]], 1e-11)[0][1]


def _scores(
    kinds: list[str], models: Catalogue, words: pd.Index, lists: WordLists, distance: str
) -> dict[str, dict[tuple[str, str], np.ndarray]]:
    """For each kind of list, what the words near it count for, by the score's kind and name."""
    pairs = lists.comparisons if kinds != ["attributes"] else {}
    groups = lists.groups if "traits" in kinds else {}
    poles = [lists.attributes[p] for p in ("pleasant", "unpleasant") if "attributes" in kinds]
    first, second = ([lists.groups[pair[side]] for pair in pairs.values()] for side in (0, 1))
    sets = [*groups.values(), *poles]

    def score(cosines: Cosines) -> np.ndarray:
        return np.c_[cosines.bias(first, second, distance), cosines.mac(sets)]

    (table,) = models.remember(
        "undated scores",
        (words.tolist(), first, second, sets),
        lambda: undated_scores(models, [words], [*chain(lists.labels, *poles)], score),
    )
    bias = {("bias", name): row for name, row in zip(pairs, table.T, strict=False)}
    macs = {("mac", name): row for name, row in zip(groups, table.T[len(pairs) :], strict=False)}
    compared = sorted({group for pair in pairs.values() for group in pair})
    return {
        "targets": bias | {("label", g): words.isin(lists.groups[g]) * 1.0 for g in compared},
        "traits": bias | macs,
        "attributes": {("mood", ""): table[:, -2] - table[:, -1]} if poles else {},
    }


def effects_of(
    kinds: list[str],
    archive: Archive,
    models: Catalogue,
    words: pd.Index,
    lists: WordLists,
    distance: str,
) -> Iterator[tuple[str, Effects]]:
    """For each kind of list: `targets`, `traits` or `attributes`."""
    assert models.store
    if not kinds:
        return
    terms = {"targets": lists.target_words, "traits": [*lists.traits], "attributes": lists.labels}
    text = Text(models.store, [*words])
    scores = _scores(kinds, models, words, lists, distance)
    companies = [Company(text, terms[k], np.column_stack([*scores[k].values()])) for k in kinds]
    numbers, parts = zip(*archive.documents.groupby(archive.part), strict=True)
    gathered = gather(text, companies, parts)
    for kind, company, (cells, means) in zip(kinds, companies, gathered, strict=True):
        usual = np.zeros((archive.parts, means.shape[1]))
        usual[np.array(numbers)] = means
        yield kind, Effects(kind, archive, lists, [*scores[kind]], company, cells, usual)


class Effects:
    """Of the findings on one kind of list. `columns` names the company's scores."""

    def __init__(
        self,
        kind: str,
        archive: Archive,
        lists: WordLists,
        columns: list[tuple[str, str]],
        company: Company,
        cells: Cells,
        usual: np.ndarray,
    ) -> None:
        self._kind, self._archive, self._lists = kind, archive, lists
        self._columns, self.company, self._cells, self._usual = columns, company, cells, usual

    def _signs(self, row: Row) -> dict[str, float]:
        """The finding's words, each with the way that its score counts."""
        lists, pair = self._lists, self._lists.comparisons.get(row["comparison"], ())
        if self._kind == "targets":
            labels = lists.labels_in(row["comparison"])
            return dict.fromkeys(without(lists.targets[row["target"]], labels), 1)
        if self._kind == "attributes":
            groups = zip(pair or [row["group"]], (1, -1), strict=False)
            return {label: sign for group, sign in groups for label in lists.groups[group]}
        if row["series"] == Of.STABILITY:
            return dict.fromkeys(lists.traits, 1)
        valence = pd.Series(lists.traits).dropna()
        sign = -1 if row["group"] in pair[1:] else 1
        return dict(zip(valence.index, sign * (valence - valence.mean()), strict=True))

    def mix(self, row: Row) -> tuple[np.ndarray, np.ndarray]:
        """The scores that it uses; and in each part their weights, and then their usual sum."""
        mix = np.zeros_like(self._usual)
        if self._kind == "targets" and row["measure"] in (COUNTS, LEAD):
            names = [("label", group) for group in self._lists.comparisons[row["comparison"]]]
        elif self._kind == "attributes":
            names = self._columns
        else:
            is_stability = row["series"] == Of.STABILITY
            names = [("mac", row["group"]) if is_stability else ("bias", row["comparison"])]
        used = np.array([*map(self._columns.index, names)])
        mix[:, used] = (1, -1)[: len(used)]
        if self._kind == "targets" and row["measure"] == COUNTS:
            usual = self._usual[:, used]
            mix[:, used] *= np.nan_to_num(ratio(usual, usual.sum(1, keepdims=True)))[:, ::-1]
        return used, np.c_[mix, np.nan_to_num(self._usual * mix).sum(axis=1)]

    def _weights(self, row: Row, sums: np.ndarray) -> np.ndarray:
        """Of each term's uses. Frequent words are weighted down as the finding's measure does."""
        uses, everyone = sums[:, USES], sparse.csr_array(np.ones((1, len(sums))))
        if row["measure"] == COUNTS:
            return capped(everyone, sums[:, SCORES]).toarray()[0]
        if self._kind == "targets" and (
            row["measure"] == LEAD or row["analysis"] not in (*_OVER_PERIODS, *_LEVELS)
        ):
            return damped(everyone, uses).toarray()[0]
        return 1 / (uses + 20 * len(self._archive.periods))

    def of(self, row: Row) -> Effect:
        archive, signs, analysis = self._archive, self._signs(row), row["analysis"]
        terms, sign = (
            self.company.terms.get_indexer(pd.Index([*signs])),
            np.fromiter(signs.values(), float),
        )
        facts = np.column_stack(
            [archive.contrast(row), archive.time - archive.time.mean(), archive.part]
        )
        given = (self._cells, terms, facts, *self.mix(row))
        sums = add_moments(*given)
        weights = self._weights(row, sums.sum(axis=1))
        sums *= weights[:, None, None]
        source, x = np.divmod(np.arange(archive.parts), len(archive.periods))
        centres, slope = np.zeros_like(sums), 0.0
        if analysis == Analysis.GAP:
            centres[..., Z] = _means(sums.sum(axis=0, keepdims=True), x)[..., Z]
            centres[..., VALUE] = _means(sums, 0 * x)[..., VALUE]
        elif analysis not in _LEVELS:
            centres = _means(sums, source)
        if analysis == Analysis.TURN:
            around = sums.copy()
            first, second = [Z, Z, TIME, Z, TIME], [Z, TIME, TIME, VALUE, VALUE]
            around[..., ZZ:SCORES] -= sums[..., first] * centres[..., second]
            around = around.sum(axis=1)
            slope = _trend_beside_turn(around.sum(axis=0))
            if row["series"] == Of.STABILITY:
                # A band is unlike the rest by whichever way each trait went.
                sign = slope * around[:, Z_TIME] - around[:, Z_VALUE]
        signed = weights * sign * row["direction"]
        documents, amounts = add_amounts(*given, signed, centres, float(slope))
        by_term = (amounts, sums[..., USES].sum(axis=1) * np.abs(sign))
        return Effect(documents, *(np.bincount(terms, v, len(self.company.terms)) for v in by_term))
