"""The counts measure: how often a list's words appear beside each group (Valentini et al. 2023).

Arrays of pairs are (group, part of the text, ...), with the comparison's first group first.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from pressdrift.analyses.bias.lead import lead_sums, leads, smaller, weaker
from pressdrift.analyses.bias.tally import Tally, capped, damped
from pressdrift.arrays import ratio
from pressdrift.stats.evidence import COUNTS, LEAD, Evidence
from pressdrift.stats.inference import Analysis, t_test
from pressdrift.stats.noise import Runs, deal, likeness
from pressdrift.stats.panel import LabelSets
from pressdrift.stats.placebos import LEVEL_MARGIN, Placebos
from pressdrift.stats.slopes import points_of, slope_noise, slope_sums
from pressdrift.tokens.windows import Nearby


def log_odds(near: np.ndarray, everyone: np.ndarray) -> np.ndarray:
    """log(first / second) for the list, less the same for all words; NaN with no pairs.

    One more pair, shared out as those of all words are, keeps it finite.
    """
    usual = ratio(everyone, everyone.sum(axis=0))
    odds = ratio(near + usual, usual)
    return np.where(near.sum(axis=0) > 0, np.log(odds[0] / odds[1]), np.nan)


def _overall(
    near: np.ndarray, everyone: np.ndarray, member: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The log odds over several periods, each counting as it does for the list, and its variance.

    `member` says whether a run (column) is in a period (row).
    """
    mix = ratio(member @ near.sum(axis=0), member @ everyone.sum(axis=0))
    everyone = everyone * (member.T @ np.nan_to_num(mix))

    def influence(pairs: np.ndarray) -> np.ndarray:
        shares = pairs / (pairs.sum(axis=1, keepdims=True) + 0.5)
        return shares[0] - shares[1]

    runs = (near.sum(axis=0) > 0).sum(axis=0)
    between_runs = ratio(
        ((influence(near) - influence(everyone)) ** 2).sum(axis=0) * runs, runs - 1
    )
    # Pairs are at best independent, which matters when there are few.
    independent = (1 / (near.sum(axis=1) + 0.5)).sum(axis=0)
    return log_odds(near.sum(axis=1), everyone.sum(axis=1)), np.maximum(between_runs, independent)


