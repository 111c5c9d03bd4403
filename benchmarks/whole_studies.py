"""Time whole studies, and the questions after them, through the command and the notebook.

    PRESSDRIFT_REFERENCE=folder python benchmarks/whole_studies.py [PART...]

Times are wall-clock on all cores, with compiled code already in the machine's cache, except for
the first demo. `papers` needs 11 GB of disk, and `1000M` 32 GB.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple
from unittest.mock import patch

import corpora
import numpy as np
import pandas as pd
import plain
import psutil
import yaml
from common import ROOT, print_table, reference

Row = list[str]
PAIRS = [
    ("woman", "man"),
    ("minorities", "majority"),
    ("young", "elderly"),
    ("poor", "rich"),
    ("thin", "fat"),
]


class Used(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of all its processes together, without files that they map."""
    printed: str

    def row(self, work: str, note: str = "") -> Row:
        return [
            work,
            f"{self.seconds:.0f} s",
            f"{self.cpu_seconds:.0f} s",
            f"{self.megabytes:.0f}",
            note,
        ]


def own_bytes(process: psutil.Process) -> int:
    """Memory that jobs share counts once. Only Linux tells this."""
    summary = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
    return 1024 * sum(map(int, re.findall(r"Pss_Anon: +(\d+)", summary)))


def timed(folder: Path, *command: object) -> Used:
    started, before, peak = time.perf_counter(), psutil.cpu_times(), 0
    with tempfile.TemporaryFile("w+") as printed:
        run = subprocess.Popen(
            [sys.executable, *map(str, command)], cwd=folder, stdout=printed, stderr=printed
        )
        while run.poll() is None:
            with suppress(psutil.Error, OSError):
                top = psutil.Process(run.pid)
                peak = max(peak, sum(map(own_bytes, (top, *top.children(recursive=True)))))
            # Reading that takes time from the run, so it is done once a second.
            with suppress(subprocess.TimeoutExpired):
                run.wait(1)
        printed.seek(0)
        if run.returncode:
            sys.exit(printed.read())
        cpu = sum(psutil.cpu_times()[:3]) - sum(before[:3])
        return Used(time.perf_counter() - started, cpu, peak / 1e6, printed.read())


def pipeline(folder: Path, *arguments: str) -> Used:
    return timed(folder, "-m", "pressdrift", "run", "--cores", plain.CORES, *arguments)


def with_word(folder: Path, name: str, word: str) -> Used:
    with (folder / name).open("a") as file:
        file.write(word + "\n")
    return pipeline(folder)


def ask(folder: Path) -> Iterator[Row]:
    script = """if True:
        import glob, time
        from pressdrift.study import Study
        study = Study(*glob.glob("results/*"))
        for words in ("school teacher pupils study", "church faith prayer", "money wages debt"):
            started = time.perf_counter()
            study.ask("trend", words.split(), next(iter(study.lists.comparisons)))
            print(time.perf_counter() - started)
    """
    first, *later = map(float, timed(folder, "-c", script).printed.split())
    yield [
        "A new list in a notebook",
        f"{np.mean(later):.1f} s",
        "",
        "",
        f"The first takes {first:.0f} s",
    ]


