import json

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import distance
from stores import random_model
from studies import words

from pressdrift.analyses.bias.scores import bias_blocks
from pressdrift.analyses.traits.tables import association_blocks
from pressdrift.analyses.weat.tables import weat_rows
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.scores.association import bias, label_weat, mac
from pressdrift.scores.lookup import neighbours
from pressdrift.tables import from_blocks

WORDS = words("w", 30)
A, B, TARGETS = WORDS[:4], WORDS[4:7], WORDS[7:]


def oracle(reference, folder, file):
    expected = json.loads((reference / "oracles" / folder / "expected.json").read_text())
    model = KeyedVectors.load_word2vec_format(reference / "oracles" / folder / file)
    return model, expected["lists"], expected["published"]


def test_bias_is_the_negative_of_wefes_relative_norm_distance(reference):
    model, lists, published = oracle(reference, "wefe", "vectors.txt")
    scores = -bias(model, lists["family"], lists["female"], lists["male"])
    assert scores.to_dict() == pytest.approx(published["rnd_unit_per_word"], abs=1e-6)


def test_weat_scores_sum_to_wefes_statistic(reference):
    model, lists, published = oracle(reference, "wefe", "vectors.txt")
    female, male = (
        label_weat(model, lists[g], lists["family"], lists["career"]) for g in ("female", "male")
    )
    assert female.sum() - male.sum() == pytest.approx(published["weat_sum"], abs=1e-6)


def test_mac_gives_sweaters_values(reference):
    model, lists, published = oracle(reference, "sweater", "googlenews.txt")
    scores = mac(model, lists["S1"], lists["A1"])
    assert scores.to_dict() == pytest.approx(published["googlenews_mac_per_word"], abs=1e-7)
    assert scores.mean() == pytest.approx(0.1375856, abs=1e-7)


@given(st.integers(0, 999), st.sampled_from(["euclidean", "cosine"]))
def test_bias_equals_scipys_distances_and_is_antisymmetric(seed, kind):
    model = random_model(WORDS, seed)
    unit = model.get_normed_vectors()
    centres = [unit[:4].mean(axis=0), unit[4:7].mean(axis=0)]
    to_a, to_b = distance.cdist(centres, unit[7:], kind)
    scores = bias(model, WORDS, A, B, kind)
    assert list(scores.index) == TARGETS
    assert np.allclose(scores, to_b - to_a, atol=1e-6)
    assert np.allclose(scores, -bias(model, WORDS, B, A, kind))


def test_missing_labels_are_named_and_the_others_used():
    model = random_model(WORDS)
    model.vectors[0] = 0
    lists = WordLists({"a": [*A, "gone"], "b": B[:1]}, {"c": ("a", "b")}, {"t": TARGETS})
    table = from_blocks(bias_blocks(model, lists, "euclidean"), ["bias", "note"])
    assert np.allclose(table["bias"], bias(model, TARGETS, A[1:], B[:1]))
    assert set(table["note"]) == {f"a lacks {A[0]}, gone"}


def test_a_group_with_no_label_gets_empty_values_and_the_reason():
    groups, attributes = {"a": A, "b": ["gone"]}, {"pleasant": B, "unpleasant": TARGETS}
    traits = dict.fromkeys(TARGETS, 1.0)
    lists = WordLists(groups, {"c": ("a", "b")}, {"t": TARGETS}, traits, attributes)
    model = random_model(WORDS)
    for table, column in (
        (from_blocks(bias_blocks(model, lists, "euclidean"), ["bias", "note"]), "bias"),
        (from_blocks(association_blocks(model, lists), ["diff_mac", "note"]), "diff_mac"),
        (pd.DataFrame(weat_rows(model, lists)).query("group == 'b'"), "weat"),
    ):
        assert len(table)
        assert table[column].isna().all()
        assert set(table["note"]) == {"no label of b is in the model"}


def test_wildcards_expand_and_a_words_own_rating_wins():
    lists = WordLists({"a": ["moe*"]}, traits={"kinder": 2.0, "kind*": 1.0})
    expanded = lists.expanded(
        lambda: pd.DataFrame({"word": ["kind", "kinder", "moeder", "moeders", "mooi"]})
    )
    assert expanded.groups == {"a": ["moeder", "moeders"]}
    assert expanded.traits == {"kind": 1.0, "kinder": 2.0}


def test_neighbours_are_gensims():
    model = random_model(WORDS)
    expected = [word for word, _ in model.most_similar(WORDS[3], topn=5)]
    assert neighbours(model, [WORDS[3], "gone"], 5) == {WORDS[3]: expected}
