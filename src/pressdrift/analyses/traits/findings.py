"""The findings on valence: whether a group's top traits grew more or less pleasant."""

from collections.abc import Sequence
from itertools import chain, compress
from typing import Any

import numpy as np
import pandas as pd

from pressdrift.analyses.traits.ranking import top_valence
from pressdrift.arrays import mean_of_finite, ratio
from pressdrift.config.analysis import Scoring
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.periods import Period
from pressdrift.scores.association import Cosines
from pressdrift.scores.lookup import present, unit_vectors
from pressdrift.stats.evidence import VECTORS, Evidence, Finding, weigh
from pressdrift.stats.inference import Analysis, Of
from pressdrift.stats.noise import NO_NOISE, RUNS, Runs, Shuffles
from pressdrift.stats.panel import LabelSets, common_labels
from pressdrift.stats.placebos import LEVEL_MARGIN, PlaceboPool, Placebos, group_macs
from pressdrift.stats.series import Series
from pressdrift.stats.slopes import points_of, slope_noise, slope_sums, spread, with_curve
from pressdrift.stats.turn import find_turn
from pressdrift.tables import join_notes
from pressdrift.training.adjustments import without_reprinted
from pressdrift.training.catalogue import COARSE, Catalogue
from pressdrift.vectors import Vectors


def _both_sides(
    macs: Sequence[np.ndarray], valence: list[float], scoring: Scoring
) -> list[np.ndarray]:
    """Each group's valence, from the two groups' MAC per trait (row) and label set."""
    return [top_valence(a, a - b, np.array(valence), scoring) for a, b in (macs, macs[::-1])]


def _curves(
    periods: Sequence[Vectors], traits: dict[str, float], sets: LabelSets, scoring: Scoring
) -> np.ndarray:
    """(period, group, label set)"""
    cosines = (Cosines(model, traits, sets.labels) for model in periods)
    return np.array(
        [
            _both_sides([*map(c.mac, sets.groups)], [traits[w] for w in c.words], scoring)
            for c in cosines
        ]
    )


def _placebo_curves(
    periods: Sequence[Vectors],
    traits: dict[str, float],
    groups: Sequence[Placebos],
    pool: pd.Index,
    scoring: Scoring,
) -> np.ndarray:
    """(period, group, pair of placebo groups), with the labels that all periods have."""
    drawn = pool[np.concatenate([group.members.indices for group in groups])].unique()
    common = np.all([pool.isin(present(model, drawn)) for model in periods], axis=0)
    members = [group.members[:, common] for group in groups]
    curves = []
    for model in periods:
        labels, scored = unit_vectors(model, pool[common]), unit_vectors(model, traits)
        macs = [group_macs(group, labels, scored) for group in members]
        curves.append(_both_sides(macs, [traits[word] for word in present(model, traits)], scoring))
    return np.array(curves)


def _judge(
    row: dict[str, Any],
    curves: np.ndarray,
    others: np.ndarray,
    x: dict[str, int],
    shuffles: Shuffles,
    labels: list[str],
    periods: list[Period],
) -> Finding:
    """`curves` is (period, real and then each shuffle, label set), and `others` (period, pair)."""
    scored = frozenset(compress(x, np.isfinite(curves[:, 0, 0])))
    if len(scored) < 2:
        return Finding.untested(row, "eligible traits in under two periods")
    places = np.array([*x.values()])
    placebos = ratio(*slope_sums(others, places))[:, None].repeat(curves.shape[2], 1)
    evidence = Evidence(
        *slope_noise(*slope_sums(curves, places)), placebos, issues=shuffles.issues, starts=scored
    )
    if shuffles.are_retrained:
        evidence.variance, evidence.df = _slope_variance(curves, x, shuffles)
    evidence.points = points_of(x, curves[:, 0, 0])
    reason = "too few shuffles have eligible traits" if shuffles.exist else NO_NOISE
    note = join_notes(np.isnan(evidence.variance[0]) and reason, row["note"])
    return weigh(row | {"note": note}, {VECTORS: with_curve(evidence, periods)}, labels)


def _noise_by_period(
    curves: np.ndarray, x: dict[str, int], shuffles: Shuffles
) -> tuple[np.ndarray, np.ndarray, float]:
    """Each period's mean over the shuffles, the variance of its real score, and its df."""
    mean, variance, number = spread(curves[:, 1:].swapaxes(0, 1))
    # A period with a share f of the text varies over the shuffles by 1 - f of its noise.
    variance = variance / (1 - np.array([shuffles.shares[start] for start in x]))[:, None]
    # The same few traits may top every shuffle of a period.
    variance = np.fmax(variance, mean_of_finite(variance) / 2)
    return mean, variance, max(min(np.maximum(number[:, 0] - 1, 0).sum(), shuffles.issues - 1), 1)


