"""A study in months of two English papers and a Spanish one, from the command to the notebook."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import yaml
from samples import write
from stores import make_config
from studies import snakemake, words

from pressdrift.errors import UserError
from pressdrift.study import Study

# "son" is a man in English, and a stop word in Spanish.
LABELS = {
    "en": (["mother", "daughter"], ["father", "son"]),
    "es": (["madre", "hija"], ["padre", "hijo"]),
}
TOPICS = {language: [words(stem, 6) for stem in words(language, 30)] for language in LABELS}
PAPERS = {"Herald": "en", "Courier": "en", "El Tucsonense": "es"}


def articles(source, language, rng):
    """In the Herald and the Spanish paper, the first topic turns to women on 11 November 1918."""
    for day in np.arange("1918-01-01", "1920-01-01", 3, dtype="datetime64[D]").astype(str):
        for topic in [0, *rng.choice(range(1, 30), 11, replace=False)]:
            moves = topic == 0 and source != "Courier"
            share = (0.95 if day >= "1918-11-11" else 0.3) if moves else 0.2 if topic == 0 else 0.5
            labels = LABELS[language][int(rng.random() >= share)]
            text = [
                *rng.choice(labels, 2),
                *rng.choice(TOPICS[language][topic], 6),
                "son" * (language == "es"),
            ]
            yield {"date": day, "text": " ".join(rng.permutation(text))}
    yield {"date": "1918", "text": f"undated {source}"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("languages"), np.random.default_rng(0)
    for source, language in PAPERS.items():
        lines = map(json.dumps, articles(source, language, rng))
        write(folder / f"data/{source}.jsonl", "\n".join(lines))
    config = {
        "name": "arizona",
        "language": "en",
        "corpus": [
            {"path": f"data/{s}.jsonl", "source": s, "language": code} for s, code in PAPERS.items()
        ],
        "years": [1918, 1919],
        "periods": {
            "coarse": {"months": 6},
            "fine": {"months": 2, "pooled": True},
            "min_tokens": 500,
        },
        "preprocess": {"stopwords": True, "keep": {"en": ["son"]}},
        "training": {"dimensions": 16, "min_count": 3, "sample": 0},
        "controls": {"shuffles": 2, "halves": False},
        "groups": {
            g: {code: LABELS[code][i] for code in LABELS} for i, g in enumerate(("woman", "man"))
        },
        "comparisons": {"gender": ["woman", "man"]},
        "targets": {"work": {code: TOPICS[code][0] for code in LABELS}, "english": ["enab*"]},
        "attributes": {"pleasant": TOPICS["en"][2], "unpleasant": TOPICS["en"][3]},
        "events": {"armistice": {"date": "1918-11-11", "window": {"months": 4}}},
        "sampling": {"draws": 100, "tune": 100, "chains": 2},
        "figures": {"dpi": 50},
    }
    write(folder / "config/config.yaml", yaml.safe_dump(config, sort_keys=False))
    printed = snakemake(folder)
    return Study(folder / "results/arizona"), printed


def test_findings_stand_side_by_side_and_no_row_joins_two_languages(run):
    findings = run[0].table("findings")
    steps = findings.query("analysis == 'step' and target == 'work'").set_index("source")["verdict"]
    assert steps.drop("all (en)").to_dict() == {
        "Courier": "within noise",
        "Herald": "holds",
        "El Tucsonense": "holds",
    }
    gaps = findings.query("analysis == 'gap' and target == 'work'")
    assert gaps[["source", "other", "toward", "change"]].to_numpy().tolist() == [
        ["Courier", "Herald", "man", "widened"]
    ]
    assert set(findings.query("target == 'english' and source == 'El Tucsonense'")["verdict"]) == {
        "not tested"
    }
    assert len(findings.query("analysis == 'event' and group.isna()")) == 1


def test_each_language_has_its_own_models_and_word_filters(run):
    study = run[0]
    for resolution in ("coarse", "fine"):
        for period, model in study.models(resolution):
            is_spanish = period["source"] == "El Tucsonense"
            assert ("madre" in model, "mother" in model, "son" in model) == (
                is_spanish,
                *[not is_spanish] * 2,
            )
    assert sum(model["variant"] == "base" for model in study.manifest["models"]) == 2
    audit = study.table("audit").query("lexicon == 'groups.man' and first_day == '1918-01-01'")
    assert set(audit["status"]) == {"ok"}
    assert "hijo" in " ".join(study.passages(TOPICS["es"][0][0], "man", number=9)["passage"])


def test_periods_in_months_have_their_days_and_leave_out_whole_years(run):
    study, printed = run
    rows = study.periods(source="Herald")[["start", "end", "first_day", "last_day"]]
    assert rows.iloc[1].tolist() == [1918, 1918, "1918-07-01", "1918-12-31"]
    assert (study.layout.root / "models/Herald/1918-07_1918-12.kv").exists()
    assert "mother" in study.model("Herald", "1918-11")
    assert "3 documents are dated only by year" in printed
    assert study.table("records")["year_only"].tolist() == [1, 1, 1]
    report = study.layout.report.read_text()
    assert "dated only by year" in report
    assert re.search(
        r"The “work” words moved toward “woman”.*11 November 1918.*El Tucsonense", report
    )
    assert "Warning" not in "".join(
        log.read_text() for log in study.layout.root.glob("logs/**/*.log")
    )


@pytest.mark.parametrize("question", ["trend", "level", "step", "turn", "gap"])
def test_a_question_in_a_notebook_gets_the_runs_answer(run, question):
    study = run[0]
    answer = study.ask(question, {code: [w.upper() for w in TOPICS[code][0]] for code in LABELS})
    expected = study.table("findings").query("analysis == @question and target == 'work'")
    assert answer.findings["source"].tolist() == expected["source"].tolist()
    for column in ("estimate", "p", "placebo_rank"):
        assert np.allclose(answer.findings[column], expected[column], rtol=1e-4, atol=1e-12)
    assert set(answer.evidence["measure"]) == {"vectors", "counts"}
    assert len(answer.details) >= 4


def test_an_answer_does_not_depend_on_the_questions_before_it(run):
    study, asked = run[0], {code: TOPICS[code][2] for code in LABELS}
    study.ask("trend", {code: [*TOPICS[code][1], LABELS[code][0][0]] for code in LABELS})
    later, first = (each.ask("trend", asked) for each in (study, Study(study.layout.root)))
    assert first.evidence["p"].notna().any()
    pd.testing.assert_frame_equal(later.evidence, first.evidence)
    pd.testing.assert_frame_equal(later.findings, first.findings)


def test_a_notebook_can_bring_its_own_event_and_is_told_its_mistakes(run):
    study = run[0]
    answer = study.ask("step", ["enaa*"], event={"date": "1919-06-01", "window": {"months": 2}})
    assert answer.verdict == "within noise"
    assert "Herald" in repr(answer)
    assert (
        "under 6 years"
        in study.ask("series", ["enaa*"], series={1918: 1, 1919: 2}).findings["note"][0]
    )
    for arguments, options, message in (
        (("stepp", ["a"]), {}, "did you mean 'step'"),
        (("step",), {}, "needs some words"),
        (("step", ["a"]), {"event": {"date": "1918"}}, "event.date: write a whole date"),
        (("valence_gap",), {}, "takes `traits`"),
    ):
        with pytest.raises(UserError, match=message):
            study.ask(*arguments, **options)


def test_a_words_drift_is_largest_when_it_moved(run):
    drift = run[0].drift(TOPICS["en"][0][0], "Herald")
    assert drift["from_first"].iloc[-1] > drift["from_first"].iloc[1]
    assert {*drift["neighbours"].iloc[0][:5]} == {*TOPICS["en"][0][1:]}


def test_labels_are_never_borrowed_from_another_language():
    corpus = [{"path": "a"}, {"path": "b", "language": "es"}]
    with pytest.raises(ValueError, match=r"groups\.a: there are no labels for 'es'"):
        make_config(corpus=corpus)
