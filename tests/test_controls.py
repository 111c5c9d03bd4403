from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import simulations
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from stores import random_model
from studies import words

from pressdrift.analyses.bias.findings import bias_findings
from pressdrift.analyses.correlations.tables import corrected, split_half_reliability
from pressdrift.analyses.findings.tables import verdicts
from pressdrift.analyses.traits.findings import valence_findings
from pressdrift.analyses.weat.findings import word_series
from pressdrift.config.analysis import Sampling, Scoring
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.periods import periods_of
from pressdrift.scores.association import bias
from pressdrift.stats.evidence import Finding
from pressdrift.stats.inference import against_shuffles
from pressdrift.stats.noise import NO_NOISE
from pressdrift.stats.panel import column_effects
from pressdrift.stats.step import step_design
from pressdrift.training.catalogue import Catalogue, PlannedModel
from pressdrift.vectors import Vectors

A, B, TARGETS, OTHERS = words("a", 3), words("b", 3), words("t", 20), words("o", 200)
LISTS = WordLists({"a": A, "b": B}, {"c": ("a", "b")}, {"t": TARGETS})
YEARS = periods_of((1950, 1999), 12)
VARIANTS = ["real", *(f"shuffle-{k}" for k in range(1, 10))]


def study(seed, change=lambda model, period: None, variants=VARIANTS, traits=None, periods=4):
    """Separate vectors: noisy copies of one model. `change` alters each period's real one."""
    rng, models, entries = np.random.default_rng(seed), {}, []
    vocabulary = list(rng.permutation(A + B + TARGETS + OTHERS))
    for variant, period in product(variants, range(periods)):
        model = models[key := f"{variant}/{period}"] = random_model(vocabulary, seed)
        model.vectors += rng.normal(0, 0.08, model.vectors.shape).astype(np.float32)
        if variant == "real":
            change(model, period)
        entries.append(PlannedModel("coarse", variant, "s", *YEARS[period], key))
    counts = pd.DataFrame({"word": vocabulary, "count": model.expandos["count"]})
    catalogue = Catalogue(entries, models.get, {YEARS[x].first_day: x for x in range(periods)})
    if traits:
        lists = WordLists(LISTS.groups, LISTS.comparisons, traits=traits)
        found = valence_findings(catalogue, counts, lists, Scoring(mac_threshold=-1, top=5), seed)
    else:
        found = bias_findings(catalogue, counts, LISTS, "euclidean", seed)
    return verdicts(found["findings"], LISTS.comparisons).set_index("analysis"), models


def pull(chosen, toward, away, strength=1):
    def change(model, period):
        rows = [model.key_to_index[word] for word in chosen]
        model.vectors[rows] += strength * period * (model[toward].mean(0) - model[away].mean(0))

    return change


def test_shuffles_give_a_t_that_is_that_of_one_more_observation():
    null = np.random.default_rng(0).normal(size=9)
    theirs = stats.ttest_ind([2.0], null)
    ours = against_shuffles(np.array(2.0), null)
    assert (ours.p, ours.low, ours.high) == pytest.approx(
        (theirs.pvalue, *theirs.confidence_interval())
    )


def test_without_change_about_one_trend_in_twenty_is_significant():
    tables = pd.concat(study(seed)[0] for seed in range(60))
    trends = tables.loc["trend"]
    for p in (trends["p"], trends["matched_p"], 1 - trends["placebo_rank"]):
        assert (p < 0.05).mean() <= 0.12
    assert stats.kstest(trends["matched_p"], "uniform").pvalue > 0.01


def test_a_planted_trend_holds_and_is_particular_to_the_target():
    trend = study(1, pull(TARGETS, A, B))[0].loc["trend"]
    assert (trend["verdict"], trend["n"], trend["periods"]) == ("holds", 20, 4)
    assert 0 < trend["low"] < trend["estimate"] < trend["high"]
    assert trend["matched_low"] > 0


def test_a_shift_of_all_words_is_not_particular_to_the_target():
    trend = study(1, pull(TARGETS + OTHERS, A, B))[0].loc["trend"]
    assert (trend["verdict"], trend["toward"]) == ("not specific", "a")
    assert abs(trend["matched_estimate"]) < trend["estimate"] / 3