class CountsPanel:
    """One comparison in one source. `nearby` was counted for `words`."""

    def __init__(
        self,
        nearby: Nearby,
        comparison: str,
        words: pd.Index,
        sets: LabelSets,
        runs: Runs,
        x: dict[str, int],
        seed: int,
    ) -> None:
        self._words, self._uses = words, Tally.of_uses(nearby.uses)
        self._pairs = Tally.of_pairs(nearby.pairs[comparison], sets)
        self._passages = Tally.of_passages(nearby.passages[comparison], sets)
        self._starts, periods = np.unique(runs.starts, return_inverse=True)
        self._member = np.eye(len(self._starts))[periods].T
        self._x = np.array([x[start] for start in self._starts], float)
        self._hands = np.concatenate([[self._member], deal(periods, runs.tokens, seed)])
        self._pairs_by_word, self._uses_by_word = self._pairs.by_word(), self._uses.by_word()
        others = sparse.csr_array(
            np.r_[~words.isin(sets.labels) & ~nearby.is_phrase, True][None] * 1.0
        )
        self._everyone, about, uses = (
            tally.by_list(others)[..., 0] for tally in (self._pairs, self._passages, self._uses)
        )
        self._run_shares = ratio(uses, uses.sum())[..., None]
        self._usual = ratio(self._dealt(about), self._dealt(uses))
        """The share of all words' uses that are in passages about each group."""

    def _dealt(self, counts: np.ndarray) -> np.ndarray:
        """From (group, run, label set) to (group, period, deal, label set). Deal 0 is real."""
        return np.einsum("hpr,grk->gphk", self._hands, counts, optimize=True)

    def _list(self, words: Sequence[str]) -> sparse.csr_array:
        return sparse.csr_array(np.r_[self._words.isin(words), False][None] * 1.0)

    def _about(self, lists: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """By run, the lists' uses about each group, and all their uses. No word or run decides."""
        weights = damped(lists, self._uses_by_word)
        about, uses = (tally.by_list(weights) for tally in (self._passages, self._uses))
        even = self._run_shares * uses.sum(axis=1, keepdims=True)
        of_runs = np.nan_to_num(ratio(even, even + uses))
        return about * of_runs, uses * of_runs

    def _real_leads(self, lists: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """What `leads` takes, for the real periods."""
        about, uses = (
            np.einsum("pr,grkl->gpkl", self._member, by_run, optimize=True)
            for by_run in self._about(lists)
        )
        return about, uses, self._usual[:, :, 0, :, None]

    def rows(self, words: Sequence[str]) -> Iterator[dict]:
        """For `cooccurrence.csv`. Counts are as counted, and the statistics as tested."""
        listed = self._list(words)
        counted = {"uses": self._uses.by_list(listed, self._member)[0]}
        for name, tally in (("near", self._pairs), ("about", self._passages)):
            first, second = tally.by_list(listed, self._member)
            counted |= {f"{name}_first": first, f"{name}_second": second}
        counted["lead"] = leads(*self._real_leads(listed))[0]
        near = self._pairs.by_list(capped(listed, self._pairs_by_word))[:, :, :1, 0]
        for period, runs in enumerate(self._member > 0):
            everyone = self._everyone[:, runs, :1]
            value, variance = _overall(near[:, runs], everyone, np.ones((1, runs.sum())))
            test = t_test(value[0], np.sqrt(variance[0]), (near[:, runs].sum(axis=0) > 0).sum() - 1)
            note = (
                "no word is near a label, or a group has no label"
                if np.isnan(value[0])
                else "under two issues have pairs"
                if np.isnan(test.low)
                else None
            )
            yield {
                "first_day": self._starts[period],
                **{name: values[period, 0, 0] for name, values in counted.items()},
                **dict(zip(("all_first", "all_second"), everyone.sum(axis=(1, 2)), strict=True)),
                "log_odds": test.estimate,
                "low": float(test.low),
                "high": float(test.high),
                "note": note,
            }

    def _slope_sums(self, near: np.ndarray, everyone: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A period weighs by the precision of its log odds, which the rarer group limits."""
        return slope_sums(log_odds(near, everyone), self._x, 1 / (1 / (near + 0.5)).sum(axis=0))

    def _likeness(self, near: np.ndarray) -> float:
        """From what is left of each run's excess after its period and the drift within periods."""
        pairs, everyone = near.sum(axis=0), self._everyone[:, :, 0]
        excess = near[0] - pairs * np.nan_to_num(ratio(everyone[0], everyone.sum(axis=0)))
        design = np.c_[self._member.T, np.arange(len(pairs))] * np.sqrt(pairs)[:, None]
        scaled = np.nan_to_num(ratio(excess, np.sqrt(pairs)))
        return likeness(scaled - design @ np.linalg.lstsq(design, scaled)[0])

    def evidence(
        self, words: Sequence[str], placebos: Placebos
    ) -> tuple[dict[tuple[str, Analysis], Evidence], float]:
        """The trends and the level, where they exist, and the `likeness` of the list's runs."""
        listed, members = self._list(words), placebos.members.copy()
        members.resize(members.shape[0], listed.shape[1])
        weights = capped(listed, self._pairs_by_word)
        near = self._pairs.by_list(weights)[..., 0]
        others = self._pairs.by_list(capped(members, self._pairs_by_word), self._member)
        everyone, alike = (self._member @ self._everyone)[..., None], self._likeness(near[:, :, 0])
        scored = np.isfinite(log_odds(self._member @ near, everyone[..., 0])[:, 0])
        runs = int((near[:, :, 0].sum(axis=0) > 0).sum())
        extent = (
            runs,
            frozenset(self._words[weights.indices]),
            frozenset(self._starts[scored].tolist()),
        )
        found = {}
        if scored.any():
            level, variance = _overall(near, self._everyone, self._member)
            usual = everyone * np.nan_to_num(ratio(others.sum(axis=0), everyone.sum(axis=0)))
            levels = placebos.adjust(
                log_odds(others.sum(axis=1), usual.sum(axis=1)).T, LEVEL_MARGIN
            )
            found[COUNTS, Analysis.LEVEL] = Evidence(
                level, 0 * level, variance * alike, runs - 1, levels, near[:, :, 0].sum(), *extent
            )
        if scored.sum() > 1:
            sxy, sxx = self._slope_sums(self._dealt(near), self._dealt(self._everyone))
            slope, expected, variance, df = slope_noise(sxy, sxx)
            slopes = placebos.adjust(ratio(*self._slope_sums(others, everyone)).T)
            found[COUNTS, Analysis.TREND] = Evidence(
                slope, expected, variance * alike, df, slopes, sxx[0, 0], *extent
            )
            pairs = self._member @ near[..., :1]
            values, precision = log_odds(pairs, everyone[..., 0, :]), 1 / (1 / (pairs + 0.5)).sum(0)
            found[COUNTS, Analysis.TREND].points = points_of(
                self._starts, values[:, 0], precision[:, 0]
            )
            if (lead := self._lead(listed, placebos._replace(members=members), alike)).weight > 0:
                lead.issues, lead.words, lead.starts = extent
                found[LEAD, Analysis.TREND] = lead
        return found, alike

    def _lead(self, listed: sparse.csr_array, placebos: Placebos, alike: float) -> Evidence:
        about, uses = (self._dealt(by_run[..., 0]) for by_run in self._about(listed))
        sxy, sxx = lead_sums(about, uses, self._usual, self._x)
        slopes, expected, variances, df = zip(*map(slope_noise, sxy, sxx, strict=True), strict=True)
        slope, variance = weaker(np.subtract(slopes, expected), np.array(variances))
        of_placebos = ratio(*lead_sums(*self._real_leads(placebos.members), self._x))
        others = smaller(*(placebos.adjust(slopes.T) for slopes in of_placebos))
        points = points_of(
            self._starts, leads(about, uses, self._usual)[0, :, 0, 0], uses[0, :, 0, 0]
        )
        return Evidence(
            slope, 0 * slope, variance * alike, min(df), others, sxx[0, 0, 0], points=points
        )
