import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors, Word2Vec
from samples import pack, write

from pressdrift.config.vectors import VectorsEntry
from pressdrift.errors import UserError
from pressdrift.inputs.vector_files import list_vectors, load_vectors

WORDS = ["vrouw", "null", "妇女"]
VECTORS = np.random.default_rng(1).normal(size=(3, 8)).astype(np.float32)


def format_list(path, **options):
    return list_vectors(VectorsEntry(path=str(path), **options), "study")


def load(path, **options):
    (file,) = format_list(path, **options)
    return load_vectors(file).to_gensim()


@pytest.fixture
def model():
    model = KeyedVectors(8)
    model.add_vectors(WORDS, VECTORS)
    for word, count in zip(WORDS, [90, 40, 7], strict=True):
        model.set_vecattr(word, "count", count)
    return model


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("1950.txt", {}),
        ("1950.vec.gz", {"write_header": False}),
        ("1950.w2v", {"binary": True}),
        ("1950.bin.gz", {"binary": True}),
    ],
)
def test_word2vec_has_no_invented_counts(tmp_path, model, name, options):
    model.save_word2vec_format(str(tmp_path / name), **options)
    loaded = load(tmp_path)
    assert loaded.index_to_key == WORDS
    np.testing.assert_array_equal(loaded.vectors, VECTORS)
    assert "count" not in loaded.expandos
    assert loaded.similarity("vrouw", "null") == pytest.approx(model.similarity("vrouw", "null"))


def test_a_vocabulary_file_gives_true_counts(tmp_path, model):
    model.save_word2vec_format(str(tmp_path / "1950.txt"), fvocab=str(tmp_path / "1950.vocab"))
    assert load(tmp_path).get_vecattr("null", "count") == 40


def test_gensim_files_load_only_when_named(tmp_path, model):
    model.save(str(tmp_path / "1950.kv"), sep_limit=5)
    with pytest.raises(UserError, match="format: gensim"):
        format_list(tmp_path)
    assert [file.name for file in format_list(tmp_path / "*.kv")[0].files] == [
        "1950.kv",
        "1950.kv.vectors.npy",
    ]
    assert load(tmp_path, format="gensim").get_vecattr("vrouw", "count") == 90


def test_a_full_gensim_model_keeps_its_counts(tmp_path):
    Word2Vec([["a", "b", "a", "a"]], min_count=1, vector_size=4).save(str(tmp_path / "1950.model"))
    assert load(tmp_path / "1950.model").get_vecattr("a", "count") == 3


def test_counts_that_gensim_once_invented_are_unknown(tmp_path, model):
    model.save_word2vec_format(str(tmp_path / "a.txt"))
    KeyedVectors.load_word2vec_format(str(tmp_path / "a.txt")).save(str(tmp_path / "1950.kv"))
    assert "count" not in load(tmp_path / "1950.kv").expandos


def test_histwords_drops_zero_rows_and_runs_no_code(tmp_path):
    np.save(tmp_path / "1950-w.npy", VECTORS.astype(np.float64) * [[1], [0], [1]])
    python_2 = b"(lp0\nS'vrouw'\np1\naVnull\np2\naS'\\xe5\\xa6\\x87'\np3\na."
    vocabulary = write(tmp_path / "1950-vocab.pkl", python_2)
    loaded = load(tmp_path)
    assert (loaded.index_to_key, loaded.expandos) == (["vrouw", "妇"], {})
    np.testing.assert_array_equal(loaded["妇"], VECTORS[2])
    for content, message in ([print], "asks to run builtins.print"), (["a"], "a row for each"):
        write(vocabulary, pickle.dumps(content))
        with pytest.raises(UserError, match=message):
            load(tmp_path)


def test_names_give_sources_and_periods(tmp_path):
    names = ["nrc/1950_1959.bin", "nrc/1960-69.bin", "vk/1950s_300d.bin", "README.md"]
    folder = pack(tmp_path / "models", dict.fromkeys(names, ""))
    found = [file[:3] for file in format_list(folder, path_pattern="{source}/*")]
    assert found == [("nrc", 1950, 1959), ("nrc", 1960, 1969), ("vk", 1950, None)]
    assert format_list(folder / "vk", source="V", years="1955")[0][:3] == ("V", 1955, 1955)
    with pytest.raises(UserError, match="both study from 1950"):
        format_list(folder)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.txt", "a 1 2", "set `years`"),
        ("1950.h5", "", "set `format`"),
        ("1950.txt", "", "no vectors"),
        ("1950.txt", "2 2\na 1 2\n", "announces 2 words"),
        ("1950.txt", "2 2\na 1 2\nb 1\n", "line 3"),
        ("1950.txt", "a 1 nan\n", "not finite"),
        ("1950.txt", "1 2\ncafé 1 2\n".encode("cp1252"), "`encoding`"),
        ("1950.bin", b"999999999 300\na \x00\x01", "far too small"),
        ("1950.bin", b"2 2\na " + VECTORS[0, :2].tobytes(), "cut short"),
        ("1950.w2v", pickle.dumps([]), "format: gensim"),
        ("1950.kv", "text", "gensim cannot open"),
    ],
)
def test_bad_vectors_get_one_line(tmp_path, name, content, message):
    with pytest.raises(UserError, match=f"^[^\n]*{name}.*{message}[^\n]*$"):
        load(write(tmp_path / name, content))


@pytest.mark.parametrize(
    "name", ["wefe/vectors.txt", "sweater/glove_math.txt", "sweater/googlenews.txt"]
)
def test_real_vectors_are_read_as_gensim_reads_them(reference, name):
    path = reference / "oracles" / name
    loaded, expected = load(path, years="2013"), KeyedVectors.load_word2vec_format(str(path))
    assert loaded.index_to_key == expected.index_to_key
    np.testing.assert_array_equal(loaded.vectors, expected.vectors)
