"""The passes over the token store, against plain loops."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stores import make_store, random_model
from studies import words

from pressdrift.errors import UserError
from pressdrift.tokens import store as store_module
from pressdrift.tokens.scanning import look_up
from pressdrift.tokens.terms import Terms
from pressdrift.tokens.windows import Sides, count_nearby
from pressdrift.training.shared import SharedSpace
from pressdrift.training.sums import sums_by_run
from pressdrift.vectors import Vectors

WORDS = ["a", "b", "c", "long", *words("w", 20)]


def texts_and_store(folder, seed, number=8, **changes):
    """`a`, `b` and `c` are often near each other, and often far apart."""
    rng, odds = np.random.default_rng(seed), np.r_[[2] * 4, [1] * 20] / 28
    texts = [rng.choice(WORDS, rng.integers(1, 300), p=odds).tolist() for _ in range(number)]
    records = [{"date": 1950 + i, "text": " ".join(text)} for i, text in enumerate(texts)]
    return texts, make_store(folder, records, **changes)[0].with_reprints()


def spans(text, term):
    parts = term.split()
    return [(i, i + len(parts)) for i in range(len(text)) if text[i : i + len(parts)] == parts]


def space_of(store, dimensions):
    model = random_model(WORDS[:3] + WORDS[8:], dimensions=dimensions)
    return SharedSpace(store, Vectors(model.index_to_key, model.vectors, {}, np.eye(dimensions)))


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 40)), min_size=1, max_size=60))
def test_ranges_are_read_in_the_order_given_however_they_overlap(tmp_path_factory, wanted):
    np.arange(100, dtype="<u4").tofile(path := tmp_path_factory.mktemp("ids") / "tokens.u32")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(store_module, "CHUNK_TOKENS", 25)
        chunks = [*store_module.read_ranges(path, pd.DataFrame(wanted, None, ["offset", "length"]))]
    found = [part.tolist() for ids, bounds in chunks for part in np.split(ids, bounds[1:-1])]
    assert found == [[*range(start, start + length)] for start, length in wanted]


def test_a_range_past_the_end_and_an_unknown_id_are_refused(tmp_path):
    np.arange(10, dtype="<u4").tofile(path := tmp_path / "tokens.u32")
    with pytest.raises(UserError, match=r"tokens\.u32"):
        next(store_module.read_ranges(path, pd.DataFrame({"offset": [5], "length": [6]})))
    with pytest.raises(IndexError):
        look_up(np.zeros(3, np.int32), np.array([3], np.uint32))


@given(seed=st.integers(0, 20))
def test_pairs_of_words_and_phrases_stay_within_their_document(tmp_path_factory, seed):
    texts, store = texts_and_store(tmp_path_factory.mktemp("pairs"), seed)
    terms, labels = ["a", "waa", "c", "a b", "c c"], ["a", "b c", "c c"]
    expected = np.zeros((len(terms), len(labels)))
    for text in texts:
        for row, column in np.ndindex(expected.shape):
            expected[row, column] += sum(
                0 <= start - last < 10 or 0 <= first - end < 10
                for start, end in spans(text, terms[row])
                for first, last in spans(text, labels[column])
            )
    columns = {label: column for column, label in enumerate(labels)}
    nearby = count_nearby(
        store, [store.documents()], terms, {"": Sides(columns, *np.zeros((2, 3), int))}
    )
    assert np.array_equal(nearby.pairs[""].toarray()[:-1], expected)


@pytest.mark.parametrize("dimensions", [2, 24])
@given(seed=st.integers(0, 10))
def test_a_dropped_word_holds_no_place_among_contexts(tmp_path_factory, dimensions, seed):
    folder = tmp_path_factory.mktemp("sums")
    texts, store = texts_and_store(folder, seed, preprocess={"max_length": 3})
    space, terms = space_of(store, dimensions), ["a", "wab", "b c", "a long"]
    known, expected = space.base.key_to_index, np.zeros((len(terms), dimensions))
    for text in texts:
        for row, (start, end) in ((r, s) for r, t in enumerate(terms) for s in spans(text, t)):
            before, after = (
                [w for w in part if w != "long"] for part in (text[:start], text[end:])
            )
            if rows := [known[word] for word in before[-5:] + after[:5] if word in known]:
                expected[row] += space.base.vectors[rows].mean(axis=0)
    sums, _ = space.sums(store.documents(), Terms(store, terms))
    assert sums == pytest.approx(expected, abs=1e-4)


def test_kept_sums_are_the_bytes_of_new_ones_and_only_new_words_are_read(tmp_path, monkeypatch):
    store, path, read = texts_and_store(tmp_path, 0, 30)[1], tmp_path / "sums/one/herald", []
    space, runs = space_of(store, 24), [part for _, part in store.documents().groupby("year")][:5]

    def reads(space, runs, terms, path=path):
        """How many words are looked for in the text."""
        read.clear()
        kept = sums_by_run(space, runs, terms, path)
        number = max(read, default=0)
        assert all(map(np.array_equal, kept, sums_by_run(space, runs, terms), strict=True))
        return number

    sums = SharedSpace.sums
    monkeypatch.setattr(
        SharedSpace, "sums", lambda *given: read.append(len(given[2].is_phrase)) or sums(*given)
    )
    assert reads(space, runs, ["a", "b"]) == 2
    assert reads(space, runs, ["c", "b", "a b"]) == 2
    assert reads(space, runs, ["b", "c"]) == 0
    beside = tmp_path / "sums/another/herald"
    assert reads(space, runs, ["a", "c"], beside) == 1
    assert reads(space, runs, ["a", "b"]) == 0
    assert reads(space, runs[::-1], ["b", "c"]) == 2
    other = replace(space, base=replace(space.base, transform=2 * space.base.transform))
    assert reads(other, runs[::-1], ["b", "c"]) == 2
    path.write_bytes(path.read_bytes()[:-50])
    assert reads(other, runs[::-1], ["b", "c"]) == 2
