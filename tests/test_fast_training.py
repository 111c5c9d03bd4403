from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pressdrift.config.text import Training
from pressdrift.training.fast import train

KINDS = [
    {"architecture": architecture, "loss": loss}
    for architecture in ("skipgram", "cbow")
    for loss in ("negative", "hierarchical")
]
each_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: "-".join(kind.values()))


def fit(ids, offsets, **settings):
    counts = np.sort(np.bincount(ids))[::-1]
    chunk = np.array(ids, np.int32), np.array(offsets)
    return train(Training(**{"dimensions": 10, "sample": 0} | settings), counts, lambda _: [chunk])


def two_topics(sentences, length):
    """Sentences that hold only even words, or only odd ones."""
    rng = np.random.default_rng(0)
    ids = 2 * rng.integers(10, size=(sentences, length)) + rng.integers(2, size=(sentences, 1))
    return ids.ravel(), np.arange(sentences + 1) * length


def nearest(vectors):
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return (units @ units.T - 2 * np.eye(len(units))).argmax(axis=1)


@each_kind
@pytest.mark.parametrize(
    "settings", [{}, {"dimensions": 300}, {"window": 100}, {"negatives": 20}], ids=str
)
def test_words_of_one_topic_come_together(kind, settings):
    vectors = fit(*two_topics(100, 150), **kind, **settings)
    assert (vectors.shape, vectors.dtype) == ((20, settings.get("dimensions", 10)), np.float32)
    assert (nearest(vectors) % 2 == np.arange(20) % 2).all()


@each_kind
def test_the_largest_learning_rate_stays_finite(kind):
    assert np.isfinite(
        fit(*two_topics(50, 150), **kind, learning_rate=1, window=100, negatives=64)
    ).all()


@each_kind
@pytest.mark.parametrize("ids", [[0] * 50, [0, 1, 0] * 50, [0, 1]], ids=len)
def test_one_or_two_words_train(kind, ids):
    vectors = fit(ids, [0, 0, len(ids), len(ids)], **kind, dimensions=1)
    assert vectors.shape == (max(ids) + 1, 1)
    assert np.isfinite(vectors).all()
    assert vectors.all()


def test_the_end_of_a_very_long_sentence_is_trained():
    ids = [0, 1] * 500_000 + [2]
    alone = fit(ids, [0, len(ids) - 1, len(ids)], epochs=1)
    assert not np.array_equal(fit(ids, [0, len(ids)], epochs=1)[2], alone[2])


@given(st.sampled_from(KINDS), st.lists(st.integers(0, 300), max_size=5))
def test_chunks_do_not_matter_and_are_reported_and_left_alone(kind, cuts):
    ids, offsets = two_topics(300, 10)
    ids = ids.astype(np.int32)
    edges = [0, *sorted(cuts), 300]
    chunks = [(ids, offsets[a : b + 1]) for a, b in pairwise(edges)]
    epochs, reported = [], []
    settings = {"dimensions": 10, "sample": 0.02, "epochs": 2, **kind}
    counts = np.sort(np.bincount(ids))[::-1]
    vectors = train(
        Training(**settings), counts, lambda e: epochs.append(e) or chunks, reported.append
    )
    np.testing.assert_array_equal(vectors, fit(*two_topics(300, 10), **settings))
    np.testing.assert_array_equal(ids, two_topics(300, 10)[0])
    assert epochs == [0, 1]
    assert reported == (10 * np.diff(edges)).tolist() * 2


def test_the_seed_matters():
    assert (fit(*two_topics(50, 9), seed=0) != fit(*two_topics(50, 9), seed=2**32 - 1)).all()


@pytest.mark.parametrize(
    ("counts", "ids", "offsets", "message"),
    [
        ([], [], [0], "at least one word"),
        ([1, 2], [0], [0, 1], "descending"),
        ([2, 0], [0], [0, 1], "positive"),
        ([2, 1], [0, 2], [0, 2], "outside the vocabulary"),
        ([2, 1], [0, -1], [0, 2], "outside the vocabulary"),
        ([2, 1], [0, 1], [0, 3], "offsets"),
        ([2, 1], [0, 1], [-1, 2], "offsets"),
        ([2, 1], [0, 1], [0, 2, 1], "offsets"),
        ([2, 1], [0, 1], [], "offsets"),
    ],
)
def test_input_that_would_reach_outside_an_array_is_refused(counts, ids, offsets, message):
    chunk = np.array(ids, np.int32), np.array(offsets, np.int64)
    with pytest.raises(ValueError, match=message):
        train(Training(dimensions=10), np.array(counts, np.int64), lambda _: [chunk])
