import csv
import re
import unicodedata
from pathlib import Path

import pytest
import rjieba
import stopwordsiso

RESOURCES = Path(__file__).parents[1] / "resources"
COMPARISONS = [
    ("woman", "man"),
    ("minorities", "majority"),
    ("young", "elderly"),
    ("poor", "rich"),
    ("thin", "fat"),
]
GROUPS = [f"{group}.txt" for pair in COMPARISONS for group in pair]
FILES = [*GROUPS, "pleasant.txt", "unpleasant.txt", "occupations.txt", "traits.csv"]

each_language = pytest.mark.parametrize("language", ["en", "nl", "zh"])


def lines(language, name):
    return (RESOURCES / language / name).read_text(encoding="utf-8").splitlines()


def notes(language, name):
    return " ".join(line[2:] for line in lines(language, name) if line.startswith("#"))


def body(language, name):
    return [line for line in lines(language, name) if not line.startswith("#")]


def valences(language):
    rows = csv.DictReader(body(language, "traits.csv"))
    return [(row["word"], float(row["valence"])) for row in rows]


def words(language, *names):
    return [
        word
        for name in names
        for word in (
            [word for word, _ in valences(language)]
            if name == "traits.csv"
            else body(language, name)
        )
    ]


@each_language
def test_every_file_opens_with_its_origin_and_licence(language):
    assert {path.name for path in (RESOURCES / language).iterdir()} == set(FILES)
    for name in FILES:
        assert lines(language, name)[0].startswith("# "), name
        assert re.search("Origin: .+ Licence: .+", notes(language, name)), name


@each_language
def test_notes_say_what_a_model_made(language):
    def marked(mark):
        return {name for name in FILES if mark in notes(language, name)}

    from_wevers = {"woman.txt", "man.txt"} if language == "nl" else set()
    assert marked("model-written") == set(FILES) - from_wevers
    assert marked("model-labelled") == ({"traits.csv"} if language == "zh" else set())


def test_the_vader_notice_ships_with_its_ratings():
    assert "licences/vader.txt" in notes("en", "traits.csv")
    assert "C.J. Hutto" in (RESOURCES / "licences" / "vader.txt").read_text()


@each_language
def test_entries_are_single_normalised_words(language):
    for word in words(language, *FILES):
        assert word.isalpha(), word
        assert word == unicodedata.normalize("NFKC", word).lower()


@each_language
def test_no_word_is_listed_twice_in_a_language(language):
    listed = words(language, *FILES)
    assert [word for word in set(listed) if listed.count(word) > 1] == []


@each_language
def test_paired_lists_are_equally_long(language):
    for pair in [*COMPARISONS, ("pleasant", "unpleasant")]:
        first, second = (len(words(language, f"{name}.txt")) for name in pair)
        assert min(first, second) >= 4, pair
        assert first == second or (language, pair) == ("zh", ("minorities", "majority"))


@each_language
def test_traits_lie_on_their_stated_scale(language):
    scale = re.search(r"Scale: -(\d) to \1, with 0 neutral", notes(language, "traits.csv"))
    values = [value for _, value in valences(language)]
    assert len(values) >= 300
    assert int(scale[1]) / 2 < max(map(abs, values)) <= int(scale[1])
    assert min(sum(v > 0 for v in values), sum(v < 0 for v in values)) >= 100


@pytest.mark.parametrize(
    ("language", "honest", "selfish"),
    [("en", "honest", "selfish"), ("nl", "eerlijk", "egoïstisch"), ("zh", "诚实", "自私")],
)
def test_positive_valence_is_pleasant(language, honest, selfish):
    valence = dict(valences(language))
    assert valence[honest] > 0 > valence[selfish]


def test_dutch_words_survive_the_dutch_preset():
    listed = set(words("nl", *FILES))
    assert [word for word in listed if not 3 <= len(word) <= 15] == []
    assert listed & stopwordsiso.stopwords("nl") == {"hij", "zij"}


def test_dutch_gender_labels_are_wevers_appendix_a():
    assert " ".join(words("nl", "woman.txt")) == "zij moeder oma dochter vrouw vrouwen dame"
    assert " ".join(words("nl", "man.txt")) == "hij vader opa zoon man mannen heer"


def test_the_segmenter_keeps_chinese_words_whole():
    assert [word for word in words("zh", *FILES) if rjieba.cut(word) != [word]] == []


def test_chinese_traits_include_those_in_the_paper(reference):
    table = (reference / "oracles" / "ma-tables-1-2.csv").read_text(encoding="utf-8")
    printed = {row["trait"] for row in csv.DictReader(table.splitlines())}
    assert printed
    assert printed <= set(words("zh", "traits.csv"))


@pytest.mark.parametrize("language", ["de", "fr", "es"])
def test_the_shorter_sets_are_marked_paired_and_can_be_trained(language):
    names = sorted(set(FILES) - {"minorities.txt", "majority.txt"})
    assert sorted(path.name for path in (RESOURCES / language).iterdir()) == names
    assert all("model-written" in notes(language, name) for name in names)
    assert "model-labelled" in notes(language, "traits.csv")
    listed = words(language, *names)
    assert len(set(listed)) == len(listed)
    assert all(
        word.isalpha() and word == unicodedata.normalize("NFKC", word).lower() for word in listed
    )
    for first, second in (pair for pair in COMPARISONS if "majority" not in pair):
        assert len(body(language, f"{first}.txt")) == len(body(language, f"{second}.txt")) >= 5
