"""Other systems, as far as Linux can stand in for them."""

import subprocess
import sys
from pathlib import Path

from studies import jobs, snakemake

SPAWN = """
import multiprocessing, sys
multiprocessing.set_start_method("spawn")
if "--multiprocessing-fork" in sys.argv:
    with open("workers.txt", "a") as file:
        print("started", file=file)
"""


def test_tokens_and_figures_are_the_same_with_spawned_workers_as_on_a_mac(folder, monkeypatch):
    def made():
        patterns = ("store/tokens.u32", "work/figures/corpus/*.p*")
        return [p.read_bytes() for one in patterns for p in sorted(results.glob(one))]

    results, workers = folder / "results/herald", folder / "workers.txt"
    before = made()
    (folder / "sitecustomize.py").write_text(SPAWN)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    for rule, target in (("draw_corpus", "figures/corpus"), ("tokenise", "store.json")):
        options = ("--forcerun", rule, "--set-threads", f"{rule}=2")
        assert rule in jobs(snakemake(folder, f"results/herald/work/{target}", *options))
        assert "started" in workers.read_text()
        workers.unlink()
    assert len(before) > 1
    assert made() == before


def test_windows_is_told_of_wsl_in_one_line(tmp_path):
    code = "import sys; sys.modules['fcntl'] = None; from pressdrift.cli import main; main()"
    command = [sys.executable, "-c", code, "run", "--cores", "1"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    (line,) = run.stderr.splitlines()
    assert (run.returncode, "WSL" in line) == (1, True)


def test_a_users_script_does_not_pass_for_one_of_pythons_modules(folder):
    (folder / "random.py").write_text("raise SystemExit('this is a script of my own')")
    command = [Path(sys.executable).with_name("pressdrift"), "run", "--cores", "1", "audit"]
    run = subprocess.run([*command, "--forcerun", "audit"], cwd=folder, capture_output=True)
    assert run.returncode == 0, run.stderr
