"""Entries such as `happ*`, which stand for every word that starts that way."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence


def expand(words: Iterable[str], vocabulary: Sequence[str]) -> list[str]:
    """Replace each wildcard by its matches in a sorted vocabulary. Plain words always stay."""
    expanded: list[str] = []
    for word in words:
        if prefix := word.rstrip("*") if word.endswith("*") else "":
            start = bisect_left(vocabulary, prefix)
            expanded.extend(vocabulary[start : bisect_left(vocabulary, prefix + "\U0010ffff")])
        else:
            expanded.append(word)
    return list(dict.fromkeys(expanded))
