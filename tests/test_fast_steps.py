"""The vector kernels against word2vec's update, written out one prediction at a time."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from pressdrift.training.fast.examples import MOST_INPUTS, MOST_TARGETS, Batch
from pressdrift.training.fast.steps import SHIFT, SLOPE, learner

ROWS, RATE = 100, 0.1


def predict(hidden, outputs, targets):
    change = np.zeros_like(hidden)
    for row, label in (divmod(target, 2) for target in targets):
        score = hidden @ outputs[row]
        if abs(score) < 6:
            gradient = RATE * (label - expit(SLOPE * score + SHIFT))
            change += gradient * outputs[row]
            outputs[row] += gradient * hidden
    return change


def plain_step(cbow, vectors, outputs, inputs, targets):
    vectors, outputs = vectors.astype(float), outputs.astype(float)
    if cbow:
        np.add.at(vectors, inputs, predict(vectors[inputs].mean(axis=0), outputs, targets))
    else:
        for word in inputs:
            vectors[word] += predict(vectors[word], outputs, targets)
    return vectors, outputs


def fast_step(cbow, vectors, outputs, inputs, targets):
    vectors, outputs, batch = vectors.copy(), outputs.copy(), Batch.empty(10)
    batch.inputs[: len(inputs)], batch.input_starts[1] = inputs, len(inputs)
    batch.targets[: len(targets)], batch.target_starts[1] = targets, len(targets)
    batch.rates[0] = RATE
    learner(cbow, vectors.shape[1])(vectors, outputs, batch, 1)
    return vectors, outputs


def weights(rng, width, spread):
    """Two matrices whose scores have the given standard deviation."""
    return rng.normal(0, (spread**2 / width) ** 0.25, (2, ROWS, width)).astype(np.float32)


@pytest.mark.parametrize("width", [16, 304])
@pytest.mark.parametrize("cbow", [False, True])
@given(
    seed=st.integers(0, 1000),
    inputs=st.integers(1, MOST_INPUTS),
    targets=st.integers(1, MOST_TARGETS),
    spread=st.sampled_from([0.1, 2, 8]),
)
def test_a_step_equals_one_prediction_after_another(cbow, width, seed, inputs, targets, spread):
    rng = np.random.default_rng(seed)
    words = rng.integers(8, size=3 * inputs) if cbow else rng.permutation(ROWS)[:inputs]
    labelled = 2 * rng.permutation(ROWS)[:targets] + rng.integers(2, size=targets)
    example = (cbow, *weights(rng, width, spread), words, labelled)
    np.testing.assert_allclose(fast_step(*example), plain_step(*example), atol=2e-5)


@pytest.mark.parametrize("cbow", [False, True])
def test_a_repeated_word_or_target_loses_no_update(cbow):
    start = weights(np.random.default_rng(0), 16, 0.01)
    example = (cbow, *start, [3, 3, 4], [2 * 7 + 1, 2 * 9, 2 * 9])
    moved, expected = fast_step(*example) - start, plain_step(*example) - start
    for row in ((0, 3), (1, 9)):
        assert np.linalg.norm(moved[row] - expected[row]) < 0.15 * np.linalg.norm(expected[row])


def test_the_sigmoid_runs_through_the_middle_of_gensims_steps():
    scores = np.linspace(-5.99, 5.99, 100_001)
    stepped = expit((np.floor((scores + 6) * (1000 // 6 // 2)) / 1000 * 2 - 1) * 6)
    errors = expit(SLOPE * scores + SHIFT) - stepped
    assert abs(errors.mean()) < 1e-6
    assert abs(errors).max() < 0.0016
