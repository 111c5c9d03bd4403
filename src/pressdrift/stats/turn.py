"""A change at a date that was not given: a lasting step or a passing one, net of a steady trend."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from pressdrift.arrays import ratio
from pressdrift.periods import as_year
from pressdrift.stats.evidence import Evidence, Finding, weigh
from pressdrift.stats.inference import t_test
from pressdrift.stats.noise import likeness
from pressdrift.stats.series import Series, contrasts

LASTING, PASSING = "lasting", "passing"
FEWEST_ROWS, FEWEST_WITH_KNOWN_NOISE = 8, 4
# How much better, in squared standard errors, a passing change must fit to be preferred.
_PASSING_MARGIN = 8
# Dates that fit worse by less than this make the interval. For independent errors 7.35 would
# cover 95%, but real text is rougher.
_DATE_MARGIN = 10
_SAMPLES = 100


def _candidates(rows: int, shortest: int) -> np.ndarray:
    """(first row, row after the last). A lasting change runs to the end."""
    lasting = [(first, rows) for first in range(shortest, rows - shortest + 1)]
    lengths = range(shortest, rows // 2 + 1)
    return np.array(lasting + [(a, a + n) for n in lengths for a in range(1, rows - n)])


class _Search:
    """Every candidate's size in one series, for each of its columns."""

    def __init__(self, series: Series, candidates: np.ndarray) -> None:
        self.series, rows = series, np.arange(len(series.time))
        self._candidates = candidates
        self._is_passing = candidates[:, 1] < len(rows)
        self._inside = ((candidates[:, :1] <= rows) & (rows < candidates[:, 1:])) * 1.0
        trend = [np.ones(len(rows)), (series.time - series.time.mean()) / series.time.std()]
        if series.size is not None and series.size.max() > 1.25 * series.size.min():
            trend.append(np.log(series.size / series.size.mean()))
        self._design, weights = np.column_stack(trend), series.precision
        fitted = contrasts(self._design, weights.T) @ series.values.T[..., None]
        self._residuals = series.values - self._design @ fitted[..., 0].T
        # The trend's regressors, made orthonormal under each column's weights.
        rooted = np.sqrt(weights.T)[..., None]
        self._basis = np.linalg.qr(rooted * self._design)[0]
        along = np.tensordot(self._inside, rooted * self._basis, (1, 1))
        information = self._inside @ weights - np.einsum("kcj,kcj->kc", along, along)
        self._information = np.where(information > 1e-6, information, np.inf)
        self._sizes = self._inside @ (weights * self._residuals) / self._information
        self._gains = self._sizes**2 * np.nan_to_num(self._information, posinf=0)

    def _direction(self, candidates: Any) -> np.ndarray:
        """The candidates as unit vectors among the real column's weighted residuals."""
        rooted = self._inside[candidates] * np.sqrt(self.series.precision[:, 0])
        rest = rooted - rooted @ self._basis[0] @ self._basis[0].T
        return rest / np.sqrt(self._information[candidates, 0])[..., None]

    def _rest(self, candidate: int) -> np.ndarray:
        """The real column's weighted residuals, with the candidate taken out."""
        rest = self._residuals[:, 0] * np.sqrt(self.series.precision[:, 0])
        return rest - self._direction(candidate) * (self._direction(candidate) @ rest)

    def _noise(self, candidate: int) -> tuple[float, float]:
        if self.series.noise:
            return self.series.noise
        rest = self._rest(candidate)
        df = len(rest) - self._design.shape[1] - 1
        return max(rest @ rest / df, 1e-30) * likeness(rest), df

    def _over_the_search(self, p: np.ndarray, candidate: int) -> np.ndarray:
        """The chance that noise gives some candidate of either shape so small a p.

        That is the sum of their chances over the number that pass at once, which is sampled where
        one of them does (Owen, Maximov and Chertkov 2019). So it holds far into the tail.
        """
        rivals = self._direction(np.flatnonzero(self._is_passing == self._is_passing[candidate]))
        rng, tail = np.random.default_rng(0), max(np.nan_to_num(p[0], nan=1) / 2, 1e-200)
        noise, chosen = rng.normal(size=(_SAMPLES, rivals.shape[1])), rng.choice(rivals, _SAMPLES)
        beyond = -special.ndtri(tail * (1 - rng.random(_SAMPLES)))
        noise += chosen * (beyond - (noise * chosen).sum(axis=1))[:, None]
        passing = (np.abs(noise @ rivals.T) >= -special.ndtri(tail) - 1e-6).sum(axis=1)
        return np.minimum(2 * p * len(rivals) * np.mean(1 / np.maximum(passing, 1)), 1)

    def _best(self, variance: Any) -> np.ndarray:
        return (self._gains - self._is_passing[:, None] * _PASSING_MARGIN * variance).argmax(axis=0)

    @cached_property
    def best(self) -> int:
        return int(self._best(self._noise(int(self._gains[:, 0].argmax()))[0])[0])

    def dates(self) -> dict[str, Any]:
        """Of the best candidate, with the first days of those like it that fit about as well."""
        best, first_days, last_days = (
            self.best,
            self.series.first_day.tolist(),
            self.series.last_day.tolist(),
        )
        close = self._gains[:, 0] >= self._gains[best, 0] - _DATE_MARGIN * self._noise(best)[0]
        close &= self._sizes[:, 0] * self._sizes[best, 0] >= 0
        starts = self._candidates[close & (self._is_passing == self._is_passing[best]), 0]
        first, end = self._candidates[best]
        return {
            "shape": PASSING if self._is_passing[best] else LASTING,
            "date": first_days[first],
            "until": last_days[end - 1] if self._is_passing[best] else None,
            "date_low": min(first_days[starts.min() - 1 : first + 1]),
            "date_high": max(last_days[first : starts.max() + 1]),
        }

    def nearest(self, dates: Mapping[str, Any]) -> int:
        """The candidate that is most like another series' best."""
        time = self.series.time
        inside = (time >= as_year(dates["date"])) & (
            time <= as_year(dates["until"] or "9999-12-31", True)
        )
        return int(np.abs(self._inside - inside).sum(axis=1).argmin())

    def evidence(self, candidate: int) -> Evidence:
        """A placebo has its own best turn, as the size that would fit as well at this one."""
        series, (variance, df) = self.series, self._noise(candidate)
        sizes, information = self._sizes[candidate, : series.sets], self._information[candidate]
        test = t_test(sizes, np.sqrt(variance / information[: series.sets]), df)
        total, columns = series.precision.sum(axis=0), np.arange(len(information))
        own = self._best(variance)
        shares = np.sqrt(ratio(self._gains[own, columns], total) * total[0] / information[0])
        rest = self._rest(candidate) / np.sqrt(series.precision[:, 0])
        return Evidence(
            sizes,
            0 * sizes,
            np.full(series.sets, variance / information[0]),
            df,
            series.of_placebos(shares * np.sign(self._sizes[own, columns])),
            starts=frozenset(series.first_day.tolist()),
            given_test=test._replace(p=self._over_the_search(test.p, candidate)),
            curve=series.curve(series.values[:, 0] - rest),
        )


