"""Whether a few retrained shuffles, pooled with the placebo lists' variance, could stand for nine.

Each of many shuffles takes its turn as the real text, with some of the others as its controls. So
the null is exactly true, and a list's true noise is known well enough to plant an effect in.
"""

from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd
from cases import Case, Rows, config_of, gender_lists, text_of, unrelated_lists
from planting import Trained
from scipy import sparse, stats

from pressdrift.arrays import ratio
from pressdrift.config.analysis import Controls
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.scores.association import bias
from pressdrift.scores.lookup import present
from pressdrift.stats.placebos import PlaceboPool
from pressdrift.stats.slopes import pooled_variance, slope_sums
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


def _as_real(study: Trained, real: int, *others: int) -> Trained:
    """The study with one shuffle in place of the real text, and only some others."""
    names = {f"shuffle-{real + 1}": REAL} | {f"shuffle-{k + 1}": f"shuffle-{k + 1}" for k in others}
    entries = [
        e._replace(variant=names[e.variant], reprints=False)
        for e in study.models.entries
        if e.variant in names
    ]
    return study._replace(models=replace(study.models, entries=entries))


def _through_the_tests(study: Trained, lists: WordLists, turns: list[np.ndarray]) -> Rows:
    """The default number of shuffles, in the pipeline's own tests of the vectors."""
    number = Controls().number_of_shuffles(retrained=True)
    tables = [_as_real(study, *turn[: number + 1]).judge(lists)[1] for turn in turns[:TRAINED]]
    table = pd.concat(tables).query("measure == 'vectors'").dropna(subset="p")
    for analysis, p in table.groupby("analysis")["p"]:
        if analysis in ("trend", "valence"):
            shares = (f"{(p < alpha).mean():.1%}" for alpha in (0.05, 0.005))
            yield [f"`{analysis}`, {len(p)} tests", f"{number} shuffles, as run", *shares, "", ""]


def fewer(case: Case) -> Rows:
    changes = {
        "training": {"vectors": "separate", "dimensions": 100},
        "controls": {"shuffles": TRAINED, "halves": False},
    }
    study, lists = Trained.on(text_of(case), config_of(case, **changes)), gender_lists(case)
    lists = replace(lists, targets=unrelated_lists(case, lists.labels, 100))
    targets = lists.targets.values()
    pool = PlaceboPool(study.models, study.vocabulary, 1)
    words = pool.followed_by((word for listed in targets for word in listed), common=False)
    members = sparse.csr_array(np.array([words.isin(listed) for listed in targets], float))
    drawn = pool.for_targets(lists, "woman").values()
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
        for number, pooled in ((9, False), (9, True), (5, True), (3, True)):
            p = []
            for real, *others in (turn[: number + 1] for turn in turns):
                variance, df = own[:, others].var(axis=1, ddof=1), number - 1
                if pooled:
                    theirs = np.moveaxis(placebos[..., others], 0, 2)
                    variance, df = pooled_variance(own[:, others].T, theirs)
                effect = own[:, real] - own[:, others].mean(axis=1)
                effects = np.array([effect, effect + 4 * own.std(axis=1, ddof=1)])
                p.append(2 * stats.t.sf(np.abs(effects) / np.sqrt(variance * (1 + 1 / number)), df))
            null, planted = np.swapaxes(p, 0, 1)
            worst = np.sort((null < 0.05).mean(axis=0))[-len(own) // 10 :]
            shares = (null < 0.05, null < 0.005, worst, planted < 0.005)
            noise = f"{number} shuffles" + ", pooled" * pooled
            yield [name, noise, *(f"{share.mean():.1%}" for share in shares)]
    yield from _through_the_tests(study, WordLists.load(config_of(case)), turns)