def test_the_trend_is_least_squares_with_word_intercepts_and_held_labels():
    def thin_out(model, period):
        gone = [*TARGETS[: 4 * period], *A[: period == 2]]
        model.vectors[[model.key_to_index[word] for word in gone]] = 0

    table, models = study(2, thin_out)
    rows = pd.concat(
        [bias(models[f"real/{p}"], TARGETS, A[1:], B) for p in range(4)], keys=range(4)
    )
    design = np.c_[rows.index.get_level_values(0), pd.get_dummies(rows.index.get_level_values(1))]
    expected = np.linalg.lstsq(design.astype(float), rows.to_numpy())[0][0]
    assert table.loc["trend", "observed"] == pytest.approx(expected)


def test_a_finding_that_rests_on_one_label_names_it():
    trend = study(3, pull(A[:1], TARGETS, OTHERS, 3))[0].loc["trend"]
    assert trend["verdict"] == "holds"
    assert set(trend["fragile_labels"].split(", ")) & set(A) == {A[0]}


def test_without_shuffles_a_trend_is_not_tested_and_says_why():
    trend = study(1, pull(TARGETS, A, B), variants=["real"])[0].loc["trend"]
    assert (trend["verdict"], trend["note"]) == ("not tested", NO_NOISE)
    assert np.isnan(trend["p"])
    assert trend["placebo_rank"] > 0.95


@pytest.mark.parametrize("sign", [1, -1])
def test_valence_findings_have_the_slope_of_the_top_traits_and_its_sign(sign):
    traits = dict(zip(TARGETS, sign * np.linspace(-3, 3, len(TARGETS)), strict=True))
    table, models = study(4, pull(TARGETS[-6:], A, B, 1), traits=traits)

    def valences(variant, first, second):
        """With gensim and SciPy alone."""
        curve = []
        for model in (models[f"{variant}/{period}"] for period in range(4)):
            near = [
                np.mean([[model.similarity(t, w) for w in g] for t in TARGETS], 1)
                for g in (first, second)
            ]
            curve.append(np.mean([traits[TARGETS[i]] for i in np.argsort(near[1] - near[0])[:5]]))
        return curve

    rows = table.loc["valence"].set_index("group")
    for group, pair in (("a", (A, B)), ("b", (B, A))):
        curves = np.array([valences(variant, *pair) for variant in VARIANTS])
        observed, *shuffled = (stats.linregress(range(4), curve).slope for curve in curves)
        # Each period has a quarter of the text, and counts by its distance from the middle.
        variances, number = curves[1:].var(axis=0, ddof=1) / 0.75, len(shuffled)
        parts = np.maximum(variances, variances.mean() / 2) * np.square([0.3, 0.1, 0.1, 0.3])
        t = (observed - np.mean(shuffled)) / np.sqrt(parts.sum() * (1 + 1 / number))
        df = (number - 1) * parts.sum() ** 2 / (parts**2).sum()
        assert rows.loc[group, "observed"] == pytest.approx(observed)
        assert rows.loc[group, "estimate"] == pytest.approx(observed - np.mean(shuffled))
        assert rows.loc[group, "p"] == pytest.approx(2 * stats.t.sf(abs(t), df))
    assert (rows.loc["a", "q"] < 0.05, np.sign(rows.loc["a", "estimate"])) == (True, sign)


def test_q_is_benjamini_hochberg_within_each_analysis_and_apart_for_all_sources():
    ps = {("trend", "s"): [0.001, 0.04, 0.5], ("trend", "all"): [0.04], ("event", "s"): [0.04]}
    rows = [
        {"analysis": name, "source": source, "p": p, "specific": name == "trend"}
        for name, source in ps
        for p in ps[name, source]
    ]
    table = verdicts([*map(Finding, rows), Finding.untested({"analysis": "event"}, "why")], {})
    assert table["q"].tolist()[:5] == pytest.approx([0.003, 0.06, 0.5, 0.04, 0.04])
    expected = ["holds", "within noise", "within noise", "holds", "not specific", "not tested"]
    assert table["verdict"].tolist() == expected


def test_the_middle_period_is_counted_and_one_source_has_no_row_over_all():
    table = study(1, periods=3)[0]
    assert table[["source", "periods"]].to_numpy().tolist() == [["s", 3]] * 2


