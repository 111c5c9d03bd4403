"""Corpora of any size for the benchmarks, grown from real text."""

import json
import re
import tarfile
from collections import Counter
from pathlib import Path

import numpy as np
from common import reference

COMMON_WORDS = 4000


def real_texts(archive: str, part: str = "") -> list[str]:
    """The text of each file in a reference archive whose path holds `part`."""
    with tarfile.open(reference("corpora", f"{archive}.tar.xz")) as tar:
        chosen = (member for member in tar if member.isfile() and part in member.name)
        texts = [tar.extractfile(member).read().decode() for member in chosen]
    return [text for text in texts if text.strip()]


def write_articles(path: Path, texts: list[str], years: list[int]) -> None:
    """JSON Lines, with a few hundred issues a year."""
    with path.open("a", encoding="utf-8") as file:
        for i, (text, year) in enumerate(zip(texts, years, strict=True)):
            record = {"date": f"{year}-{1 + i % 12:02}-{1 + i % 23:02}", "text": text}
            file.write(json.dumps(record, ensure_ascii=False) + "\n")


def grow_english(path: Path, tokens: int, years: range) -> None:
    """Woman's Exponent again and again, in one file. Each copy respells half of the less common
    words, so that the vocabulary grows with the text, and faster than a real one would."""
    pages = [re.split(r"([^\W\d_]+)", text) for text in real_texts("womans-exponent")]
    ranked = Counter(word.lower() for page in pages for word in page[1::2]).most_common()
    rng, copy = np.random.default_rng(0), 0
    while tokens > 0:
        suffix = "q" * (1 + copy // 26) + chr(97 + copy % 26)
        changed = {word for word, _ in ranked[COMMON_WORDS:] if copy and rng.random() < 0.5}
        texts = []
        for page in (pages[i] for i in rng.permutation(len(pages)) if tokens > 0):
            parts = page.copy()
            parts[1::2] = [w + suffix if w.lower() in changed else w for w in page[1::2]]
            texts.append("".join(parts) + f" {copy}")
            tokens -= len(page) // 2
        write_articles(path, texts, rng.choice(years, len(texts)).tolist())
        copy += 1


def uniform_years(folder: Path, words: list[str], years: range, repeats: int = 4) -> None:
    """A file a year, each with every word a few times: full-size models from little text."""
    rng, vocabulary = np.random.default_rng(0), np.array(words, object)
    for year in years:
        text = rng.permutation(np.tile(vocabulary, repeats))
        articles = [" ".join(part) for part in np.array_split(text, 400)]
        write_articles(folder / f"{year}.jsonl", articles, [year] * len(articles))
