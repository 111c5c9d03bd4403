"""The findings on valence: whether a group's top traits grew more or less pleasant."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from pressdrift.config.analysis import Scoring
from pressdrift.controls.inference import NO_SHUFFLES, Finding, against_shuffles
from pressdrift.controls.panel import hold_labels, presence, slope_weights
from pressdrift.scores.association import Cosines
from pressdrift.scores.wordlists import WordLists
from pressdrift.statistics.traits import top_valence
from pressdrift.training.catalogue import COARSE, REAL, Catalogue


def _judge(
    row: dict, curves: dict[str, dict[int, np.ndarray]], x: pd.Series, labels: list[str]
) -> Finding:
    """The slope of the valence over the periods in which every variant has top traits."""
    starts = [s for s in curves.get(REAL, ()) if all(np.isfinite(c[s][0]) for c in curves.values())]
    if len(starts) < 2:
        return Finding.untested(row, "eligible traits in under two periods")
    weights = slope_weights(np.ones((1, len(starts))), x[starts].to_numpy(float))[0]
    slopes = {
        variant: weights @ np.array([curve[start] for start in starts]) / (weights @ weights)
        for variant, curve in curves.items()
    }
    observed = slopes.pop(REAL)
    row = row | {"observed": observed[0], "periods": len(starts)}
    if not slopes:
        return Finding.untested(row, NO_SHUFFLES)
    return Finding.of(row, against_shuffles(observed, np.array([*slopes.values()])), labels)


def valence_findings(
    catalogue: Catalogue, lists: WordLists, x: pd.Series, settings: Scoring
) -> Iterator[Finding]:
    """A finding per source and compared group. A period has the same traits in every shuffle."""
    for source in catalogue.sources(COARSE):
        known = presence(catalogue, source, [*sorted(lists.traits), *lists.labels])
        held = {name: hold_labels(known, lists.compared(name)) for name in lists.comparisons}
        curves: dict[tuple[str, int], dict] = defaultdict(lambda: defaultdict(dict))
        for entry in catalogue.select(COARSE, "shuffle", source=source):
            traits = [word for word in known.index[known[entry.start]] if word in lists.traits]
            cosines = Cosines(catalogue.load(entry), traits, lists.labels)
            valence = np.array([lists.traits[word] for word in cosines.words])
            for comparison in (name for name in held if entry.start in held[name].starts):
                macs = [cosines.mac(label_sets) for label_sets in held[comparison].label_sets]
                for side in (0, 1):
                    value = top_valence(macs[side], macs[side] - macs[1 - side], valence, settings)
                    curves[comparison, side][entry.variant][entry.start] = value
        for comparison, pair in lists.comparisons.items():
            for side, group in enumerate(pair):
                row = {"analysis": "valence", "comparison": comparison, "group": group}
                row |= {"source": source, "note": held[comparison].note or ""}
                yield _judge(row, curves[comparison, side], x, held[comparison].labels)
