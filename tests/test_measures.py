import json
import tracemalloc
from itertools import combinations
from math import isnan, nan, sqrt

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from stores import random_model

from pressdrift.analyses.measures.tables import score_measures
from pressdrift.config.analysis import Measure
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.scores.measures import (
    MEASURES,
    ect,
    relative_norm_distance,
    ripa,
    rnsb,
    sc_weat,
    semaxis,
    weat,
)
from pressdrift.scores.permutation import permutation_p
from pressdrift.training.catalogue import Catalogue, PlannedModel

A, B, X, Y = ([f"{c}{i}" for i in range(n)] for c, n in zip("abxy", (6, 6, 9, 5), strict=True))
SIGNED = ["weat", "sc_weat", "rnd", "ripa", "semaxis"]
ALTERNATIVES = ["two-sided", "greater", "less"]

seeds = st.integers(0, 2**32 - 1)
tenths = st.lists(st.integers(-5, 5), min_size=1, max_size=5)


def model_of(vectors):
    model = KeyedVectors(len(next(iter(vectors.values()))))
    model.add_vectors(list(vectors), np.array(list(vectors.values())))
    return model


def random_vectors(seed=7):
    # RandomState's stream is the same in every NumPy, so WEFE saw these very vectors.
    rows = np.random.RandomState(seed).normal(0.3, 1, (26, 20))
    return dict(zip(A + B + X + Y, rows, strict=True))


@pytest.fixture(scope="module")
def model():
    return model_of(random_vectors())


def oracle(reference, package, vectors):
    folder = reference / "oracles" / package
    expected = json.loads((folder / "expected.json").read_text())
    model = KeyedVectors.load_word2vec_format(folder / vectors)
    return model, expected["lists"], expected["published"]


def test_wefe_published_values(reference):
    model, lists, published = oracle(reference, "wefe", "vectors.txt")
    female, male, family, career = (lists[k] for k in ("female", "male", "family", "career"))
    result = weat(model, family, career, female, male, ddof=0)
    assert result[:2] == pytest.approx((published["weat_sum"], published["effect_size_ddof0"]))
    for unit, kind in [(True, "unit"), (False, "raw")]:
        assert relative_norm_distance(model, female, male, family, unit=unit) == pytest.approx(
            published[f"rnd_mean_female_minus_male_{kind}"], abs=1e-7
        )
    for word, distance in published["rnd_unit_per_word"].items():
        lean = MEASURES["rnd"](model, female, male, [word], [], 0).value
        assert lean == pytest.approx(-distance, abs=2e-7)


def test_sweater_published_weat(reference):
    model, lists, published = oracle(reference, "sweater", "glove_math.txt")
    query = [lists[key] for key in ("A4", "B4", "S4", "T4")]
    result = weat(model, *query, per_word=True, alternative="greater")
    assert result.value == pytest.approx(published["glove_weat_mean_diff"])
    assert result.effect_size == pytest.approx(published["glove_weat_S4_T4_A4_B4_d_ddof1"])
    # 201 splits are strictly greater, and the observed one counts too.
    assert result.p == 202 / 12_870
    assert 1 - weat(model, *query, alternative="less").p == pytest.approx(201 / 12_870)


def test_sweater_published_distance(reference):
    model, lists, published = oracle(reference, "sweater", "googlenews.txt")
    mean = relative_norm_distance(model, lists["A1"], lists["B1"], lists["S1"], unit=False)
    total = published["googlenews_rnd_S1_A1_B1_sum_raw_vectors"]
    assert mean * len(lists["S1"]) == pytest.approx(total)


def test_weat_frozen_from_wefe(model):
    # WEFE 1.0.1, Query([X, Y], [A, B]).
    assert weat(model, A, B, X, Y, ddof=0)[:2] == pytest.approx((0.70069474, 0.51423062), abs=1e-6)