def test_a_period_with_no_label_is_given_up_rather_than_the_whole_source():
    def silence(model, period):
        model.vectors[[model.key_to_index[word] for word in A[: 3 * (period == 1)]]] = 0

    trend = study(1, silence)[0].loc["trend"]
    assert trend["periods"] == 3
    assert "no label in the vectors of the periods from 1" in trend["note"]


def test_a_levels_interval_allows_for_the_noise_of_training():
    """The same vectors with other noise: the estimates vary as much as their intervals say."""
    base, rows = study(0)[1]["real/0"], []
    entries = [
        PlannedModel("coarse", v, "s", *YEARS[p], f"{v}{p}") for v in VARIANTS for p in range(4)
    ]
    counts = pd.DataFrame({"word": base.index_to_key, "count": base.expandos["count"]})
    for rng in map(np.random.default_rng, range(40)):
        noisy = {
            e.key: Vectors(base.index_to_key, rng.normal(base.vectors, 0.4), {}) for e in entries
        }
        models = Catalogue(entries, noisy.get, {YEARS[x].first_day: x for x in range(4)})
        rows.append(bias_findings(models, counts, LISTS, "euclidean", 0)["findings"][1].row)
    table = pd.DataFrame(rows)
    assert 0.7 < table["estimate"].std() / ((table["high"] - table["low"]).mean() / 4) < 1.3


@given(st.integers(0, 999))
def test_column_effects_are_two_way_least_squares(seed):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((15, 4)) < 0.8, rng.normal(size=(15, 4)), np.nan)
    row, column = np.nonzero(np.isfinite(values))
    fitted = np.linalg.lstsq(np.c_[np.eye(4)[column], np.eye(15)[row]], values[row, column])[0][:4]
    assert np.allclose(np.diff(column_effects(values).effects), np.diff(fitted))


def test_a_words_weat_series_is_least_squares_where_models_lack_some_words():
    rng, names = np.random.default_rng(0), ["word", "other", *"abcdefgh"]
    poles, lacking = (
        {"pleasant": [*"abcd"], "unpleasant": [*"efgh"]},
        ["", "a", "word", "f", "", "b"],
    )
    vectors = rng.normal(size=(len(lacking), len(names), 5))
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    vectors[np.equal.outer(lacking, names)] = np.nan
    models = SimpleNamespace(load=lambda period: Vectors(names, np.nan_to_num(vectors[period]), {}))
    found = word_series(models, range(len(lacking)), pd.Index(names[:2]), poles)
    for row, series in enumerate(found):
        cosines = np.einsum("pd,pad->ap", vectors[:, row], vectors[:, 2:])
        expected = column_effects(cosines[:4]).effects - column_effects(cosines[4:]).effects
        np.testing.assert_allclose(series - series[0], expected - expected[0], atol=1e-3)


def test_corrected_correlations_recover_the_true_one():
    rng = np.random.default_rng(0)
    truth = rng.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 20_000)
    first, second = (pd.DataFrame(truth + rng.normal(0, [0.5, 2], truth.shape)) for _ in "ab")
    reliability = split_half_reliability(first, second)["reliability"]
    pair = pd.DataFrame(
        {"first_day_a": [0], "first_day_b": 1, "r": (first + second).corr().iloc[0, 1]}
    )
    assert reliability.tolist() == pytest.approx([1 / 1.125, 1 / 3], abs=0.02)
    assert pair["r"][0] < 0.5
    assert corrected(pair, reliability)[0] == pytest.approx(0.8, abs=0.04)


@pytest.mark.parametrize(("rho", "trend"), [(0, "linear"), (0.5, "none"), (0.8, "S-shaped")])
def test_neither_trend_nor_autocorrelation_fools_the_event_test(rho, trend):
    ours, plain = simulations.event_rates(rho, trend, 0, 800)
    assert ours <= 0.08
    assert plain > ours
    assert simulations.event_rates(rho, trend, 3, 100)[0] > 0.8


def test_a_short_series_is_not_tested_for_a_step():
    index = np.arange(5)
    assert step_design(index, index < 2, index >= 2) is None


def test_the_hierarchical_model_covers_the_truth():
    coverage = simulations.hierarchy_coverage(25, Sampling(draws=400, tune=300, chains=2))
    assert len(coverage) == 5
    assert coverage.min() >= 0.84
    assert 0.9 <= coverage["source"] < 1
    assert coverage["family difference"] >= 0.88
