from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pressdrift.config.text import Training
from pressdrift.training.fast import checked_chunk, make_plan
from pressdrift.training.fast.examples import MOST_INPUTS, Batch, batch_filler, subsample

COUNTS = np.array([50_000, 30_000, 15_000, 4_000, 1_000])
TEXT = np.random.default_rng(0).permutation(np.repeat(np.arange(5), COUNTS))


def prepare(ids, offsets, counts=COUNTS, **settings):
    plan = make_plan(Training(**settings), counts)
    return plan, subsample(plan, *checked_chunk((ids, np.array(offsets)), len(counts)), 0)


def examples(plan, tokens, *, cbow, hierarchical=False):
    """Each example's inputs, targets and rate."""
    batch, centre = Batch.empty(plan.window), 0
    while centre < len(tokens.words):
        count, centre = batch_filler(cbow, hierarchical)(plan, tokens, centre, batch)
        for e in range(count):
            inputs = batch.inputs[slice(*batch.input_starts[e : e + 2])]
            targets = batch.targets[slice(*batch.target_starts[e : e + 2])]
            yield inputs.tolist(), targets.tolist(), batch.rates[e]


@given(st.lists(st.integers(0, 250), max_size=6), st.integers(1, 100), st.booleans())
def test_contexts_are_whole_windows_inside_one_sentence(lengths, window, cbow):
    offsets = np.cumsum([0, *lengths])
    # Every token is a word of its own, so an id is also a place.
    counts = np.ones(offsets[-1] + 2, int)
    prepared = prepare(np.arange(offsets[-1]), offsets, counts, window=window, sample=0)
    contexts = {}
    for inputs, targets, _ in examples(*prepared, cbow=cbow):
        assert 1 <= len(inputs) <= (2 * window if cbow else MOST_INPUTS)
        contexts.setdefault(targets[0] // 2, []).extend(inputs)
    for start, end in pairwise(offsets):
        for centre in range(start, end) if end - start > 1 else ():
            context = contexts.pop(centre)
            reach = max(centre - context[0], context[-1] - centre)
            span = range(max(start, centre - reach), min(end, centre + reach + 1))
            assert reach <= window
            assert context == [place for place in span if place != centre]
    assert not contexts


def test_tokens_stay_as_often_as_planned_and_windows_shrink_evenly():
    plan, tokens = prepare(TEXT, [0, len(TEXT)], sample=0.02, window=4)
    np.testing.assert_allclose(np.bincount(tokens.words) / COUNTS, plan.keep / 2**32, atol=0.02)
    for word in (0, 3):
        reaches = tokens.after[:-4][tokens.words[:-4] == word]
        np.testing.assert_allclose(np.bincount(reaches) / len(reaches), [0, *[0.25] * 4], atol=0.02)


def test_noise_is_drawn_by_its_odds_and_is_never_the_word():
    prepared = prepare(np.full(4000, 1), [0, 4000], sample=0, negatives=20)
    targets = np.concatenate([targets for _, targets, _ in examples(*prepared, cbow=True)])
    assert targets[targets % 2 == 1].tolist() == [2 * 1 + 1] * 4000
    expected = COUNTS**0.75 / (COUNTS**0.75).sum() * [1, 0, 1, 1, 1]
    drawn = np.bincount(targets[targets % 2 == 0] // 2) / (4000 * 20)
    np.testing.assert_allclose(drawn, expected, atol=0.005)
    assert drawn[1] == 0


def test_hierarchical_targets_are_the_words_path():
    counts = 2 ** np.arange(40)[::-1]
    plan, tokens = prepare(np.arange(40), [0, 40], counts, sample=0, loss="hierarchical")
    found = [targets for _, targets, _ in examples(plan, tokens, cbow=True, hierarchical=True)]
    assert found == [path[:length] for length, *path in plan.table.tolist()]


@pytest.mark.parametrize("scale", [1, 2**33])
def test_the_rate_falls_linearly_and_stops_at_its_floor(scale):
    counts = np.array([300, 200]) * scale
    prepared = prepare(np.zeros(1500, int), [0, 1500], counts, sample=0, epochs=2)
    rates = [rate for *_, rate in examples(*prepared, cbow=True)]
    expected = np.interp(np.arange(1500), [0, 1000 * scale], [0.025, 0.0001])
    np.testing.assert_allclose(rates, expected, rtol=1e-6)
