"""Telling from their capitals which uses of a word are a name."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd

from pressdrift.arrays import bounds_of
from pressdrift.tokens.store import TokenStore
from pressdrift.tokens.texts import Text, texts_of

_FUNCTION_WORDS, _LONGEST_TITLE = 30, 3
_NOUNS_HAVE_CAPITALS = ("de", "lb")
_GAP = " " * 4


def _is_name(text: Text, is_function_word: np.ndarray, language: str) -> np.ndarray:
    """A capital that no sentence's start explains. After `the`, or before a name, it is a title."""
    letters = np.frombuffer(f"{text.text}  ".encode("utf-32-le"), "<U1")
    is_upper, mark = np.strings.isupper(letters[text.starts]), letters[text.ends]
    is_capitalised = is_upper & np.strings.islower(letters[text.starts + 1])
    is_title = is_upper & (mark == ".") & (text.ends - text.starts <= _LONGEST_TITLE)
    is_close = np.r_[text.starts[1:] - text.ends[:-1] <= 3, False]
    runs_on = is_close & (is_title | np.strings.isspace(mark) & ~is_function_word)
    after_name = np.roll(runs_on & is_upper, 1)
    if language in _NOUNS_HAVE_CAPITALS:
        return is_capitalised & after_name
    before_name = runs_on & np.roll(is_upper, -1)
    return is_capitalised & (after_name | np.roll(runs_on, 1) & ~before_name)


def _joined(texts: Sequence[Text]) -> Text:
    """As one text, in which no sentence runs on from one to the next."""
    printed, starts, ends = zip(*texts, strict=True)
    places = bounds_of(np.array([*map(len, printed)]) + len(_GAP))[:-1].repeat([*map(len, starts)])
    return Text(_GAP.join(printed), np.concatenate(starts) + places, np.concatenate(ends) + places)


def count_names(store: TokenStore, documents: pd.DataFrame, language: str) -> pd.DataFrame:
    """Words that are a name in a third of their uses: `word`, `names`, `uses` and an `example`."""
    frequent = np.argsort(-store.totals, kind="stable")[:_FUNCTION_WORDS]
    names, uses = np.zeros((2, len(store.trained)), np.int32)
    examples: dict[int, str] = {}
    texts = texts_of(store, documents)
    for ids, bounds in store.read(documents):
        text = _joined([*islice(texts, len(bounds) - 1)])
        places = np.flatnonzero(_is_name(text, np.isin(ids, frequent, kind="table"), language))
        np.add.at(uses, ids, np.int32(1))
        first_uses = places[names[ids[places]] == 0]
        np.add.at(names, ids[places], np.int32(1))
        for at in first_uses.tolist():
            examples.setdefault(ids[at], text.text[text.starts[at - 1] : text.ends[at]])
    found = np.flatnonzero((names >= 3) & (3 * names >= uses))
    table = pd.DataFrame(
        {"word": store.words.take(found), "names": names[found], "uses": uses[found]}
    )
    return table.assign(example=[" ".join(examples[i].split()) for i in found.tolist()])
