import math
import pickle
from pathlib import Path

import pytest
from pydantic import ValidationError
from samples import lexicon, workbook, write

from pressdrift.config.analysis import OutsideTable
from pressdrift.errors import UserError
from pressdrift.lexicons import (
    expand,
    lexicon_files,
    load_series,
    load_targets,
    load_traits,
    load_words,
    read_word_list,
)
from pressdrift.parsing.spelling import normalise

WORDS = ["null", "nan", "none", "no", "on", "word", "naïve"]
VALENCES = {"good": 7.5, "null": -1.25, "term": 3.0}


def words(path, **options):
    return load_words(lexicon({"path": str(path), **options}), normalise)


def traits(path, **options):
    return load_traits(lexicon({"path": str(path), **options}), normalise)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.txt",
            "\ufeff# a, b\r\nNULL\r\n\r\n nan \r\nnone # why\r\nno\ron\nno\nword\nnai\u0308ve",
        ),
        ("a.txt.gz", "\n".join(f"{word}," for word in WORDS)),
        ("a.csv", "# origin\nWord\n" + "\n".join(WORDS)),
        ("a.tsv", "My list\n\nid\tterm\n" + "\n".join(f"1\t{word}" for word in WORDS)),
    ],
)
def test_words_stay_words(tmp_path, name, content):
    file = write(tmp_path / name, content)
    assert words(file) == load_words(lexicon(WORDS), normalise) == WORDS


def test_a_word_list_may_hold_punctuation(tmp_path):
    file = write(tmp_path / "stop.txt", "# origin\nThe\n,\n\n1,5\nthe\n")
    assert read_word_list(str(file), normalise) == ["the", ",", "1,5"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "word,valence\ngood,7.5\nnull,-1.25\nterm,3\n"),
        ("a.csv", "Traits, rated\n;\nWORD;Valence\nGood;7,5\n;\nnull;−1,25\nterm;3,0\n"),
        ("a.csv", 'word,valence\ngood,"7,5"\nnull,"-1,25"\nterm,3\nTotal,9.25\n'),
        ("a.csv", "good,7.5\nnull,-1.25\nterm,3\ngood,7.5\n"),
        ("a.csv", "good;7,5\nnull;-1,25\nterm;3,0\n"),
        ("a.txt", "good\t7.5\nnull\t-1.25\nterm\t3\n"),
        ("a.csv", "adjective,valence\ngood,7.5\nnull,-1.25\nterm,3\n"),
    ],
)
def test_traits_read_the_same_however_they_were_saved(tmp_path, name, content):
    assert traits(write(tmp_path / name, content)) == VALENCES


def test_a_workbook_is_read_on_the_sheets_with_words(tmp_path):
    sheets = {
        "one": [
            ["Norms"],
            [],
            [None, "Word", "Valence", "Val_mean"],
            [None, "good", "Positive", 7.5],
        ],
        "two": [["Val_mean", "Word"], [-1.25, "null"], [3, "term"]],
        "notes": [["label", "meaning"], ["Val_mean", "the mean"]],
    }
    file = workbook(tmp_path / "a.xlsx", sheets)
    assert traits(file) == VALENCES
    assert words(file, sheet="Two", filters="val_mean > 0") == ["term"]


def test_norms_give_a_trait_list_its_valence(tmp_path):
    norms = write(
        tmp_path / "xu.csv", "Word,Valence_Mean,Valence_SD\n善良,2.5,1\n桌子,0,1\n桌子,1,1\n"
    )
    listed = lexicon({"path": str(write(tmp_path / "a.txt", "善良\n自私\n")), "norms": str(norms)})
    assert load_traits(listed, normalise) == pytest.approx(
        {"善良": 2.5, "自私": math.nan}, nan_ok=True
    )
    assert lexicon_files(listed) == [tmp_path / "a.txt", norms]
    with pytest.raises(UserError, match="none of the traits"):
        load_traits(lexicon({"words": ["kind"], "norms": str(norms)}), normalise)


def test_repeated_words(tmp_path):
    file = write(tmp_path / "a.csv", "word,valence\nwild,2\nwild,6\nkind,8\n")
    assert traits(file, repeats="first") == {"wild": 2, "kind": 8}
    assert traits(file, repeats="mean") == {"wild": 4, "kind": 8}
    assert words(file, filters="valence > 5") == ["wild", "kind"]
    assert words(file, filters="valence > 5", repeats="first") == ["kind"]


def test_a_table_without_header_loses_no_row(tmp_path):
    file = write(tmp_path / "a.csv", "nurse\nsmith\nhouse wife\njudge\nterm\ncook\n")
    with pytest.raises(UserError, match="header: false"):
        words(file)
    assert words(file, header=False, single_words=True) == [
        "nurse",
        "smith",
        "judge",
        "term",
        "cook",
    ]


