"""The vectors measure: one source's bias, with the same labels in every period and shuffle."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pressdrift.arrays import mean_of_finite, ratio
from pressdrift.scores.association import Cosines
from pressdrift.stats.evidence import MATCHED, VECTORS, Evidence
from pressdrift.stats.inference import Analysis
from pressdrift.stats.noise import TWO_HALVES, Shuffles
from pressdrift.stats.panel import LabelSets, column_effects
from pressdrift.stats.placebos import LEVEL_MARGIN, Placebos
from pressdrift.stats.slopes import points_of, slope_noise, slope_sums, spread
from pressdrift.vectors import Vectors

# In the matched trend, a word with this many uses in a period counts half.
_HALF_WEIGHT_USES = 100


class _Sums(NamedTuple):
    """With a row per word or list, and a column per label set."""

    slope: np.ndarray
    """sxy and sxx."""
    matched: np.ndarray
    """The same, with rare words weighted down."""
    level: np.ndarray
    """The total and the number of cells, each by period."""

    def of(self, lists: sparse.csr_array) -> _Sums:
        """From words to lists."""
        return _Sums(*(_add_rows(lists, sums) for sums in self))


def _add_rows(lists: sparse.csr_array, sums: np.ndarray) -> np.ndarray:
    return lists @ sums if sums.ndim == 2 else np.array([_add_rows(lists, part) for part in sums])


class VectorsPanel:
    """One comparison in one source. It takes the shuffles one by one, and keeps only sums.

    A level and a matched trend are taken from those of the `reference` words in the same models, so
    that the noise in the labels' vectors, which moves all words at once, cancels.
    """

    def __init__(
        self,
        shuffles: Shuffles,
        x: Mapping[str, int],
        sets: LabelSets,
        targets: Mapping[str, Sequence[str]],
        reference: Sequence[str],
        distance: str,
    ) -> None:
        self._issues, self._sets, self._distance = shuffles.issues, sets, distance
        self._shares = {
            s: share for s, share in shuffles.shares.items() if s in x or s in TWO_HALVES
        }
        self._starts, self._x = np.array(list(x)), np.array(list(x.values()), float)
        self.words = pd.Index(dict.fromkeys(chain(*targets.values(), reference)), dtype=object)
        self._rows = {name: row for row, name in enumerate(targets)}
        self._lists = sparse.csr_array(
            np.array([self.words.isin(w) for w in targets.values()], float)
        )
        self._reference = self.words.isin(reference)
        real = [shuffles.real[start] for start in x]
        self._real, uses = self._bias(real)
        self._sums: list[_Sums] = []
        self._drifts: list[np.ndarray] = []
        self._add(self._real, uses)
        self._shuffled_total, self._shuffled_cells = np.zeros((2, *uses.shape))
        self._latest = self._real
        self._pool_parts: list[list[_Sums]] = [[]]

    def add_pool(self, cosines: Mapping[str, Cosines], words: pd.Index) -> None:
        """The pool's next words in the latest models. A shuffle needs only all the labels."""
        sets = slice(None if self._latest is self._real else 1)
        bias, uses = self._scores([cosines[start] for start in self._starts], words, sets)
        sums = self._per_word(bias, uses, self._latest[..., sets])
        self._pool_parts[-1].append(sums._replace(level=sums.level.sum(axis=1)))

    @cached_property
    def _pools(self) -> list[_Sums]:
        """In the real models, and then in each retrained shuffle."""
        columns = (zip(*parts, strict=True) for parts in self._pool_parts if parts)
        return [_Sums(*(np.concatenate(sums, axis=1) for sums in each)) for each in columns]

    def _bias(self, models: Sequence[Vectors]) -> tuple[np.ndarray, np.ndarray]:
        words, labels = self.words.tolist(), self._sets.labels
        return self._scores([Cosines(model, words, labels) for model in models], self.words)

    def _scores(
        self, periods: Sequence[Cosines], words: pd.Index, sets: slice = slice(None)
    ) -> tuple[np.ndarray, np.ndarray]:
        """(period, word, label set), with NaN where a model lacks the word; and the words' uses."""
        first, second = (group[sets] for group in self._sets.groups)
        bias, uses = (
            np.full((len(periods), len(words), len(first)), np.nan),
            np.ones((len(periods), len(words))),
        )
        for period, cosines in enumerate(periods):
            rows = words.get_indexer(cosines.words)
            bias[period, rows] = cosines.bias(first, second, self._distance)
            uses[period, rows] = np.nan_to_num(cosines.counts, nan=1)
        return bias, uses

    def _per_word(self, bias: np.ndarray, uses: np.ndarray, with_reference: np.ndarray) -> _Sums:
        x, weights = np.resize(self._x, len(bias)), (uses / (uses + _HALF_WEIGHT_USES))[..., None]
        centred = bias - mean_of_finite(with_reference[:, self._reference], axis=1)[:, None]
        level = np.array([np.nan_to_num(centred), np.isfinite(centred)])
        return _Sums(np.array(slope_sums(bias, x)), np.array(slope_sums(bias, x, weights)), level)

    def _add(self, bias: np.ndarray, uses: np.ndarray) -> None:
        sums = self._per_word(bias, uses, bias)
        self._sums.append(sums.of(self._lists))
        self._drifts.append(
            pd.DataFrame(ratio(*sums.matched[:, self._reference])).median().fillna(0).to_numpy()
        )

    def add_shuffle(self, models: Mapping[str, Vectors]) -> None:
        bias, uses = self._bias([models[start] for start in self._shares])
        self._add(bias, uses)
        self._latest = bias
        self._pool_parts.append([])
        if len(bias) == len(self._real):
            self._shuffled_total += np.nan_to_num(bias[..., 0])
            self._shuffled_cells += np.isfinite(bias[..., 0])

    def net_bias(self) -> pd.DataFrame:
        """The words' bias less its mean over the shuffles, a row per word and period."""
        expected = (
            ratio(self._shuffled_total, self._shuffled_cells) if self._shuffled_cells.any() else 0
        )
        net = self._real[..., 0] - expected
        periods, rows = np.nonzero(np.isfinite(net))
        return pd.DataFrame(
            {
                "word": self.words[rows],
                "first_day": self._starts[periods],
                "bias": net[periods, rows],
            }
        )

    def _in_shuffles(self, placebos: Placebos, *, matched: bool) -> np.ndarray | None:
        """The placebos' slopes (rows) in each retrained shuffle."""
        if len(self._pools) < 2:
            return None
        sums = (pool.matched if matched else pool.slope for pool in self._pools[1:])
        slopes = np.hstack([ratio(*_add_rows(placebos.members, each)) for each in sums])
        return placebos.adjust(slopes) - matched * np.array(self._drifts)[1:, 0]

    def _trend(self, row: int, placebos: Placebos, of_placebos: _Sums) -> Evidence:
        sxy, sxx = np.stack([sums.slope[:, row] for sums in self._sums], axis=1)
        usual = np.nan_to_num(mean_of_finite(np.array(self._drifts)[1:]))
        slopes = placebos.adjust(ratio(*of_placebos.slope)) - usual
        noise = slope_noise(sxy, sxx, self._in_shuffles(placebos, matched=False))
        return Evidence(*noise, slopes, sxx[0, 0])

    def _matched_trend(self, row: int, placebos: Placebos, of_placebos: _Sums) -> Evidence:
        sxy, sxx = np.stack([sums.matched[:, row] for sums in self._sums], axis=1)
        slopes = placebos.adjust(ratio(*of_placebos.matched)) - self._drifts[0]
        noise = slope_noise(
            sxy - self._drifts * sxx, sxx, self._in_shuffles(placebos, matched=True)
        )
        return Evidence(*noise, slopes, sxx[0, 0])

    def _level(self, row: int, placebos: Placebos, of_placebos: _Sums) -> Evidence:
        (total, cells), *shuffled = (sums.level[:, :, row] for sums in self._sums)
        levels = placebos.adjust(ratio(*of_placebos.level), LEVEL_MARGIN)
        usual, between_lists, lists = spread(levels)
        variance = np.full(cells.shape[1], np.nan)
        if shuffled:
            # A period with a share f of the text varies over the shuffles by 1 - f of its noise.
            shares = np.array([*self._shares.values()])[:, None]
            by_period = spread(np.array([ratio(*sums) for sums in shuffled]))[1]
            by_period = np.where(np.isnan(by_period), np.fmax.reduce(by_period), by_period)
            weights = shares if self._shares == TWO_HALVES else ratio(cells, cells.sum(axis=0))
            variance = np.where(weights > 0, weights**2 * by_period / (1 - shares), 0).sum(axis=0)
        variance += np.nan_to_num(ratio(between_lists, lists))
        df = max(min(len(shuffled) * max(len(self._shares) - 1, 1), self._issues) - 1, 1)
        level = ratio(total.sum(axis=0), cells.sum(axis=0))
        return Evidence(
            level, np.nan_to_num(usual), variance, df, levels - usual, cells[:, 0].sum()
        )

    def evidence(
        self, target: str, placebos: Placebos, alike: float
    ) -> dict[tuple[str, Analysis], Evidence]:
        """The trends and the level, where they exist. `alike` widens their noise."""
        row, found, of_placebos = self._rows[target], {}, self._pools[0].of(placebos.members)
        words = self._lists[[row]].indices
        cells = np.isfinite(self._real[:, words, 0])
        for key, measure, least in (
            ((VECTORS, Analysis.TREND), self._trend, 2),
            ((MATCHED, Analysis.TREND), self._matched_trend, 2),
            ((VECTORS, Analysis.LEVEL), self._level, 1),
        ):
            used = cells.sum(axis=0) >= least
            if used.any() and (evidence := measure(row, placebos, of_placebos)).weight > 0:
                evidence.variance *= alike
                evidence.issues, evidence.words = self._issues, frozenset(self.words[words[used]])
                evidence.starts = frozenset(self._starts[cells[:, used].any(axis=1)].tolist())
                found[key] = evidence
        for key in found.keys() - {(VECTORS, Analysis.LEVEL)}:
            usual = mean_of_finite(self._real[:, self._reference, 0], axis=1) * (key[0] == MATCHED)
            effects = column_effects(self._real[:, words, 0].T).effects - np.nan_to_num(usual)
            found[key].points = points_of(self._starts, effects, cells.sum(axis=1))
        return found


def measure_pool(
    panels: Collection[VectorsPanel],
    models: Mapping[str, Vectors],
    pool: pd.Index,
    labels: list[str],
) -> None:
    """Give the panels the placebos' words in their latest models, a few thousand at a time."""
    for first in range(0, len(pool) + 1, 2000) if panels else ():
        words = pool[first : first + 2000]
        cosines = {start: Cosines(model, words.tolist(), labels) for start, model in models.items()}
        for panel in panels:
            panel.add_pool(cosines, words)
