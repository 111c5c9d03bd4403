"""Whether a few retrained shuffles, pooled with the placebo lists' variance, could stand for nine.

Each of many shuffles takes its turn as the real text, with some of the others as its controls. So
the null is exactly true, and a list's true noise is known well enough to plant an effect in.
"""

from itertools import groupby

import numpy as np
import pandas as pd
from cases import Case, Rows, config_of, gender_lists, text_of, unrelated_lists
from planting import Trained
from scipy import sparse, stats

from pressdrift.arrays import ratio
from pressdrift.scores.association import bias
from pressdrift.scores.lookup import present
from pressdrift.stats.placebos import PlaceboPool
from pressdrift.stats.slopes import slope_sums
from pressdrift.training.catalogue import COARSE, REAL, Kind

COLUMNS = ["Trend", "Noise", "p < 0.05", "p < 0.005", "Worst tenth of lists", "Power, 4 sd"]
TRAINED, TURNS = 24, 240


def _slope_sums(study: Trained, words: pd.Index, groups: list[list[str]]) -> dict[str, np.ndarray]:
    """(sxy and sxx, word, shuffle) of the plain trend and of the matched one."""
    models = [(e, m) for e, m in study.models.each(COARSE, Kind.SHUFFLE) if e.variant != REAL]
    for _, model in models:
        groups = [present(model, labels) for labels in groups]
    plain, matched = [], []
    for _, periods in groupby(models, lambda pair: pair[0].variant):
        own = [model for _, model in periods]
        scores = np.array([bias(model, words, *groups).reindex(words) for model in own])
        uses = np.array(
            [pd.Series(m.expandos["count"], m.index_to_key).reindex(words).fillna(1) for m in own]
        )
        plain.append(slope_sums(scores, x := np.arange(len(own), dtype=float)))
        sxy, sxx = slope_sums(scores, x, uses / (uses + 100))
        matched.append((sxy - np.nanmedian(ratio(sxy, sxx)) * sxx, sxx))
    return {"Plain": np.stack(plain, axis=2), "Matched": np.stack(matched, axis=2)}


def _variance(own: np.ndarray, placebos: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """Of a list's slope, and its df. Arrays are (list, shuffle) and (list, placebo, shuffle).

    What all placebos share is known from the shuffles alone. The rest is taken from the placebos,
    as if they were worth 20 degrees of freedom.
    """
    df = own.shape[1] - 1
    if placebos is None:
        return own.var(axis=1, ddof=1), np.full(len(own), df)
    common = np.nanmean(placebos, axis=1)
    theirs = np.nanmean((placebos - common[:, None]).var(axis=2, ddof=1), axis=1)
    rest = (df * (own - common).var(axis=1, ddof=1) + 20 * theirs) / (df + 20)
    shared = common.var(axis=1, ddof=1)
    return shared + rest, (shared + rest) ** 2 / (shared**2 / df + rest**2 / (df + 20))


def fewer(case: Case) -> Rows:
    changes = {
        "training": {"vectors": "separate", "dimensions": 100},
        "controls": {"shuffles": TRAINED, "halves": False},
    }
    study, lists = Trained.on(text_of(case), config_of(case, **changes)), gender_lists(case)
    targets = unrelated_lists(case, lists.labels, 100).values()
    pool = PlaceboPool(study.models, study.vocabulary, 1)
    words = pool.followed_by((word for listed in targets for word in listed), common=False)
    members = sparse.csr_array(np.array([words.isin(listed) for listed in targets], float))
    drawn = [pool.draw(listed, lists.labels) for listed in targets]
    rng = np.random.default_rng(0)
    turns = [
        np.r_[i % TRAINED, rng.permutation(np.arange(1, TRAINED)) + i] % TRAINED
        for i in range(TURNS)
    ]
    for name, sums in _slope_sums(study, words, [*lists.compared("woman").values()]).items():
        own = ratio(*(members @ part for part in sums))
        known = np.isfinite(own).all(axis=1)
        placebos = np.array(
            [
                p.adjust(ratio(*(p.members @ part[: len(pool.words)] for part in sums)))
                for p in drawn
            ]
        )
        own, placebos = own[known], placebos[known]
        for number, pooled in ((9, False), (9, True), (5, True), (3, True), (3, False)):
            p = []
            for real, *others in (turn[: number + 1] for turn in turns):
                variance, df = _variance(own[:, others], placebos[..., others] if pooled else None)
                effect = own[:, real] - own[:, others].mean(axis=1)
                effects = np.array([effect, effect + 4 * own.std(axis=1, ddof=1)])
                p.append(2 * stats.t.sf(np.abs(effects) / np.sqrt(variance * (1 + 1 / number)), df))
            null, planted = np.swapaxes(p, 0, 1)
            worst = np.sort((null < 0.05).mean(axis=0))[-len(own) // 10 :]
            shares = (null < 0.05, null < 0.005, worst, planted < 0.005)
            noise = f"{number} shuffles" + ", pooled" * pooled
            yield [name, noise, *(f"{share.mean():.1%}" for share in shares)]