# WEFE 1.0.1, Query([A, B], [X]) with normalize=True and False. For RNSB,
# Query([X[:4], X[4:]], [B, A]) with holdout=False and LIBLINEAR's tol at 1e-10.
@pytest.mark.parametrize(
    ("measure", "unit", "raw"),
    [
        (relative_norm_distance, -0.06696224, -0.20817995),
        (ect, 0.05, 0.11666667),
        (ripa, 0.07331043, 0.38912284),
        (rnsb, 0.00750571, 0.05370216),
    ],
)
def test_frozen_from_wefe(model, measure, unit, raw):
    assert measure(model, A, B, X, unit=True) == pytest.approx(unit, abs=2e-7)
    assert measure(model, A, B, X, unit=False) == pytest.approx(raw, abs=2e-7)


def test_sc_weat_of_one_word_is_the_wefat(model):
    to_a, to_b = ([model.similarity("x0", label) for label in group] for group in (A, B))
    difference = np.mean(to_a) - np.mean(to_b)
    test = stats.permutation_test((to_a, to_b), lambda a, b: a.mean() - b.mean())
    expected = (difference, difference / np.std(to_a + to_b, ddof=1), test.pvalue)
    assert sc_weat(model, A, B, ["x0"]) == pytest.approx(expected, abs=1e-6)


def test_sc_weat_of_a_list_averages_its_words(model):
    each = [sc_weat(model, A, B, [word]).value for word in X]
    assert sc_weat(model, A, B, X).value == pytest.approx(np.mean(each))


def test_semaxis_by_hand():
    model = model_of({"a": [2, 0], "b": [0, 1], "x": [3, 0], "diagonal": [5, 5]})
    assert semaxis(model, ["a"], ["b"], ["x", "diagonal"]) == pytest.approx(sqrt(0.5) / 2)
    assert semaxis(model, ["a"], ["b"], ["x"], unit=False) == pytest.approx(2 / sqrt(5))


def test_ripa_keeps_pairs_aligned_when_a_label_is_missing(model):
    gappy = ripa(model, ["a0", "gone", "a2", "a3", "a4"], ["b0", "b1", "b2", "lost"], X)
    assert gappy == ripa(model, ["a0", "a2"], ["b0", "b2"], X)
    assert isnan(ripa(model, ["a0", "gone"], ["lost", "b1"], X))


@pytest.mark.parametrize("name", SIGNED)
def test_table_is_positive_when_targets_lean_to_the_first_group(name):
    shift = {"a": 3, "x": 3, "b": -3, "y": 0}
    model = model_of({word: row + shift[word[0]] for word, row in random_vectors().items()})
    assert MEASURES[name](model, A, B, X, Y, 0).value > 0


@given(seeds, st.sampled_from(SIGNED))
def test_swapping_the_groups_flips_only_the_sign(seed, name):
    model = model_of(random_vectors(seed))
    value, effect_size, p = MEASURES[name](model, A, B, X, Y, 0)
    swapped = MEASURES[name](model, B, A, X, Y, 0)
    assert swapped == pytest.approx((-value, -effect_size, p), nan_ok=True)


@given(seeds, st.sampled_from(list(MEASURES)))
def test_rotating_the_model_changes_nothing(seed, name):
    vectors = random_vectors(seed)
    rotation = stats.ortho_group.rvs(20, random_state=seed)
    rotated = model_of({word: row @ rotation for word, row in vectors.items()})
    expected = MEASURES[name](model_of(vectors), A, B, X, Y, 0)
    actual = MEASURES[name](rotated, A, B, X, Y, 0)
    assert actual == pytest.approx(expected, abs=1e-5, nan_ok=True)


