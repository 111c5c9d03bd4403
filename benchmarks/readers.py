"""Time each corpus reader on generated text, and show that its memory does not grow with the input.

Each measurement runs in a fresh process, on one core.
"""

import argparse
import csv
import gzip
import io
import json
import random
import resource
import sys
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import IO

from backports import zstd

from pressdrift.config.corpus import CorpusEntry
from pressdrift.corpus import Tally, list_files, read_documents

WORDS_PER_ARTICLE = 300
Articles = Iterator[tuple[str, str]]


def articles(count: int) -> Articles:
    """Dated texts of random words, about 2 KB each."""
    rng = random.Random(1)
    vocabulary = ["".join(rng.choices("aeinrstodlé", k=rng.randint(2, 9))) for _ in range(20_000)]
    words = rng.choices(vocabulary, k=200_000)
    for number in range(count):
        start = rng.randrange(len(words) - WORDS_PER_ARTICLE)
        date = f"{1950 + number * 40 // count}-{number % 12 + 1:02}-{number % 28 + 1:02}"
        yield date, " ".join(words[start : start + WORDS_PER_ARTICLE])


def _create(path: Path) -> IO[str]:
    openers: dict[str, Callable[..., IO[str]]] = {
        ".gz": partial(gzip.open, compresslevel=1),
        ".zst": zstd.open,
    }
    return openers.get(path.suffix, open)(path, "wt", encoding="utf-8")


def _jsonl(path: Path, texts: Articles) -> None:
    with _create(path) as file:
        for date, text in texts:
            print(json.dumps({"date": date, "text": text}, ensure_ascii=False), file=file)


def _table(path: Path, texts: Articles, **dialect: object) -> None:
    with _create(path) as file:
        writer = csv.writer(file, **dialect)  # type: ignore[arg-type]
        writer.writerow(("date", "text"))
        writer.writerows(texts)


def _parquet(path: Path, texts: Articles) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema({"date": pa.string(), "text": pa.string()})
    with pq.ParquetWriter(path, schema) as writer:
        while batch := list(islice(texts, 20_000)):
            writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))


def _ngrams(path: Path, texts: Articles, counts: str) -> None:
    with _create(path) as file:
        for _, text in texts:
            words = text.split()
            for start in range(0, WORDS_PER_ARTICLE, 15):
                print(" ".join(words[start : start + 5]), counts, sep="\t", file=file)


def _files(path: Path, files: Iterator[tuple[str, str]]) -> None:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
            for name, text in files:
                packed.writestr(name, text)
    elif path.suffix == ".tgz":
        with tarfile.open(path, "w:gz", compresslevel=1) as archive:
            for name, text in files:
                member = tarfile.TarInfo(name)
                member.size = len(text.encode())
                archive.addfile(member, io.BytesIO(text.encode()))
    else:
        path.mkdir()
        for name, text in files:
            (path / name).write_text(text, "utf-8")


def _texts(path: Path, texts: Articles) -> None:
    _files(path, ((f"{date}-{n}.txt", text) for n, (date, text) in enumerate(texts)))


def _markdown(path: Path, texts: Articles) -> None:
    layout = "### title\n\n{}\n第1版()\n专栏：\n\n{}"
    _files(path, ((f"{row[0]}_{n}.md", layout.format(*row)) for n, row in enumerate(texts)))


def _alto(path: Path, texts: Articles) -> None:
    def pages() -> Iterator[tuple[str, str]]:
        word = '<String HPOS="1" VPOS="2" WIDTH="3" HEIGHT="4" WC="0.9" CONTENT="{}"/><SP/>'
        while page := list(islice(texts, 10)):
            lines = ("".join(map(word.format, text.split())) for _, text in page)
            body = "</TextLine><TextLine>".join(lines)
            yield f"{page[0][0]}-{page[0][1][:20]}.xml", f"<alto><TextLine>{body}</TextLine></alto>"

    _files(path, pages())


def _delpher(path: Path, texts: Articles) -> None:
    def issues() -> Iterator[tuple[str, str]]:
        item = (
            '<Item><Resource filename="{}_articletext.xml"/><dc:subject>artikel</dc:subject></Item>'
        )
        for folder, issue in enumerate(iter(lambda: list(islice(texts, 50)), [])):
            for n, (_, text) in enumerate(issue):
                yield f"{folder}/{n}_articletext.xml", f"<text><p>{text}</p></text>"
            items = "".join(map(item.format, range(len(issue))))
            yield (
                f"{folder}/didl.xml",
                '<DIDL xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Krant</dc:title>'
                f"<dc:date>{issue[0][0]}</dc:date>{items}</DIDL>",
            )

    _files(path, issues())


_V3_COUNTS = "\t".join(f"{year},12,3" for year in range(1950, 1960))
# Each reader's file name, its writer, and the share of the articles that it gets.
READERS: dict[str, tuple[str, Callable[[Path, Articles], None], float]] = {
    "JSON Lines": ("a.jsonl", _jsonl, 1),
    "JSON Lines, gzip": ("a.jsonl.gz", _jsonl, 1),
    "JSON Lines, zstd": ("a.jsonl.zst", _jsonl, 1),
    "CSV, quoted": ("a.csv", partial(_table, quoting=csv.QUOTE_ALL), 1),
    "TSV": ("a.tsv", partial(_table, delimiter="\t"), 1),
    "Parquet": ("a.parquet", _parquet, 1),
    "Text files, folder": ("a", _texts, 0.2),
    "Text files, zip": ("a.zip", _texts, 0.5),
    "Text files, tar.gz": ("a.tgz", _texts, 0.5),
    "Markdown dump, tar.gz": ("a.tgz", _markdown, 0.5),
    "Delpher, zip": ("a.zip", _delpher, 0.5),
    "ALTO, zip": ("a.zip", _alto, 0.05),
    "5-grams v2, gzip": ("googlebooks-5gram.gz", partial(_ngrams, counts="1955\t12\t3"), 1),
    "5-grams v3, gzip": ("5-00000-of-00001.gz", partial(_ngrams, counts=_V3_COUNTS), 0.1),
}


def generate(reader: str, path: Path, count: int) -> None:
    """Write a reader's input."""
    _, write, share = READERS[reader]
    write(path, articles(int(count * share)))


def measure(path: Path) -> tuple[int, int, float, float]:
    """The records and characters read, the CPU seconds, and the process's peak memory in MB."""
    entry, tally, characters = CorpusEntry(path=str(path)), Tally(), 0
    start = time.process_time()
    for file in list_files(entry):
        for document in read_documents(entry, file, "source", tally):
            characters += len(document.text)
    seconds = time.process_time() - start
    if tally.skipped:
        raise RuntimeError(f"{path} was not read whole: {tally.skipped}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return tally.read, characters, seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    """Print a Markdown table with a row for each reader."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=100_000, help="size of the large input")
    large = parser.parse_args().articles
    print("| Reader | Records | Records/s | Characters/s | Peak MB, a tenth | Peak MB, all |")
    print("|---|--:|--:|--:|--:|--:|")
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for reader, (name, _, _) in READERS.items():
            peaks = []
            for count in large // 10, large:
                with tempfile.TemporaryDirectory() as folder:
                    pool.apply(generate, (reader, Path(folder, name), count))
                    records, characters, seconds, peak = pool.apply(measure, (Path(folder, name),))
                peaks.append(f"{peak:.0f}")
            speeds = f"{round(records / seconds, -2):,.0f} | {characters / seconds / 1e6:.0f}M"
            print(f"| {reader} | {records:,} | {speeds} | {' | '.join(peaks)} |", flush=True)


if __name__ == "__main__":
    main()