def _slope_variance(
    curves: np.ndarray, x: dict[str, int], shuffles: Shuffles
) -> tuple[np.ndarray, float]:
    """And its df. A few shuffles say more of each period's noise than of their own slopes'."""
    _, variances, df = _noise_by_period(curves, x, shuffles)
    places = np.where(np.isfinite(curves[:, 0]), np.array([*x.values()])[:, None], np.nan)
    distances = np.nan_to_num(places - mean_of_finite(places))
    parts = variances * ratio(distances, (distances**2).sum(axis=0)) ** 2
    slopes = np.isfinite(ratio(*slope_sums(curves[:, 1:], np.array([*x.values()])))).sum(axis=0)
    variance = parts.sum(axis=0) * (1 + ratio(np.ones(1), slopes * (slopes > 1)))
    # Satterthwaite's
    periods = ratio(parts[:, 0].sum() ** 2, (parts[:, 0] ** 2).sum())
    return variance, float(np.fmax(df * periods / len(x), 1))


def _gap(
    row: dict[str, Any],
    curves: np.ndarray,
    others: np.ndarray,
    x: dict[str, int],
    shuffles: Shuffles,
    labels: list[str],
) -> Finding:
    """The mean over the periods of the first group's valence less the second's."""
    scored = np.isfinite(curves[:, 0])
    if not scored[:, 0].any():
        return Finding.untested(row, "no period has eligible traits for both groups")
    _, variances, df = _noise_by_period(curves, x, shuffles)
    variance = ratio(np.where(scored, variances, 0).sum(axis=0), scored.sum(axis=0) ** 2)
    gap, placebos = mean_of_finite(curves[:, 0]), LEVEL_MARGIN * mean_of_finite(others)
    evidence = Evidence(
        gap, 0 * gap, variance, df, placebos[:, None].repeat(len(gap), 1), issues=shuffles.issues
    )
    evidence.starts = frozenset(compress(x, scored[:, 0]))
    note = join_notes(np.isnan(variance[0]) and NO_NOISE, row["note"])
    return weigh(row | {"note": note}, {VECTORS: evidence}, labels)


def _turn(
    row: dict[str, Any],
    curves: np.ndarray,
    others: np.ndarray,
    noise: tuple,
    periods: list[Period],
    placebos: Placebos,
    labels: list[str],
) -> Finding:
    """In a curve less what the periods' sizes alone would give."""
    row, (mean, variances, df) = row | {"analysis": Analysis.TURN, "series": Of.VALENCE}, noise
    if not (variances[:, 0] > 0).any():
        return Finding.untested(row, NO_NOISE)
    usual, values = np.nanmean(variances[:, 0]), np.c_[curves[:, 0] - mean, others]
    weights = usual / np.fmax(variances[:, 0], usual / 2)
    series = Series.of_models(periods, values, placebos, weights, noise=(usual, df))
    return find_turn(row, {VECTORS: series}, labels)


def valence_findings(
    models: Catalogue, vocabulary: pd.DataFrame, lists: WordLists, scoring: Scoring, seed: int
) -> dict[str, Any]:
    """Per source: each compared group's trend and turn, and the gap between the two."""
    models = without_reprinted(models)
    pool, traits = PlaceboPool(models, vocabulary, seed), dict(sorted(lists.traits.items()))
    placebos = {name: pool.for_group(lists, name, traits) for name in lists.groups}
    label_sets = {
        name: LabelSets.of(lists.compared(name), pool.counts) for name in lists.comparisons
    }
    findings = []
    for source in models.sources(COARSE):
        # With no counts to show how alike neighbouring runs are, these are twice as long.
        runs = Runs(models, source, RUNS // 2) if models.store else None
        shuffles = Shuffles(models, source, lists.labels, runs, seed)
        common = {
            name: common_labels(shuffles.has_label, sets) for name, sets in label_sets.items()
        }
        curves: dict[str, list] = {
            name: [] for name, (starts, *_) in common.items() if len(starts) > 1
        }
        for by_start in chain([shuffles.real], shuffles.each([*traits])) if curves else ():
            for name, variants in curves.items():
                starts, sets, _ = common[name]
                variants.append(
                    _curves([by_start[start] for start in starts], traits, sets, scoring)
                )
        for name, (starts, sets, note) in common.items():
            names = {
                "analysis": Analysis.VALENCE,
                "comparison": name,
                "source": source,
                "note": note,
            }
            rows = [names | {"group": group} for group in sets.names]
            if name not in curves:
                findings += [
                    Finding.untested(row, "labels in under two periods")
                    for row in [*rows, names | {"analysis": Analysis.VALENCE_GAP}]
                ]
                continue
            real, pairs = (
                [shuffles.real[s] for s in starts],
                placebos[sets.names[0]].paired(placebos[sets.names[1]]),
            )
            others = _placebo_curves(real, traits, pairs, pool.words, scoring)
            both, x = np.stack(curves[name], axis=2), {start: models.x[start] for start in starts}
            periods, left_out = [p for p in models.periods if p.first_day in x], sets.left_out
            plain = pairs[0]._replace(stretch=np.ones(len(pairs[0].stretch)))
            for side, row in enumerate(rows):
                own, theirs = both[:, side], others[:, side]
                findings.append(_judge(row, own, theirs, x, shuffles, left_out, models.periods))
                findings.append(
                    _turn(
                        row,
                        own,
                        theirs,
                        _noise_by_period(own, x, shuffles),
                        periods,
                        plain,
                        left_out,
                    )
                )
            gap, theirs = both[:, 0] - both[:, 1], others[:, 0] - others[:, 1]
            row = names | {"analysis": Analysis.VALENCE_GAP}
            findings.append(_gap(row, gap, theirs, x, shuffles, left_out))
    return {"findings": findings}
