import pytest
from stores import make_config, make_store

from pressdrift.analyses.audit.tables import audit_lexicons
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.periods import periods_of
from pressdrift.tokens.rules import SplitRules, WordFilter


def audit(folder, texts, lists, **changes):
    changes |= {"training": {"min_count": 2}}
    store, _ = make_store(folder, [{"date": y, "text": t} for y, t in texts.items()], **changes)
    config = make_config(**changes)
    rules, periods = SplitRules.of(config), periods_of(config.years, 120)
    return audit_lexicons(store, lists, {"": rules}, {"": WordFilter.of(config)}, periods, 2)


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
    rows = audit(tmp_path, texts, lists, language="zh")["audit"].set_index("word")
    assert rows["status"].to_dict() == {"妇女": "ok", "创造力": "swallowed", "妇女劳动": "split"}
    assert rows.loc["创造力", "note"] == "2 times inside 有创造力; list those that mean the same"
    assert rows.loc["妇女劳动", "note"] == "read as 妇女 + 劳动; add it to preprocess.keep"
    kept = audit(tmp_path / "kept", texts, lists, language="zh", preprocess={"keep": "妇女劳动"})
    assert kept["audit"].set_index("word").loc["妇女劳动", ["count", "status"]].tolist() == [
        1,
        "below min_count",
    ]
