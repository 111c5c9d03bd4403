from pathlib import Path

import pytest
from studies import ROOT

from pressdrift.config.load import load_config
from pressdrift.config.reference import reference_page
from pressdrift.config.study import Config
from pressdrift.errors import UserError
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.tokens.rules import check_labels, kept_words

MINIMAL = """
name: herald
language: en
corpus: [{path: data}]
years: [1950, 1989]
groups: {woman: [she, her], man: [he, his]}
"""


@pytest.fixture
def load(tmp_path):
    def load(extra="", base=MINIMAL, encoding="utf-8"):
        (tmp_path / "config.yaml").write_text(base + extra, encoding)
        return load_config([tmp_path / "config.yaml"])

    return load


def test_defaults_are_those_of_the_design(load):
    config = load()
    assert (config.periods.coarse.years, config.periods.fine.years) == (10, 1)
    assert (config.training.engine, config.training.dimensions) == ("fast", 300)
    assert (config.controls.number_of_shuffles(retrained=False), config.controls.halves) == (
        9,
        True,
    )


def test_a_preset_fills_what_the_user_leaves_out(load):
    config = load("preset: dutch-newspapers\ntraining: {window: 10}\npreprocess: {keep: [os]}")
    training = config.training
    assert (training.architecture, training.loss, training.sample) == ("cbow", "hierarchical", 1e-5)
    assert (training.window, training.min_count, config.preprocess.max_length) == (10, 5, 15)
    assert kept_words(config) == ["hij", "zij", "os"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_keywords_stay_words(load, encoding):
    extra = "comparisons: {no: [woman, man]}\ntargets: {on: [null, nan, None, no, On, ~x, Café]}"
    config = load(extra, MINIMAL.replace("language: en", "language: no"), encoding)
    assert (config.language, list(config.comparisons)) == ("no", ["no"])
    assert WordLists.load(config).targets == {
        "on": ["null", "nan", "none", "no", "on", "~x", "café"]
    }


def test_null_turns_fine_periods_off_and_an_empty_section_is_not_given(load):
    config = load("periods: {fine: null}\nevents:\ntraining:\n  sample: 1e-5")
    assert (config.periods.fine, config.events, config.training.sample) == (None, {}, 1e-5)


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("traning: {}", "unknown key 'traning'; did you mean 'training'?"),
        (
            "training: {dimension: 3}",
            "training: unknown key 'dimension'; did you mean 'dimensions'",
        ),
        ("training: {window: 0}", "training.window: should be greater than or equal to 1"),
        ("training: {engine: quick}", "training.engine: should be 'fast' or 'gensim'"),
        ("preset: dutch", "preset: should be 'dutch-newspapers' or 'peoples-daily'"),
        ("comparisons: {g: [women, man]}", "no group 'women'; did you mean 'woman'?"),
        ("comparisons: {g: [man, man]}", "two different groups"),
        ("comparisons: {g: woman}", "comparisons.g: write a list of two"),
        ("targets: {jobs: [cook]}", "targets: add `comparisons`"),
        ("events: {war: {year: 1960}}", "events: they need `targets`, or `attributes`"),
        ("attributes: {pleasant: [a], unpleasant: [b]}\nevents: {w: {year: 1900}}", "1951 to 1989"),
        ("controls: {shuffles: 1}", "use 0, or 2 or more"),
        ("periods: 10", "periods: write `key: value` entries"),
        ("name: other", "line 7: the key 'name' is given twice"),
        ("targets: [a", "line 7"),
    ],
)
def test_a_mistake_gets_one_line_with_the_key_and_a_remedy(load, extra, message):
    with pytest.raises(UserError) as error:
        load(extra)
    assert message in str(error.value)
    assert "config.yaml" in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("name: herald", "name: ../elsewhere", "name: it names a folder"),
        ("language: en", "language: Dutch", "language: use a two-letter"),
        ("[1950, 1989]", "[1989, 1950]", "years: put the first year before"),
        ("years: [1950, 1989]", "", "years: this is required"),
        ("corpus: [{path: data}]", "", "corpus: give either"),
    ],
)
def test_required_keys_are_checked(load, old, new, message):
    with pytest.raises(UserError, match=message):
        load(base=MINIMAL.replace(old, new))


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ("stopwords: true", "stopwords"),
        ("min_length: 4", "min_length"),
        ("dictionary: d", "dictionary"),
    ],
)
def test_a_label_that_a_filter_drops_is_refused(load, tmp_path, monkeypatch, settings, key):
    monkeypatch.chdir(tmp_path)
    Path("d").write_text("her\nhe\nhis\n")
    config = load(f"preprocess: {{{settings}}}")
    with pytest.raises(UserError, match=rf"groups.woman: preprocess.{key} .*'she'.*keep"):
        check_labels(config, WordLists.load(config))
    kept = load(f"preprocess: {{{settings}, keep: [She, her, he, his]}}")
    check_labels(kept, WordLists.load(kept))


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/**/*.yaml")), ids=lambda path: path.stem)
def test_shipped_configs_are_valid_and_survive_the_manifest(path):
    config = load_config([path])
    again = Config.model_validate(config.model_dump(mode="json"))
    assert again.model_dump(exclude={"preprocess"}) == config.model_dump(exclude={"preprocess"})


def test_the_wevers_example_reads_the_published_lexicons(reference, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("resources").symlink_to(ROOT / "resources")
    Path("data").mkdir()
    for name in ("hisco-2018.csv.gz", "cornetto-emotions.csv", "first-names.csv"):
        Path("data", name).symlink_to(reference / "lexicons" / f"nl-{name}")
    Path("data/dutch-words.txt").write_text(
        (ROOT / "resources/nl/woman.txt").read_text() + (ROOT / "resources/nl/man.txt").read_text()
    )
    config = load_config([ROOT / "config/examples/dutch-newspapers.yaml"])
    categories = config.targets["liwc"][0].categories
    head = "".join(f"{number}\t{name}\n" for number, name in enumerate(categories, 1))
    terms = "".join(f"stam{'x' * number}*\t{number}\n" for number in range(1, len(categories) + 1))
    Path("data/LIWC2001-Dutch.dic").write_text(f"%\n{head}%\n{terms}")
    lists = WordLists.load(config)
    check_labels(config, lists)
    assert len(lists.targets) == 25
    assert len(lists.targets["job_titles"]) == 15370
    assert {"zij", "renée"} <= set(lists.groups["woman"])


def test_the_config_reference_is_current():
    assert (ROOT / "docs/config.md").read_text("utf-8") == reference_page()