def _search(series: Series, shortest: int) -> _Search | None:
    fewest = FEWEST_WITH_KNOWN_NOISE if series.noise else FEWEST_ROWS
    if len(np.unique(series.time)) < fewest:
        return None
    candidates = _candidates(len(series.time), shortest)
    # A turn cannot fall between texts of the same date.
    is_new = np.r_[True, series.time[1:] != series.time[:-1], True]
    return _Search(series, candidates[is_new[candidates].all(axis=1)])


def find_turn(
    row: dict[str, Any], measures: Mapping[str, Series], labels: Sequence[str], shortest: int = 1
) -> Finding:
    """The clearer measure picks the dates, and each is tested there."""
    searches = {name: s for name, series in measures.items() if (s := _search(series, shortest))}
    if not searches:
        return Finding.untested(row, "too few dates have a score to tell a turn from a trend")
    own = {name: search.evidence(search.best) for name, search in searches.items()}
    clearest = min(own, key=lambda name: np.nan_to_num(own[name].test.p[0], nan=2))
    dates = searches[clearest].dates()
    evidence = {
        name: own[name] if name == clearest else search.evidence(search.nearest(dates))
        for name, search in searches.items()
    }
    return weigh(row | (dates if np.isfinite(own[clearest].test.p[0]) else {}), evidence, labels)