def test_words_and_files_join(tmp_path):
    names = write(tmp_path / "names.csv", ",male,female\n0,Jan,Anna\n1,Piet,\n")
    more = write(tmp_path / "more.txt", "zij\nmoeder")
    joined = lexicon(["zij", "vrouw*", {"path": str(names), "column": "female"}, str(more)])
    assert load_targets("w", joined, normalise) == {"w": ["zij", "vrouw*", "anna", "moeder"]}
    assert (
        lexicon([part.model_dump() for part in joined])
        == pickle.loads(pickle.dumps(joined))
        == joined
    )
    assert lexicon_files(lexicon(["she", "a.txt", "lists/b"])) == [Path("a.txt"), Path("lists/b")]


@pytest.mark.parametrize(
    "given", [None, [], {}, ["a", None], {"path": "a", "words": "b"}, {"pth": "a"}]
)
def test_a_bad_lexicon_gets_one_message(given):
    with pytest.raises(ValidationError) as raised:
        lexicon(given)
    assert raised.value.error_count() == 1


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.txt", "# nothing\n", {}, "no words"),
        ("a.txt", "she\nher, hers\n", {}, "line 2.*several items"),
        ("a.txt", "good 7.5\n", {}, "line 1.*several items"),
        ("a.txt", "妇女".encode("gbk"), {}, "`encoding`"),
        ("a.csv", "word,valence\ngood,7,5\n", {}, "line 2: 3 fields"),
        ("a.csv", "word,valence\ngood,high\n", {}, "line 2.*not a number"),
        ("a.csv", "word,valence\ngood,7\nGood,6\n", {}, "line 3.*`repeats`"),
        ("a.csv", "word,score\ngood,7\n", {}, "set `valence` to one of score"),
        ("a.csv", "word,score\ngood,7\n", {"column": "wort"}, "did you mean 'word'"),
        ("a.csv", "word,valence\ngood,7\n", {"filters": "valence > 8"}, "no row passes"),
        (
            "a.csv",
            "male,female\nJan,\n",
            {"categories": ["male", "female"]},
            "'female' has no words",
        ),
    ],
)
def test_bad_files_get_one_line(tmp_path, name, content, options, message):
    with pytest.raises(UserError, match=f"^[^\n]*{name}.*{message}[^\n]*$"):
        traits(write(tmp_path / name, content), **options)


def test_wildcards_match_prefixes():
    vocabulary = ["hap", "happ", "happy", "hard", "快乐", "快𠀀"]
    assert expand(["happy", "happ*", "absent", "zz*", "快*"], vocabulary) == [
        "happy", "happ", "absent", "快乐", "快𠀀",
    ]  # fmt: skip


def test_series(tmp_path):
    file = write(
        tmp_path / "a.csv", "# origin\nShare of women\nYear;share\n1960;0,35\n1955;n/a\n1950;0,31\n"
    )
    assert load_series(OutsideTable(path=str(file))) == [("", 1950, 0.31), ("", 1960, 0.35)]
    with pytest.raises(UserError, match="line 3: a second value"):
        load_series(OutsideTable(path=str(write(file, "year,value\n1950,1\n1950,2\n"))))


@pytest.mark.parametrize(
    ("name", "options", "count"),
    [
        ("nl-cornetto-emotions.csv", {"repeats": "first", "filters": "polarity >= 0.5"}, 476),
        ("nl-cornetto-emotions.csv", {"repeats": "first", "filters": "polarity <= -0.5"}, 636),
        ("nl-hisco-2018.csv.gz", {"column": "Standard", "single_words": True}, 15_370),
        ("nl-first-names.csv", {"column": ["male_names", "female_names"]}, 439),
        ("en-garg-female_pairs.txt", {}, 20),
        ("en-garg-male_pairs.txt", {}, 20),
        ("en-garg-occupations1950.txt", {}, 76),
        ("en-garg-adjectives_williamsbest.txt", {}, 230),
        ("en-garg-personalitytraits_original.txt", {}, 423),
        ("en-garg-census-gender.csv", {}, 124),
    ],
)
def test_real_lists(reference, name, options, count):
    assert len(words(reference / "lexicons" / name, **options)) == count


@pytest.mark.parametrize(
    ("name", "count"), [("zh-social-evaluation.xlsx", 1040), ("en-traits-valence.csv", 408)]
)
def test_real_traits(reference, name, count):
    found = traits(reference / "lexicons" / name)
    assert len(found) == count
    assert all(1 <= valence <= 9 for valence in found.values())
