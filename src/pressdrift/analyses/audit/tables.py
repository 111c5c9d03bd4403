"""What becomes of each word of the lists, in each source and period."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from pressdrift.analyses.audit.warnings import IN_MODEL, find_warnings
from pressdrift.analyses.corpus.tables import parts_of
from pressdrift.config.study import Design
from pressdrift.formatting import format_list
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.periods import periods_of
from pressdrift.tables import Tables, join_notes, stack
from pressdrift.tokens.rules import SplitRules, WordFilter
from pressdrift.tokens.store import TokenStore
from pressdrift.tokens.terms import Terms
from pressdrift.tokens.tokeniser import Tokeniser
from pressdrift.training.catalogue import PERIOD
from pressdrift.training.plan import has_separate_models

AUDIT = ["lexicon", "word", *PERIOD, "count", "status", "note", "repeated"]
_KEEP = "add it to preprocess.keep"


def _obstacles(
    rules: SplitRules,
    word_filter: WordFilter,
    words: Sequence[str],
    phrases: Collection[str],
    is_separate: bool,
) -> pd.DataFrame:
    """The status and remedy for each word that a filter drops or the tokeniser splits."""
    rows = {}
    for word, parts in zip(words, Tokeniser(rules).split(words), strict=True):
        read = f"read as {' + '.join(parts) or 'nothing'}"
        if word in phrases and parts != [word]:
            if is_separate:
                rows[word] = ("split", f"{read}, which separate models give no vector; {_KEEP}")
        elif key := word_filter.dropped_by(word):
            rows[word] = (f"dropped by {key}", f"preprocess.{key} drops it; {_KEEP}")
        elif parts != [word]:
            rows[word] = ("split", f"{read}; {_KEEP}")
    return pd.DataFrame([*rows.values()], list(rows), ["status", "note"])


def _swallowed(words: Sequence[str], totals: pd.Series) -> dict[str, str]:
    """Notes on the Chinese words that the segmenter often leaves inside longer ones."""
    wanted = {word for word in words if len(word) > 1}
    inside: dict[str, list[str]] = defaultdict(list)
    for longer in totals.index[totals.index.str.len() > 2]:
        spans = ((a, b) for a in range(len(longer)) for b in range(a + 2, len(longer) + 1))
        for word in wanted.intersection(longer[a:b] for a, b in spans) - {longer}:
            inside[word].append(longer)
    notes = {}
    for word, hosts in inside.items():
        counts = totals[sorted(hosts)].sort_values(ascending=False, kind="stable")
        if counts.sum() >= 0.1 * totals.get(word, 0):
            longer = format_list(list(counts.index), 3)
            notes[word] = f"{counts.sum()} times inside {longer}; list those that mean the same"
    return notes


def audit_lexicons(
    store: TokenStore,
    lists: WordLists,
    names: pd.DataFrame,
    rules: dict[str, SplitRules],
    word_filters: dict[str, WordFilter],
    design: Design,
) -> Tables:
    """Counts are per source and coarse period, as the models have them.

    The rules and filters are by language.
    """
    language, is_separate = store.language or next(iter(rules)), has_separate_models(design, store)
    split, word_filter = rules[language], word_filters[language]
    lists = lists.expanded(
        lambda: {"word": store.words.filter(pa.array(store.trained)).to_pylist()}
    )
    entries = [(lexicon, word) for lexicon, words in lists.named.items() for word in words]
    table = pd.DataFrame(entries, columns=["lexicon", "word"])
    rows, distinct = pd.factorize(table["word"])
    words, terms, parts = [*distinct], Terms(store, [*distinct]), []
    for place, documents in parts_of(
        store, periods_of(design.years, design.periods.coarse.in_months)
    ):
        in_order = documents.sort_values("offset")
        once = every = terms.counts(store.sentences(in_order))[rows]
        if store.repeated(documents):
            every = terms.counts(store.with_reprints().sentences(in_order))[rows]
        count = every if design.keeps_reprints and is_separate else once
        parts.append(table.assign(**place, count=count, count_once=once, repeated=every - once))
    audit = stack((part.reset_index() for part in parts), ["index", *AUDIT, "count_once"])
    audit = audit.sort_values("index", kind="stable", ignore_index=True)
    obstacles = _obstacles(split, word_filter, words, {*distinct[terms.is_phrase]}, is_separate)
    notes = obstacles["note"].to_dict()
    if split.segmenter:
        swallowed = _swallowed(
            words, pd.Series(store.totals, store.words.fill_null("").to_pylist())
        )
        notes |= {word: join_notes(notes.get(word), note) for word, note in swallowed.items()}
        for word in swallowed.keys() - set(obstacles.index):
            obstacles.loc[word, "status"] = "swallowed"
    enough, obstacle = (
        audit["count"] >= design.training.min_count,
        audit["word"].map(obstacles["status"]),
    )
    rarity = np.where(audit["count"] > 0, "below min_count", "absent")
    barred = obstacle.astype("str").str.startswith("dropped") | audit["word"].isin(
        distinct[terms.is_phrase & is_separate]
    )
    audit["status"] = np.where(enough & ~barred, IN_MODEL, obstacle.where(obstacle.notna(), rarity))
    audit["note"] = audit["word"].map(notes)
    warnings = find_warnings(store, lists, audit, names, bool(split.segmenter))
    return {"audit": audit[AUDIT], "audit_warnings": warnings}
