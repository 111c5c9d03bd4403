"""Exactly what is stale reruns. Each case starts from a copy of the finished study."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from hatchling.builders.wheel import WheelBuilder
from studies import LAST_YEAR, ROOT, edit_config, snakemake, tables, write_year

MODEL_JOBS = {"tokenise", "store", "plan", "train", "publish"}


@pytest.fixture
def folder(finished, tmp_path):
    """Copying also moves the study, and gives every input a new inode."""
    return shutil.copytree(finished[0], tmp_path / "moved elsewhere")


def jobs(printed):
    names = re.findall(r"^ *(?:local)?(?:rule|checkpoint) (\w+):", printed, re.M)
    return set(names) - {"stamp", "all"}


def trained(folder):
    return {
        p.parent.name: p.stat().st_mtime_ns for p in folder.glob("results/*/trained/*/model.kv")
    }


def append(path, text):
    path.write_text(path.read_text() + text)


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
        [sys.executable, "-m", "pressdrift", "run", "--cores", "1"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert str(tmp_path / "site/pressdrift/bundle") in printed
    assert "Nothing to be done" in printed


BIAS = "bias trends bias_controls sources measures"
TRAITS = "traits valence_controls correlations"
WEAT = "weat events event_controls"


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
    expected = {f"analyse_{name}" for name in [*analyses.split(), "audit", "findings"]}
    assert planned == expected | {"write_report"}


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


def test_a_new_event_and_a_figure_option_rerun_no_scores(folder):
    edit_config(folder, figures={"dpi": 70})
    assert {job.partition("_")[0] for job in jobs(snakemake(folder, "-n"))} == {"draw", "write"}
    edit_config(folder, figures={"dpi": 60}, events={"war": {"year": 1955}})
    analyses = {"analyse_events", "analyse_event_controls", "analyse_findings"}
    drawings = {"draw_correlations", "draw_weat", "draw_findings"}
    assert jobs(snakemake(folder, "-n")) == analyses | drawings | {"write_report"}


def test_results_of_a_dropped_or_overtaken_analysis_do_not_pass_for_current(folder):
    edit_config(folder, events={})
    snakemake(folder, "audit", "--forcerun", "analyse_audit")
    results = folder / "results/herald"
    for name in ("tables/events.csv", "tables/findings.csv", "report.html"):
        assert not (results / name).exists()
        assert (results / "outdated" / name).exists()
    assert (results / "tables/weat.csv").exists()


def test_a_training_option_retrains_and_going_back_does_not(folder):
    models, config = trained(folder), (folder / "config/config.yaml").read_text()
    published = folder / "results/herald/models/herald/1950-1953.kv"
    original = published.read_bytes()
    edit_config(folder, training={"dimensions": 8, "epochs": 1})
    assert jobs(snakemake(folder, "models")) == {"plan", "train", "publish", "models"}
    assert len(trained(folder)) == len(models) + 24
    assert published.read_bytes() != original
    (folder / "config/config.yaml").write_text(config)
    assert "train" not in jobs(snakemake(folder, "models", "prune"))
    assert trained(folder) == models
    assert published.read_bytes() == original


def test_a_new_or_removed_file_retrains_only_its_periods(folder):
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
