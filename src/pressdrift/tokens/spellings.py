"""Other spellings of a word that the corpus has: older ones, and OCR's misreadings."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np
import pandas as pd
from scipy import sparse

from pressdrift.arrays import ratio
from pressdrift.tables import from_rows
from pressdrift.tokens.quality import sample
from pressdrift.tokens.store import TokenStore
from pressdrift.tokens.terms import Terms

SPELLING, MISREADING = "spelling", "OCR"
# Letters that spellers exchange, by the shortest word in which that seldom gives another word.
_SPELT = {
    2: "ij/y",
    5: "ph/f c/k x/j sch/s ae/aa ae/e ß/ss th/t",
    6: "our/or is/iz ee/e oo/o re/er ll/l",
}
_MISREAD = "e/c/o a/o/s n/u/ii/ri h/b/li l/i/t/j/f s/f m/rn/in/ni d/cl w/vv v/y r/i/t g/q"
_ACCENTED = "àáâäãåçèéêëìíîïñòóôöõùúûüý"
_RARER, _ALIKE, _FEWEST_USES, _SAMPLE = 0.1, 0.7, 5, 20_000_000


def _exchanged(word: str, sets: str) -> Iterator[str]:
    for alike in sets.split():
        for old, new in permutations(alike.split("/"), 2):
            yield from (word[: m.start()] + new + word[m.end() :] for m in re.finditer(old, word))


def _plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


_ACCENTS = " ".join(f"{letter}/{_plain(letter)}" for letter in _ACCENTED)


def _candidates(word: str, any_slip: bool) -> dict[str, str]:
    found = dict.fromkeys(_exchanged(word, _MISREAD) if len(word) > 3 else (), MISREADING)
    # A word without its last letter, or with another, is usually another form of it.
    for at in range(len(word) - 1) if len(word) > 4 else ():
        found[word[:at] + word[at + 1 :]] = MISREADING
        for letter in "abcdefghijklmnopqrstuvwxyz" if any_slip else ():
            slips = (word[:at] + letter + word[at + skip :] for skip in (0, 1))
            found |= dict.fromkeys(slips, MISREADING)
    for shortest, sets in (*_SPELT.items(), (4, _ACCENTS)):
        spellings = _exchanged(word, sets)
        found |= {other: SPELLING for other in spellings if min(len(other), len(word)) >= shortest}
    return {other: kind for other, kind in found.items() if other != word}


def surroundings(store: TokenStore, terms: Terms) -> np.ndarray:
    """For the words' uses in a bounded sample: the id before, the word's own, and the one after."""
    from pressdrift.tokens.scanning import find_rows

    documents = sample(store.documents(columns=["offset", "length", "digest"]), _SAMPLE)
    parts = [np.empty((3, 0), np.int64)]
    for ids, *_ in store.sentences(documents, as_spelt=True):
        places = 1 + find_rows(terms.row_of, ids[1:-1])[0]
        parts.append(np.array([ids[places + step] for step in (-1, 0, 1)], np.int64))
    return np.concatenate(parts, axis=1)


def _is_used_alike(store: TokenStore, pairs: pd.DataFrame) -> np.ndarray:
    """Whether the words beside a variant are nearly as typical of the word as its own are.

    That tells `ladles` for `ladies` from `pace` beside `peace`. A few uses cannot show it.
    """
    spelt = pd.Index(pd.concat([pairs["word"], pairs["variant"]]).unique())
    terms, size = Terms(store, [*spelt]), len(store.totals)
    before, own, after = surroundings(store, terms)
    cells = (np.tile(terms.row_of[own], 2), np.r_[before, after + size])
    beside = sparse.csr_array((np.ones(2 * len(own)), cells), (len(spelt), 2 * size))
    usual, uses = (store.totals + 1) / store.totals.sum(), beside.sum(axis=1) / 2

    def fit(rows: np.ndarray, words: np.ndarray, own_use: int) -> np.ndarray:
        """The mean log ratio to chance, by an even mix of the word's company and all words'."""
        found = beside[rows].tocoo()
        seen = beside[words[found.row], found.col] - own_use if found.nnz else found.data
        share = seen / np.maximum(uses[words[found.row]] - own_use, 1) / usual[found.col % size]
        return ratio(
            np.bincount(found.row, found.data * np.log((1 + share) / 2), len(rows)), uses[rows]
        )

    words, variants = (spelt.get_indexer(pd.Index(pairs[c])) for c in ("word", "variant"))
    is_few = (uses[variants] < _FEWEST_USES) | (uses[words] < 4 * _FEWEST_USES)
    floor = 2 * np.log(0.5)
    return is_few | (fit(variants, words, 0) - floor >= _ALIKE * (fit(words, words, 1) - floor))


def other_spellings(
    store: TokenStore, words: Sequence[str], any_slip: bool = False
) -> pd.DataFrame:
    """Each `word` with a likely `variant`, its `kind` and both counts, the most frequent first.

    A misreading is ten times rarer than the word. It mistakes letters of a like shape or lacks
    one, or with `any_slip` differs by any one letter.
    """
    rows = [
        {"word": word, "variant": other, "kind": kind}
        for word in words
        if word.isalpha() and not re.search("[\u3400-\u9fff]", word)
        for other, kind in _candidates(word, any_slip).items()
    ]
    table = from_rows(rows, ["word", "variant", "kind"]).astype(str)
    spelt = pd.Index(pd.concat([table["word"], table["variant"]]).unique())
    positions = store.positions_in([*spelt])
    counts = pd.Series(np.bincount(positions + 1, store.totals, len(spelt) + 1)[1:], spelt, int)
    table = table.assign(
        count=counts[table["variant"]].to_numpy(), word_count=counts[table["word"]].to_numpy()
    )
    is_likely = (table["kind"] == SPELLING) | (table["count"] <= _RARER * table["word_count"])
    table = table[is_likely & (table["count"] > 0)]
    table = table[_is_used_alike(store, table)] if len(table) else table
    return table.sort_values(["count", "variant"], ascending=[False, True], ignore_index=True)
