"""The vectors measure: one source's bias, with the same labels in every period and shuffle."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pressdrift.arrays import in_blocks, mean_of_finite, ratio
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


class Usual(NamedTuple):
    """Unrelated words in the real models or in a shuffle's, with a column per label set."""

    centres: np.ndarray
    """The reference words' mean bias in each period."""
    drifts: np.ndarray
    """The median of their matched slopes."""
    pool: _Sums | None
    """Of the placebos' words."""


class VectorsPanel:
    """One comparison in one source. It takes the real models, and then each shuffle's.

    A level and a matched trend are taken from those of the reference words in the same models, so
    that the noise in the labels' vectors, which moves all words at once, cancels.
    """

    def __init__(
        self,
        shuffles: Shuffles,
        x: Mapping[str, int],
        sets: LabelSets,
        words: pd.Index,
        targets: Mapping[str, Sequence[str]],
        labels: Sequence[str],
        distance: str,
    ) -> None:
        self._issues, self._sets, self._distance = shuffles.issues, sets, distance
        self._labels = labels
        """All of the comparison's, where `sets` has those that every period has."""
        self._shares = {
            s: share for s, share in shuffles.shares.items() if s in x or s in TWO_HALVES
        }
        self._starts, self._x = np.array(list(x)), np.array(list(x.values()), float)
        self._words, self._rows = words, {name: row for row, name in enumerate(targets)}
        self._lists = sparse.csr_array(np.array([words.isin(w) for w in targets.values()], float))
        self._sums: list[_Sums] = []
        self._usual: list[Usual] = []
        self._shuffled_total, self._shuffled_cells = np.zeros((2, len(x), len(words)))

    def _scores(
        self, cosines: Mapping[str, Cosines], words: pd.Index, sets: slice = slice(None)
    ) -> tuple[np.ndarray, np.ndarray]:
        """(period, word, label set), with NaN where a model lacks the word; and the words' uses."""
        first, second = (group[sets] for group in self._sets.groups)
        periods = [cosines[start] for start in (self._shares if self._sums else self._starts)]
        bias = np.full((len(periods), len(words), len(first)), np.nan)
        uses = np.ones(bias.shape[:2])
        for period, each in enumerate(periods):
            bias[period, each.known] = each.bias(first, second, self._distance)
            uses[period, each.known] = np.where(np.isnan(each.counts), 1, each.counts)
        return bias, uses

    def _per_word(self, bias: np.ndarray, uses: np.ndarray, centres: np.ndarray) -> _Sums:
        x, weights = np.resize(self._x, len(bias)), (uses / (uses + _HALF_WEIGHT_USES))[..., None]
        known = np.isfinite(centred := bias - centres[:, None])
        level = np.array([np.where(known, centred, 0), known])
        return _Sums(np.array(slope_sums(bias, x)), np.array(slope_sums(bias, x, weights)), level)

    def reference(self, cosines: Mapping[str, Cosines], words: pd.Index) -> Usual:
        """Of the reference words in the models that come next."""
        bias, uses = self._scores(cosines, words)
        bias[:, words.isin(self._labels)] = np.nan
        centres = mean_of_finite(bias, axis=1)
        slopes = pd.DataFrame(ratio(*self._per_word(bias, uses, centres).matched))
        return Usual(centres, slopes.median().fillna(0).to_numpy(), None)

    def pool_sums(self, cosines: Mapping[str, Cosines], words: pd.Index, usual: Usual) -> _Sums:
        """Of some of the pool's words in those models. A shuffle needs only all the labels."""
        sets = slice(1 if self._sums else None)
        sums = self._per_word(*self._scores(cosines, words, sets), usual.centres[:, sets])
        return sums._replace(level=sums.level.sum(axis=1))

    def add(self, cosines: Mapping[str, Cosines], usual: Usual) -> None:
        """The lists' words in the next models."""
        bias, uses = self._scores(cosines, self._words)
        if not self._sums:
            self._real = bias
        elif len(bias) == len(self._real):
            self._shuffled_total += np.nan_to_num(bias[..., 0])
            self._shuffled_cells += np.isfinite(bias[..., 0])
        self._sums.append(self._per_word(bias, uses, usual.centres).of(self._lists))
        self._usual.append(usual)

    @property
    def _drifts(self) -> np.ndarray:
        return np.array([usual.drifts for usual in self._usual])

    @property
    def _pools(self) -> list[_Sums]:
        """In the real models, and then in each retrained shuffle."""
        return [usual.pool for usual in self._usual if usual.pool]

    def net_bias(self) -> pd.DataFrame:
        """The words' bias less its mean over the shuffles, a row per word and period."""
        expected = (
            ratio(self._shuffled_total, self._shuffled_cells) if self._shuffled_cells.any() else 0
        )
        net = self._real[..., 0] - expected
        periods, rows = np.nonzero(np.isfinite(net) & (self._lists.sum(axis=0) > 0))
        return pd.DataFrame(
            {
                "word": self._words[rows],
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
        return placebos.adjust(slopes) - matched * self._drifts[1:, 0]

    def _trend(self, row: int, placebos: Placebos, of_placebos: _Sums) -> Evidence:
        sxy, sxx = np.stack([sums.slope[:, row] for sums in self._sums], axis=1)
        usual = np.nan_to_num(mean_of_finite(self._drifts[1:]))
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
                evidence.issues, evidence.words = self._issues, frozenset(self._words[words[used]])
                evidence.starts = frozenset(self._starts[cells[:, used].any(axis=1)].tolist())
                found[key] = evidence
        for key in found.keys() - {(VECTORS, Analysis.LEVEL)}:
            usual = self._usual[0].centres[:, 0] * (key[0] == MATCHED)
            effects = column_effects(self._real[:, words, 0].T).effects - np.nan_to_num(usual)
            found[key].points = points_of(self._starts, effects, cells.sum(axis=1))
        return found


def in_each(
    models: Mapping[str, Vectors], words: pd.Index, labels: list[str]
) -> dict[str, Cosines]:
    return {start: Cosines(model, words, labels) for start, model in models.items()}


def measure_usual(
    panels: Mapping[str, VectorsPanel],
    models: Mapping[str, Vectors],
    reference: pd.Index,
    pool: pd.Index | None,
    labels: list[str],
) -> dict[str, Usual]:
    """For each panel, in the models that it takes next."""
    cosines = in_each(models, reference, labels)
    usual = {name: panel.reference(cosines, reference) for name, panel in panels.items()}
    if pool is None:
        return usual
    parts: dict[str, list[_Sums]] = {name: [] for name in panels}
    for words in in_blocks(pool):
        cosines = in_each(models, words, labels)
        for name, panel in panels.items():
            parts[name].append(panel.pool_sums(cosines, words, usual[name]))
    joined = {name: _Sums(*map(np.hstack, zip(*each, strict=True))) for name, each in parts.items()}
    return {name: each._replace(pool=joined[name]) for name, each in usual.items()}
