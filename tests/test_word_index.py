import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pressdrift.errors import UserError
from pressdrift.scores.association import mac
from pressdrift.training.cache import ModelCache
from pressdrift.training.models import load_model, save_model
from pressdrift.vectors import Vectors
from pressdrift.word_index import IndexedWords, index_of

WORDS = st.text("ab é人\0", max_size=3)
MODEL = Vectors([*"abc"], np.array([[1.0, 0], [3, 4], [0, 0]]), {"count": np.array([9, 5, 2])})


@given(st.lists(WORDS, min_size=1, unique=True), st.lists(WORDS))
def test_rows_are_those_of_a_list(words, asked):
    indexed = IndexedWords(index_of(words, {}), lambda: 1 / 0)
    assert indexed.rows(asked).tolist() == [words.index(w) if w in words else -1 for w in asked]
    assert len(indexed) == len(words)


def test_a_model_is_scored_by_its_index_alone_and_still_has_its_words(tmp_path):
    save_model(MODEL, tmp_path / "key", control=True)
    lazy = load_model(tmp_path / "key", lazily=True)
    assert [*lazy.index_to_key] == load_model(tmp_path / "key").index_to_key == [*"abc"]
    (tmp_path / "key/model.kv").unlink()
    lazy = load_model(tmp_path / "key", lazily=True)
    assert mac(lazy, [*"dcb"], ["a"]).to_dict() == {"b": pytest.approx(0.6)}
    assert lazy.expandos["count"].tolist() == [9, 5, 2]


def test_a_damaged_index_is_named_and_a_pruned_one_goes(tmp_path):
    cache, index = ModelCache(tmp_path), tmp_path / "key/index.npy"
    save_model(MODEL, index.parent, control=True)
    index.write_bytes(index.read_bytes()[:-5])
    assert not cache.has("key")
    with pytest.raises(UserError, match=r"index\.npy: this is damaged"):
        load_model(index.parent, lazily=True)
    for keys in (["key"], []):
        cache.record_use(["config"], keys)
    assert cache.prune() == 1
    assert not index.parent.exists()
