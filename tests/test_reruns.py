"""Exactly what is stale reruns. Each case starts from a copy of the finished study."""

import os
import shutil
import subprocess
import sys

import pytest
from hatchling.builders.wheel import WheelBuilder
from studies import (
    BAD,
    GOOD,
    LAST_YEAR,
    ROOT,
    append,
    edit_config,
    jobs,
    snakemake,
    tables,
    trained,
    write_study,
    write_year,
)

from pressdrift.study import Study
from pressdrift.tokens.store import TokenStore

MODEL_JOBS = {"tokenise", "store", "plan", "train", "real_models", "catalogue"}


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: None,
        lambda folder: [os.utime(path) for path in folder.glob("[dlc]*/*")],
        lambda folder: shutil.rmtree(folder / ".snakemake"),
    ],
    ids=["moved", "touched", "no records"],
)
def test_nothing_reruns_when_no_content_changed(folder, change):
    change(folder)
    assert "Nothing to be done" in snakemake(folder)


def test_nothing_reruns_after_a_reinstall_of_the_same_version(folder, tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    printed = subprocess.check_output(
        [sys.executable, "-m", "pressdrift", "run", "--cores", "1", "--verbose"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert str(tmp_path / "site/pressdrift/bundle") in printed
    assert "Nothing to be done" in printed


BIAS = "bias trends bias_findings source_slopes measures changes series_correlations"
TRAITS = "traits valence_findings correlations stability_findings"
WEAT = "weat events weat_findings"


@pytest.mark.parametrize(
    ("lexicon", "line", "analyses"),
    [
        ("jobs.txt", "xaa\n", BIAS),
        ("traits.csv", "xaa,2\n", TRAITS),
        ("good.txt", "xaa\n", WEAT),
        ("man.txt", "xaa\n", f"{BIAS} {TRAITS} {WEAT}"),
    ],
)
def test_a_lexicon_edit_reruns_the_analyses_that_use_it(folder, lexicon, line, analyses):
    append(folder / "lexicons" / lexicon, line)
    planned = {job for job in jobs(snakemake(folder, "--dry-run")) if not job.startswith("draw")}
    assert planned == {*analyses.split(), "audit_lexicons", "findings", "write_report", "report"}


def test_a_lexicon_edit_refreshes_tables_and_figures_and_retrains_nothing(folder):
    figure = folder / "results/herald/figures/bias/gender/jobs/distances.png"
    before, models, picture = tables(folder), trained(folder), figure.read_bytes()
    shutil.rmtree(folder / ".snakemake")
    append(folder / "lexicons/jobs.txt", "xaa\n")
    assert not jobs(snakemake(folder)) & MODEL_JOBS
    after = tables(folder)
    assert b",xaa," in after["bias.csv"]
    assert after["trends.csv"] != before["trends.csv"]
    assert after["valence.csv"] == before["valence.csv"]
    assert figure.read_bytes() != picture
    assert trained(folder) == models


def test_tables_after_a_label_edit_are_those_of_a_fresh_run(folder):
    groups = {"woman": "lexicons/woman.txt", "man": "lexicons/man.txt", "good": GOOD, "bad": BAD}
    comparisons = {"gender": ["woman", "man"], "mood": ["good", "bad"]}
    edit_config(
        folder,
        groups=groups,
        comparisons=comparisons,
        measures={},
        targets={"t": "lexicons/jobs.txt"},
    )
    snakemake(folder, "tables")
    kept = {*folder.glob("results/*/work/kept/bias_findings/*")}
    append(folder / "lexicons/man.txt", "xaa\n")
    snakemake(folder, "tables")
    edited = tables(folder)
    assert len(kept & {*folder.glob("results/*/work/kept/bias_findings/*")}) == 1
    shutil.rmtree(folder / "results/herald/work")
    snakemake(folder, "tables")
    assert tables(folder) == edited


def test_a_new_event_and_a_figure_option_rerun_no_scores(folder):
    edit_config(folder, figures={"dpi": 70})
    assert {job.partition("_")[0] for job in jobs(snakemake(folder, "-n"))} == {
        "draw",
        "write",
        "report",
    }
    edit_config(folder, figures={"dpi": 60}, events={"war": {"year": 1955}})
    analyses = {"events", "weat_findings", "changes", "series_correlations", "findings"}
    drawings = {"draw_correlations", "draw_weat", "draw_findings", "draw_changes", "draw_outside"}
    assert jobs(snakemake(folder, "-n")) == analyses | drawings | {"write_report", "report"}


def test_results_of_a_dropped_analysis_go_and_a_mixture_is_named(folder):
    results = folder / "results/herald"
    edit_config(folder, events={}, measures={})
    assert "from different configs" in snakemake(folder, "tables")
    assert not (results / "tables/events.csv").exists()
    assert b"reform" not in tables(folder)["findings.csv"]
    with pytest.warns(UserWarning, match="from different configs"):
        Study(results)
    assert "from different configs" not in snakemake(folder)
    assert not (results / "figures/measures").exists()
    assert not (results / "latex/events.tex").exists()
    assert "reform" not in (results / "report.html").read_text()


def test_a_result_that_is_asked_for_by_its_path_is_brought_up_to_date(folder):
    edit_config(folder, events={"war": {"year": 1955}})
    snakemake(folder, "results/herald/tables/events.csv")
    assert b"war," in tables(folder)["events.csv"]


def test_a_copy_that_loses_file_times_is_analysed_again_and_not_trained(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy", copy_function=shutil.copy)
    assert jobs(snakemake(copy, "--dry-run")) >= {"bias", "draw_bias", "write_report"}
    assert not jobs(snakemake(copy, "models")) & {"tokenise", "train"}


def test_results_restored_from_an_earlier_config_do_not_pass_for_current(folder, tmp_path):
    shutil.copytree(folder / "results", tmp_path / "backup")
    append(folder / "lexicons/jobs.txt", "xaa\n")
    snakemake(folder, "audit")
    shutil.rmtree(folder / "results")
    shutil.copytree(tmp_path / "backup", folder / "results")
    snakemake(folder, "audit")
    assert b",xaa," in tables(folder)["audit.csv"]


def test_forcing_the_training_retrains_once(folder):
    models, before = trained(folder), tables(folder)
    snakemake(folder, "models", "--forcerun", "train")
    assert sum(time > models[key] for key, time in trained(folder).items()) == 25
    assert tables(folder) == before
    assert "Nothing to be done" in snakemake(folder, "models")


def test_an_unplugged_corpus_allows_a_lexicon_edit_and_is_named(folder):
    (folder / "data").rename(folder / "unplugged")
    shutil.rmtree(folder / "results/herald/work")
    append(folder / "lexicons/jobs.txt", "xaa\n")
    printed = snakemake(folder, "audit", "models")
    assert "data/*.jsonl is not there" in printed
    assert "not checked again" in printed
    assert not jobs(printed) & {"tokenise", "train"}
    assert b",xaa," in tables(folder)["audit.csv"]
    edit_config(folder, years=[1950, 1964])
    assert "error: data/*.jsonl: no file is there" in snakemake(folder, succeeds=False)


def test_a_moved_corpus_is_not_read_again_and_is_cited_where_it_is(folder):
    (folder / "drive").mkdir()
    (folder / "data").rename(folder / "drive/papers")
    edit_config(folder, corpus=[{"path": "drive/papers/*.jsonl", "fields": {"source": "source"}}])
    assert not jobs(snakemake(folder, "models")) & {"tokenise", "train"}
    assert b"drive/papers/1950.jsonl" in tables(folder)["records.csv"]


def test_a_folder_whose_name_is_a_date_is_read_again_when_renamed(tmp_path):
    write_study(tmp_path)
    for year in (1950, 1960):
        (tmp_path / str(year)).mkdir()
        (tmp_path / str(year) / "page.txt").write_text("she said")
        edit_config(tmp_path, corpus=[{"path": str(year)}])
        snakemake(tmp_path, "audit")
        assert TokenStore(tmp_path / "results/herald/store").documents()["year"].tolist() == [year]


def test_a_training_option_retrains_and_going_back_does_not(folder):
    models, config = trained(folder), (folder / "config/config.yaml").read_text()
    published = folder / "results/herald/models/herald/1950-1953.kv"
    original = published.read_bytes()
    edit_config(folder, training={"dimensions": 8, "epochs": 1})
    assert jobs(snakemake(folder, "models")) == {"plan", "train", "real_models", "models"}
    assert len(trained(folder)) == len(models) + 25
    assert published.read_bytes() != original
    (folder / "config/config.yaml").write_text(config)
    assert "train" not in jobs(snakemake(folder, "models", "prune"))
    assert trained(folder) == models
    assert published.read_bytes() == original


def test_a_new_or_removed_file_retrains_only_its_separate_models(folder):
    edit_config(folder, training={"vectors": "separate", "dimensions": 8, "epochs": 1})
    snakemake(folder, "models")
    models = trained(folder)
    write_year(folder, LAST_YEAR + 1)
    edit_config(folder, years=[1950, LAST_YEAR + 1])
    snakemake(folder, "models")
    assert len(trained(folder)) == len(models) + 3
    (folder / "data/1951.jsonl").unlink()
    snakemake(folder, "models")
    assert len(trained(folder)) == len(models) + 3 + 2
    assert trained(folder).items() >= models.items()
    assert not (folder / "results/herald/models/all/1951-1951.kv").exists()


def test_a_deleted_model_comes_back(folder):
    path = folder / "results/herald/models/herald/1950-1953.kv"
    original = path.read_bytes()
    path.unlink()
    for model in folder.glob("results/herald/trained/*/model.kv"):
        if model.read_bytes() == original:
            shutil.rmtree(model.parent)
    snakemake(folder, "models")
    assert path.read_bytes() == original


def test_tables_are_the_same_bytes_on_one_core_elsewhere_with_files_in_another_order(folder):
    before = tables(folder)
    shutil.rmtree(folder / "results")
    for path in folder.glob("data/*"):
        path.write_text("".join(path.read_text().splitlines(keepends=True)[::-1]))
    edit_config(folder, corpus=[{"path": "data/196*.jsonl"}, {"path": "data/195*.jsonl"}])
    snakemake(folder, "tables", cores=1)
    assert tables(folder) == before
