import numpy as np
import pytest
from gensim.models import Word2Vec
from hypothesis import given
from hypothesis import strategies as st

from pressdrift.training.fast.examples import MOST_TARGETS
from pressdrift.training.fast.tables import huffman_paths, keep_thresholds, noise_table


def vocabularies(largest):
    count = st.integers(1, 4) | st.integers(1, largest)
    return st.lists(count, min_size=2, max_size=60).map(lambda c: np.array(sorted(c)[::-1]))


def gensim_vocabulary(counts, **settings):
    model = Word2Vec(vector_size=1, min_count=1, sorted_vocab=0, **settings)
    model.build_vocab_from_freq({str(row): int(count) for row, count in enumerate(counts)})
    return model.wv


@given(vocabularies(2**40), st.sampled_from([0, 1e-5, 1e-3, 0.5]))
def test_words_are_thinned_as_in_gensim(counts, sample):
    expected = gensim_vocabulary(counts, sample=sample).expandos["sample_int"]
    np.testing.assert_allclose(keep_thresholds(counts, sample), expected, rtol=0, atol=1)


@given(vocabularies(2**50) | st.integers(1, 200).map(lambda size: np.full(size, 7)))
def test_noise_follows_the_counts_to_the_power_three_quarters(counts):
    table = noise_table(counts)
    own, aliases = ((table & 0xFFFFFFFF) + 1) / 2**32, (table >> 32).astype(int)
    odds = (own + np.bincount(aliases, 1 - own, len(counts))) / len(counts)
    np.testing.assert_allclose(odds, counts**0.75 / (counts**0.75).sum(), rtol=0, atol=1e-9)


@given(vocabularies(2**40))
def test_the_tree_is_gensims_with_the_same_ties(counts):
    words = gensim_vocabulary(counts, hs=1, negative=0)
    for row, (length, *path) in enumerate(huffman_paths(counts).tolist()):
        nodes, codes = words.get_vecattr(row, "point"), words.get_vecattr(row, "code")
        assert path[:length][::-1] == (2 * nodes + 1 - codes).tolist()


@pytest.mark.parametrize("size", [17, 18, 75])
def test_a_lopsided_tree_fits(size):
    counts = [1, 2]
    while len(counts) < size:
        counts.append(counts[-1] + counts[-2])
    paths = huffman_paths(np.array(counts[::-1]))
    assert size - 1 == paths[:, 0].max() < paths.shape[1] <= MOST_TARGETS + 1
