"""One source's bias under the controls: the same words and labels in every period and shuffle."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pressdrift.controls.matching import NEIGHBOURS, Matches
from pressdrift.controls.panel import hold_labels, presence, slope_weights
from pressdrift.scores.association import Cosines
from pressdrift.scores.wordlists import WordLists
from pressdrift.training.catalogue import COARSE, REAL, Catalogue, PlannedModel


@dataclass
class Slope:
    """The sums behind a slope with an intercept per word; sources are pooled by adding them.

    `products` has, for each variant, an entry per label set and then one for the matched words.
    """

    spread: float
    words: set[str]
    starts: set[int]
    products: dict[str, np.ndarray] = field(default_factory=dict)

    def __add__(self, other: Slope) -> Slope:
        products = {name: own + other.products[name] for name, own in self.products.items()}
        words, starts = self.words | other.words, self.starts | other.starts
        return Slope(self.spread + other.spread, words, starts, products)


class BiasPanel:
    """Collects, model by model, what the findings on one comparison in one source need."""

    def __init__(
        self,
        lists: WordLists,
        comparison: str,
        known: pd.DataFrame,
        reference: list[str],
        x: pd.Series,
    ) -> None:
        self.held = hold_labels(known, lists.compared(comparison))
        self.words = known.index
        usable = ~self.words.isin(self.held.labels)
        self.in_target = {
            name: self.words.isin(words) & usable for name, words in lists.targets.items()
        }
        self.in_reference = self.words.isin(reference) & usable
        self._cells = known[self.held.starts].to_numpy(bool)
        self._weights = slope_weights(self._cells, x[self.held.starts].to_numpy(float))
        self.slopes = {
            name: Slope(
                float((self._weights[rows] ** 2).sum()),
                set(self.words[rows & self._weights.any(axis=1)]),
                {
                    s
                    for s, d in zip(self.held.starts, self._weights[rows].T, strict=True)
                    if d.any()
                },
            )
            for name, rows in self.in_target.items()
        }
        # Per word, over the real models: how many have it, its log frequency, its bias per label
        # set less the model's mean.
        self.levels = np.zeros((len(self.words), 3 + len(self.held.labels)))
        self._bias: dict[str, np.ndarray] = defaultdict(lambda: np.full(self._cells.shape, np.nan))

    def add(self, entry: PlannedModel, cosines: Cosines, distance: str) -> None:
        if entry.start not in self.held.starts:
            return
        period, rows = self.held.starts.index(entry.start), self.words.get_indexer(cosines.words)
        bias = cosines.bias(self.held.label_sets[0], self.held.label_sets[1], distance)
        self._bias[entry.variant][rows, period] = bias[:, 0]
        weights, reference = self._weights[rows, period], self.in_reference[rows]
        for name, slope in self.slopes.items():
            own = self.in_target[name][rows]
            others = reference & ~own
            matched = np.nan
            if others.sum() >= NEIGHBOURS:
                matches = Matches(cosines.counts[own], cosines.counts[others])
                matched = weights[own] @ matches.mean(bias[others, 0])
            products = np.append(weights[own] @ bias[own], matched)
            slope.products[entry.variant] = slope.products.get(entry.variant, 0) + products
        if entry.variant == REAL and reference.any():
            frequency = np.log(cosines.counts / (entry.tokens or cosines.counts.max()))
            self.levels[rows] += np.c_[
                np.ones(len(rows)), frequency, bias - bias[reference].mean(0)
            ]

    def net_bias(self) -> pd.DataFrame:
        """The target words' bias less its mean over the shuffles, a row per word and period."""
        shuffled = [values for variant, values in self._bias.items() if variant != REAL]
        net = self._bias[REAL] - (np.mean(shuffled, axis=0) if shuffled else 0)
        rows, periods = np.nonzero(
            self._cells & np.any([*self.in_target.values()], axis=0)[:, None]
        )
        starts = np.array(self.held.starts, int)[periods]
        return pd.DataFrame({"word": self.words[rows], "start": starts, "bias": net[rows, periods]})


def measure_source(
    catalogue: Catalogue,
    source: str,
    lists: WordLists,
    reference: list[str],
    x: pd.Series,
    distance: str,
) -> dict[str, BiasPanel]:
    """A panel per comparison. `x` gives each period's index by its first year."""
    words = [*lists.target_words, *reference]
    known = presence(catalogue, source, [*words, *lists.labels])
    panels = {name: BiasPanel(lists, name, known, reference, x) for name in lists.comparisons}
    for entry in catalogue.select(COARSE, "shuffle", source=source):
        cosines = Cosines(catalogue.load(entry), words, lists.labels)
        for panel in panels.values():
            panel.add(entry, cosines, distance)
    return panels
