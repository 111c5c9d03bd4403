import numpy as np
import pytest
from planting import misspelt
from stores import make_config, make_store
from studies import words

from pressdrift.analyses.audit.tables import audit_lexicons
from pressdrift.analyses.corpus.tables import describe_text
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.periods import periods_of
from pressdrift.tokens.rules import SplitRules, WordFilter


def audit(folder, texts, lists, vectors="auto", **changes):
    changes |= {"training": {"min_count": 2, "vectors": vectors}, "periods": {"min_tokens": 1}}
    store, _ = make_store(folder, [{"date": y, "text": t} for y, t in texts.items()], **changes)
    config = make_config(**changes)
    rules, filters = ({config.language: kind.of(config)} for kind in (SplitRules, WordFilter))
    text = describe_text(store, filters, periods_of(config.years, 120))
    return text | audit_lexicons(store, lists, text["names"], rules, filters, config.design)


def test_each_word_gets_its_count_and_fate(tmp_path):
    (tmp_path / "dictionary.txt").write_text("the\nnurse\nnurses\ncook\nmother\nox\n")
    preprocess = {
        "stopwords": True,
        "min_length": 3,
        "dictionary": str(tmp_path / "dictionary.txt"),
    }
    texts = {1950: "the the nurse nurse nurses cook ox ox tbe mother mother", 1960: "cook cook"}
    targets = {"t": ["nurs*", "cook", "the", "ox", "tbe", "mother"]}
    tables = audit(
        tmp_path, texts, WordLists({"g": ["mother"]}, {}, targets), preprocess=preprocess
    )
    rows = tables["audit"].query("lexicon == 'targets.t' and first_day == '1950-01-01'")
    assert rows[["word", "count", "status"]].to_numpy().tolist() == [
        ["nurse", 2, "ok"],
        ["nurses", 1, "below min_count"],
        ["cook", 1, "below min_count"],
        ["the", 2, "dropped by stopwords"],
        ["ox", 2, "dropped by min_length"],
        ["tbe", 1, "dropped by dictionary"],
        ["mother", 2, "ok"],
    ]
    warnings = tables["audit_warnings"].set_index("kind")
    assert warnings.loc["in two lists", "word"] == "mother"
    assert warnings.loc["too few labels", "first_day"] == "1960-01-01"
    assert tables["text_quality"]["known_share"].tolist() == pytest.approx([10 / 11, 1])


def test_the_audit_names_what_the_segmenter_splits_or_swallows(tmp_path):
    lists = WordLists({"g": ["妇女"]}, traits={"创造力": 1, "妇女劳动": 1})
    texts = {1950: "妇女很有创造力。妇女劳动。她很有创造力。"}
    rows = audit(tmp_path, texts, lists, "separate", language="zh")["audit"].set_index("word")
    assert rows["status"].to_dict() == {"妇女": "ok", "创造力": "swallowed", "妇女劳动": "split"}
    assert rows.loc["创造力", "note"] == "2 times inside 有创造力; list those that mean the same"
    assert rows.loc["妇女劳动", "note"] == (
        "read as 妇女 + 劳动, which separate models give no vector; add it to preprocess.keep"
    )
    kept = audit(tmp_path / "kept", texts, lists, language="zh", preprocess={"keep": "妇女劳动"})
    assert kept["audit"].set_index("word").loc["妇女劳动", ["count", "status"]].tolist() == [
        1,
        "below min_count",
    ]


@pytest.mark.parametrize(("vectors", "status"), [("shared", "ok"), ("separate", "split")])
def test_only_separate_models_need_a_phrase_kept(tmp_path, vectors, status):
    lists = WordLists({"g": ["head nurse"]})
    rows = audit(tmp_path, {1950: "A head nurse, the Head\nnurse"}, lists, vectors)["audit"]
    assert rows[["count", "status"]].to_numpy().tolist() == [[2, status]]


def test_the_audit_warns_of_words_that_are_not_what_they_seem(tmp_path):
    rng, filler = np.random.default_rng(0), ["the", *words("w", 25)]
    lines = ["by Mrs. C. Driver and", "a hun dred men", "the hundred", "the Congress met", "zy"]
    lines += ["our teacher spoke"] * 11
    lines += ["our teaeher spoke", "end. Cook it", "zij", "cock crows"]
    coupon = " ".join(["ten", "cents", *words("c", 25)])
    texts = {
        f"1950-01-{day:02}": " ".join(
            [
                *(f"{line} {' '.join(rng.choice(filler, 14))}" for line in rng.permutation(lines)),
                coupon,
            ]
        )
        for day in range(1, 11)
    }
    targets = {"t": ["driver", "hun", "congress", "teacher", "cents", "cook"]}
    lists = WordLists({"a": ["zij", "men"], "b": ["men"]}, {"c": ("a", "b")}, targets)
    warnings = audit(tmp_path, texts, lists)["audit_warnings"].dropna(subset="word")
    assert {
        (kind, word): note for kind, word, note in warnings[["kind", "word", "note"]].to_numpy()
    } == {
        ("in two lists", "men"): "also in groups.b",
        (
            "in both groups",
            "men",
        ): "also in groups.b, which it is compared with; take it out of one or both",
        ("often a name", "driver"): "10 of 10 uses in 1950–1959, as in “C. Driver”",
        ("mostly a fragment", "hun"): "10 of 10 uses seem to be part of hundred",
        ("mostly in reprints", "cents"): "9 of 10 uses in 1950–1959",
        ("has variants", "teacher"): "teaeher (10) beside its 110; see preprocess.variants",
        ("has variants", "zij"): "zy (10) beside its 10; see preprocess.variants",
    }


def test_a_name_has_an_example_and_no_sentence_runs_on_into_the_next_document(tmp_path):
    common = " ".join(words("w", 30) * 9)
    texts = {f"1950-01-0{day}": f"Cook spoke, {day * 'a'} met Mrs." for day in range(1, 7)}
    texts["1950-02-01"] = f"{common} " + "I saw Mr. Driver go. " * 4
    names = audit(tmp_path, texts, WordLists({"g": ["cook"]}))["names"].set_index("word")
    assert "cook" not in names.index
    assert names.loc["driver", ["names", "uses", "example"]].tolist() == [4, 4, "Mr. Driver"]


def test_the_quality_of_ocr_needs_no_dictionary(tmp_path):
    rng, pool = np.random.default_rng(0), words("longword", 250)
    errors = {1950: 0, 1960: 0.05, 1970: 0.2}
    texts = {year: " ".join(misspelt(rng.choice(pool, 5000), e, rng)) for year, e in errors.items()}
    quality = audit(tmp_path, texts, WordLists({"g": ["a"]}))["text_quality"]
    assert (1 - quality["common_share"]).tolist() == pytest.approx([*errors.values()], abs=0.03)