@pytest.mark.parametrize("name", MEASURES)
def test_table_ignores_missing_zero_and_repeated_words_and_labels_among_targets(model, name):
    untidy = model_of(random_vectors() | {"zero": np.zeros(20)})
    lists = [[*words, "gone", "zero", words[0]] for words in (A, B, [*X, "a1"], [*Y, "b1"])]
    expected = MEASURES[name](model, A, B, X, Y, 0)
    assert not isnan(expected.value)
    assert MEASURES[name](untidy, *lists, 0) == pytest.approx(expected, nan_ok=True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", MEASURES)
def test_a_list_with_no_word_left_gives_nan(model, name):
    for position in range(4 if name == "weat" else 3):
        for nothing in ([], ["gone"]):
            lists = [A, B, X, Y]
            lists[position] = nothing
            assert np.isnan(MEASURES[name](model, *lists, 0)).all()


@pytest.mark.filterwarnings("error")
def test_degenerate_lists_give_nan(model):
    assert weat(model, A, A[::-1], X, Y) == pytest.approx((0, nan, nan), nan_ok=True)
    assert isnan(semaxis(model, A, A[::-1], X))
    assert isnan(ripa(model, A, A, X))
    assert isnan(ect(model, A, B, ["x0"]))
    assert isnan(rnsb(model, A, B, ["x0"]))


def test_a_bare_word_is_not_read_as_its_letters(model):
    with pytest.raises(TypeError, match="lists of words"):
        sc_weat(model, A, B, "x0")


def test_table_weat_does_not_depend_on_list_lengths(model):
    leans = [sc_weat(model, A, B, words).value for words in (X, Y)]
    assert MEASURES["weat"](model, A, B, X, Y, 0).value == pytest.approx(leans[0] - leans[1])


@pytest.mark.parametrize("name", ["weat", "sc_weat"])
def test_table_passes_the_seed_on(name):
    lists = [[f"{c}{i}" for i in range(12)] for c in "abxy"]
    rng = np.random.default_rng(0)
    model = model_of({word: rng.normal(size=20) for words in lists for word in words})
    first, again, other = (MEASURES[name](model, *lists, seed).p for seed in (1, 1, 2))
    assert first == again != other
    value, effect_size, _ = MEASURES[name](model, *lists, 1)
    untested = MEASURES[name](model, *lists, None)
    assert untested == pytest.approx((value, effect_size, nan), nan_ok=True)


@given(tenths, tenths, st.sampled_from(ALTERNATIVES))
def test_exact_p_matches_enumeration_in_integers(first, second, alternative):
    pool = first + second
    orient = {"two-sided": abs, "greater": lambda d: d, "less": lambda d: -d}[alternative]

    def extremity(side):
        return orient(sum(side) * len(second) - (sum(pool) - sum(side)) * len(first))

    expected = np.mean([extremity(s) >= extremity(first) for s in combinations(pool, len(first))])
    # Tenths are inexact in binary, so ties survive only if rounding is allowed for.
    p = permutation_p(np.array(first) / 10, np.array(second) / 10, alternative=alternative)
    assert p == pytest.approx(expected)


@pytest.mark.parametrize("alternative", ALTERNATIVES)
@pytest.mark.parametrize("size", [4, 11])
def test_sampled_p_approaches_the_exact_one(alternative, size):
    first, second = np.split(np.random.default_rng(3).exponential(size=15), [size])
    exact = permutation_p(first, second, alternative=alternative)
    sampled = permutation_p(first, second, alternative=alternative, exact_limit=0)
    assert sampled == pytest.approx(exact, abs=0.02)
    assert sampled == permutation_p(first[::-1], second, alternative=alternative, exact_limit=0)


def test_long_lists_take_bounded_memory_and_never_give_zero():
    values = np.arange(2_000.0)
    tracemalloc.start()
    p = permutation_p(values[:1_000], values[1_000:], resamples=4_999)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert p == 1 / 5_000
    assert peak < 25e6  # All resamples at once would take 80 MB.


def test_permutation_guards():
    values = np.arange(3.0)
    assert isnan(permutation_p(values, np.array([])))
    assert isnan(permutation_p(values, np.array([nan])))
    with pytest.raises(ValueError, match="right-sided"):
        permutation_p(values, values, alternative="right-sided")
    with pytest.raises(ValueError, match="resamples"):
        permutation_p(values, values, resamples=0)


def test_an_effect_size_from_one_label_a_group_is_empty_with_a_note():
    model = random_model([*"abxyz"])
    models = Catalogue([PlannedModel("coarse", "real", "s", 1, 1, "key")], lambda key: model, {})
    lists = WordLists({"a": ["a"], "b": ["b"]}, {"c": ("a", "b")}, {"t": [*"xyz"], "u": [*"xy"]})
    wanted = {
        m: Measure(method=m, comparison="c", target=t) for m, t in (("sc_weat", "t"), ("ect", "u"))
    }
    table = score_measures(models, lists, wanted, 0)["measures"]
    assert table["value"].notna().tolist() == [True, False]
    assert table[["effect_size", "p"]].isna().all(axis=None)
    assert table["note"].notna().all()