def configure(folder: Path, years: range, pairs: int = 1, **changes: object) -> None:
    shutil.copytree(ROOT / "resources/en", folder / "lists", dirs_exist_ok=True)
    for name in ("config", "data"):
        (folder / name).mkdir(exist_ok=True)
    config = {
        "name": "study",
        "language": "en",
        "preset": "peoples-daily",
        "corpus": [{"path": "data"}],
        "years": [years[0], years[-1]],
        "groups": {group: f"lists/{group}.txt" for pair in PAIRS[:pairs] for group in pair},
        "comparisons": {pair[0]: list(pair) for pair in PAIRS[:pairs]},
        "training": {"vectors": "separate"},
        "targets": {name: f"lists/{name}.txt" for name in plain.TARGETS},
        "traits": "lists/traits.csv",
        "attributes": {name: f"lists/{name}.txt" for name in ("pleasant", "unpleasant")},
        "events": {"first": {"year": years[len(years) // 2]}, "second": {"year": years[-5]}},
    }
    (folder / "config/config.yaml").write_text(yaml.safe_dump(config | changes))


def demo(folder: Path) -> Iterator[Row]:
    timed(folder, "-m", "pressdrift", "init", ".")
    with patch.dict(os.environ, PRESSDRIFT_CACHE=str(folder / "cache")):
        yield pipeline(folder).row("The demo, after installation", "It compiles its code")
        shutil.rmtree(folder / "results")
        yield pipeline(folder).row("The demo again")


def newspaper(folder: Path) -> Iterator[Row]:
    """The walk-through's study, beside one training of its text by gensim."""
    timed(folder, "-m", "pressdrift", "init", ".", "--example", "womans-exponent")
    (folder / "data").mkdir()
    shutil.copy(reference("corpora", "womans-exponent.tar.xz"), folder / "data")
    pages = (
        " ".join(plain.LETTERS.findall(t.lower())) for t in corpora.real_texts("womans-exponent")
    )
    (folder / "lines.txt").write_text("\n".join(pages), "utf-8")
    settings = f"vector_size=300, window=3, min_count=11, sg=1, workers={plain.CORES}"
    theirs = timed(
        folder, "-c", f"import gensim; gensim.models.Word2Vec(corpus_file='lines.txt', {settings})"
    )
    yield theirs.row("gensim trains on the Exponent once")
    for work, ours in (
        ("Its raw text to a report, with every control", pipeline(folder)),
        ("A label edited", with_word(folder, "resources/en/woman.txt", "matron")),
    ):
        yield ours.row(work, f"{ours.seconds / theirs.seconds:.2f} of that training")
    yield from ask(folder)


def labels(folder: Path) -> Iterator[Row]:
    """Two groups of a thousand labels, and then of two thousand, in 10M tokens."""
    years = range(1950, 1990)
    configure(folder, years, training={"dimensions": 100, "epochs": 1, "min_count": 5})
    corpora.grow_english(folder / "data", 10_000_000, years)
    pipeline(folder, "models")
    words = pd.read_parquet(folder / "results/study/work/vocabulary.parquet").nlargest(
        6000, "count"
    )
    for size in (1000, 2000):
        for side, group in enumerate(PAIRS[0]):
            (folder / f"lists/{group}.txt").write_text(
                "\n".join(words["word"][2000 + side :: 2][:size])
            )
        used, jobs = pipeline(folder), folder.glob("results/study/benchmarks/*.tsv")
        peak, job = max((pd.read_csv(path, sep="\t")["max_rss"][0], path.stem) for path in jobs)
        yield used.row(f"Groups of {size:,} labels", f"The largest job, {job}, has {peak:.0f} MB")


def large(folder: Path, tokens: int) -> Iterator[Row]:
    years, size = range(1950, 1990), f"{tokens // 10**6:,}M tokens"
    configure(folder, years, training={"vectors": "shared"})
    corpora.grow_english(folder / "data", tokens, years)
    yield pipeline(folder).row(f"{size}, raw text to report, shared vectors")
    yield with_word(folder, "lists/woman.txt", "matron").row("A label edited")
    yield from ask(folder)


def race(folder: Path, tokens: int) -> Iterator[Row]:
    years = range(1950, 1990)
    configure(folder, years, controls={"shuffles": 0, "halves": False})
    corpora.grow_english(corpus := folder / "data/text.jsonl", tokens, years)
    (folder / "plain").mkdir()
    theirs = timed(folder, ROOT / "benchmarks/plain.py", corpus, folder / "plain")
    yield theirs.row("The plain script, separate models, no controls")
    for name in ("controls off", "default controls"):
        ours = pipeline(folder)
        yield ours.row(f"pressdrift, {name}", f"{theirs.seconds / ours.seconds:.1f} times as fast")
        shutil.rmtree(folder / "results")
        configure(folder, years)


def papers(folder: Path) -> Iterator[Row]:
    """The People's Daily study's 77 models and 175 controls, of 50,000 words by 300 dimensions."""
    years, training = range(1950, 2020), {"min_count": 1, "epochs": 1, "window": 1, "negatives": 1}
    training["vectors"] = "separate"
    targets = {"occupations": "lists/occupations.txt"}
    configure(
        folder, years, len(PAIRS), training=training, targets=targets, scoring={"mac_threshold": -1}
    )
    listed = {word for path in (folder / "lists").iterdir() for word in plain.word_list(path.name)}
    filler = ("q" + "".join(letters) for letters in product(ascii_lowercase, repeat=4))
    corpora.uniform_years(
        folder / "data", [*sorted(listed), *islice(filler, 50_000 - len(listed))], years
    )
    pipeline(folder)
    for name, line, work in (
        ("traits.csv", "qaaaa,1", "At the papers' size: a trait edited"),
        ("occupations.txt", "qaaab", "A target word edited"),
        ("woman.txt", "qaaac", "A label edited"),
    ):
        yield with_word(folder, f"lists/{name}", line).row(work)
    size = (folder / "results/study/report.html").stat().st_size
    yield pipeline(folder).row("Nothing to do", f"The report has {size / 1e6:.1f} MB")


def main(arguments: list[str] | None = None) -> None:
    parts = {
        "demo": demo,
        "newspaper": newspaper,
        "labels": labels,
        "100M": partial(large, tokens=100_000_000),
        "1000M": partial(large, tokens=1_000_000_000),
        "papers": papers,
        "race-10M": partial(race, tokens=10_000_000),
        "race-50M": partial(race, tokens=50_000_000),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*parts], help=", ".join(parts))
    parser.add_argument("--keep", type=Path, help="a folder to work in, which is not deleted")
    options = parser.parse_args(arguments)

    def rows() -> Iterator[Row]:
        for name in options.parts:
            with tempfile.TemporaryDirectory() as scratch:
                (folder := (options.keep or Path(scratch)).resolve() / name).mkdir(parents=True)
                yield from parts[name](folder)

    print_table(["Work", "Time", "CPU time", "Peak MB", ""], rows())


if __name__ == "__main__":
    main()
