"""The audit's warnings: words that may not mean in this text what the list takes them to."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from pressdrift.formatting import format_list
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.periods import Period
from pressdrift.progress import console
from pressdrift.tables import from_rows
from pressdrift.tokens.spellings import other_spellings, surroundings
from pressdrift.tokens.store import TokenStore
from pressdrift.tokens.terms import Terms
from pressdrift.training.catalogue import PERIOD

WARNINGS = ["kind", "lexicon", "word", *PERIOD, "note"]
IN_MODEL = "ok"
FEW_LABELS, FEWEST_USES = 3, 5
_FREQUENT_VARIANT = 0.02


def _overlaps(lists: WordLists) -> Iterator[dict]:
    homes = defaultdict(list)
    for lexicon, words in lists.named.items():
        for word in words:
            homes[word].append(lexicon)
    for word, lexicons in homes.items():
        for first, second in pairwise(lexicons):
            yield {
                "kind": "in two lists",
                "lexicon": first,
                "word": word,
                "note": f"also in {second}",
            }
    for first, second in dict.fromkeys(lists.comparisons.values()):
        for word in sorted({*lists.groups[first]} & {*lists.groups[second]}):
            note = f"also in groups.{second}, which it is compared with; take it out of one or both"
            yield {
                "kind": "in both groups",
                "lexicon": f"groups.{first}",
                "word": word,
                "note": note,
            }


def _few_labels(audit: pd.DataFrame, lists: WordLists) -> Iterator[dict]:
    for group, labels in lists.groups.items():
        lexicon = f"groups.{group}"
        for place, rows in audit[audit["lexicon"] == lexicon].groupby(PERIOD):
            left = rows.loc[rows["status"] == IN_MODEL, "word"].tolist()
            if len(left) < max(min(FEW_LABELS, len(labels)), 1):
                note = f"{len(left)} of {len(labels)} labels left: {format_list(left) or 'none'}"
                period = dict(zip(PERIOD, place, strict=True))
                yield {"kind": "too few labels", "lexicon": lexicon, **period, "note": note}


def _worst(rows: pd.DataFrame, part: str, whole: str) -> Iterator[dict]:
    """For each list's word, the source and period with the most such uses."""
    rows = rows[rows[part] >= FEWEST_USES]
    ordered = rows.sort_values(part, ascending=False, kind="stable").drop_duplicates(
        ["lexicon", "word"]
    )
    for row in ordered.sort_index().to_dict("records"):
        when = Period(row["first_day"], row["last_day"]).label
        yield row | {"note": f"{row[part]:.0f} of {row[whole]:.0f} uses in {when}"}


def _names(audit: pd.DataFrame, names: pd.DataFrame) -> Iterator[dict]:
    rows = audit.merge(names)
    # A list of names is meant to be one.
    named, used = (
        table[table["count"] >= FEWEST_USES].groupby("lexicon")["word"].nunique()
        for table in (rows, audit)
    )
    of_names = named.index[(named >= 5) & (2 * named > used.reindex(named.index))]
    for row in _worst(rows[~rows["lexicon"].isin(of_names)], "names", "uses"):
        yield row | {"kind": "often a name", "note": f"{row['note']}, as in “{row['example']}”"}


def _reprinted(audit: pd.DataFrame) -> Iterator[dict]:
    rows = audit.assign(uses=audit["count_once"] + audit["repeated"]).query("repeated > count_once")
    for row in _worst(rows, "repeated", "uses"):
        yield row | {"kind": "mostly in reprints"}


def _fragments(store: TokenStore, words: list[str]) -> dict[str, str]:
    """Words that mostly make, with the one before or after, a word that the corpus has."""
    terms, size = Terms(store, words), len(store.trained)
    before, own, after = surroundings(store, terms)
    pairs, inverse, counts = np.unique(
        np.r_[before * size + own, own * size + after], return_inverse=True, return_counts=True
    )
    halves = (store.words.take(ids).to_pandas() for ids in np.divmod(pairs, size))
    codes, joined = pd.factorize(next(halves) + next(halves))
    whole = store.ids_of(joined.tolist())[codes]
    is_word = (whole >= 0) & (store.totals[whole] >= np.maximum(counts / 2, 3))
    pair = np.where(is_word[inverse], inverse, -1).reshape(2, -1).max(axis=0)
    uses, notes = np.bincount(terms.row_of[own], minlength=len(words)), {}
    for row, found in pd.Series(pair[pair >= 0]).groupby(terms.row_of[own[pair >= 0]]):
        if len(found) >= FEWEST_USES and 2 * len(found) > uses[row]:
            usual = format_list([*pd.Series(joined[codes[found]]).value_counts().index], 3)
            notes[words[row]] = f"{len(found)} of {uses[row]} uses seem to be part of {usual}"
    return notes


def _missing_variants(lexicon: str, words: list[str], found: pd.DataFrame) -> Iterator[dict]:
    rows = found[found["word"].isin(words) & ~found["variant"].isin(words)]
    for word, others in rows.groupby("word"):
        spelt = format_list([f"{v} ({n})" for v, n in others[["variant", "count"]].to_numpy()], 5)
        note = f"{spelt} beside its {others['word_count'].iloc[0]}; see preprocess.variants"
        yield {"kind": "has variants", "lexicon": lexicon, "word": word, "note": note}


def find_warnings(
    store: TokenStore,
    lists: WordLists,
    audit: pd.DataFrame,
    names: pd.DataFrame,
    is_segmented: bool,
) -> pd.DataFrame:
    """The table, which is also announced in a line for each kind."""
    words = [*audit["word"].unique()]
    fragments = {} if is_segmented else _fragments(store, words)
    spellings = other_spellings(store, words)
    least = np.maximum(FEWEST_USES, _FREQUENT_VARIANT * spellings["word_count"])
    spellings = spellings[spellings["count"] >= least]
    ours, theirs = (
        store.ids_of([*spellings[c].unique()])[pd.factorize(spellings[c])[0]]
        for c in ("word", "variant")
    )
    rows = [
        *_overlaps(lists),
        *_few_labels(audit, lists),
        *_names(audit, names),
        *_reprinted(audit),
    ]
    for lexicon, listed in lists.named.items():
        rows += [
            {"kind": "mostly a fragment", "lexicon": lexicon, "word": word, "note": fragments[word]}
            for word in listed
            if word in fragments
        ]
        rows += _missing_variants(lexicon, listed, spellings[ours != theirs])
    warnings = from_rows(rows, WARNINGS)
    for reason, found in warnings.groupby("kind"):
        named = format_list([*found["word"].astype("str").fillna(found["lexicon"]).unique()], 6)
        console.warning("Audit: %s: %s. See audit_warnings.csv.", reason, named)
    return warnings
