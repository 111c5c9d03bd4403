"""The audit's tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pressdrift.formatting import format_list
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.periods import Period
from pressdrift.progress import console
from pressdrift.tables import Tables, from_rows, join_notes, stack
from pressdrift.tokens.rules import SplitRules, WordFilter
from pressdrift.tokens.store import TokenStore
from pressdrift.tokens.tokeniser import Tokeniser
from pressdrift.training.catalogue import PERIOD
from pressdrift.training.variants import within

AUDIT = ["lexicon", "word", *PERIOD, "count", "status", "note"]
WARNINGS = ["kind", "lexicon", "word", *PERIOD, "note"]
QUALITY = [*PERIOD, "tokens", "trained_share", "known_share"]
IN_MODEL = "ok"
FEW_LABELS = 3
_KEEP = "add it to preprocess.keep"


def _obstacles(rules: SplitRules, word_filter: WordFilter, words: Sequence[str]) -> pd.DataFrame:
    """The status and remedy for each word that a filter drops or the tokeniser splits."""
    rows = {}
    for word, parts in zip(words, Tokeniser(rules).split(words), strict=True):
        if key := word_filter.dropped_by(word):
            rows[word] = (f"dropped by {key}", f"preprocess.{key} drops it; {_KEEP}")
        elif parts != [word]:
            rows[word] = ("split", f"read as {' + '.join(parts) or 'nothing'}; {_KEEP}")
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


def _warnings(audit: pd.DataFrame, lists: dict[str, list[str]]) -> Iterator[dict]:
    homes = defaultdict(list)
    for lexicon, words in lists.items():
        for word in words:
            homes[word].append(lexicon)
    for word, lexicons in homes.items():
        for first, second in pairwise(lexicons):
            note = f"also in {second}"
            yield {"kind": "in two lists", "lexicon": first, "word": word, "note": note}
    for lexicon in (name for name in lists if name.startswith("groups.")):
        for place, rows in audit[audit["lexicon"] == lexicon].groupby(PERIOD):
            left = rows.loc[rows["status"] == IN_MODEL, "word"].tolist()
            if len(left) < max(min(FEW_LABELS, len(lists[lexicon])), 1):
                names = format_list(left) or "none"
                note = f"{len(left)} of {len(lists[lexicon])} labels left: {names}"
                period = dict(zip(PERIOD, place, strict=True))
                yield {"kind": "too few labels", "lexicon": lexicon, **period, "note": note}


def _announce(warnings: pd.DataFrame) -> None:
    for reason, rows in warnings.groupby("kind"):
        names = format_list(list(rows["word"].astype("str").fillna(rows["lexicon"]).unique()), 6)
        console.warning("Audit: %s: %s. See audit_warnings.csv.", reason, names)


def audit_lexicons(
    store: TokenStore,
    lists: WordLists,
    rules: dict[str, SplitRules],
    word_filters: dict[str, WordFilter],
    periods: list[Period],
    min_count: int,
) -> Tables:
    """Counts are per source and coarse period. The rules and filters are by language."""
    language = store.language or next(iter(rules))
    split, word_filter = rules[language], word_filters[language]
    named = lists.expanded(
        lambda: {"word": store.words.filter(pa.array(store.trained)).to_pylist()}
    ).named
    entries = [(lexicon, word) for lexicon, words in named.items() for word in words]
    table = pd.DataFrame(entries, columns=["lexicon", "word"])
    words = list(table["word"].unique())
    ids = pc.index_in(pa.array(table["word"], pa.string()), store.words).fill_null(-1).to_numpy()
    dictionary = word_filter.dictionary
    in_dictionary = pc.is_in(store.words, pa.array(dictionary or (), pa.string())).to_numpy()
    documents = store.documents(columns=["source", "year", "date", "offset", "length"])
    parts, quality, totals = [], [], np.zeros(len(in_dictionary), np.int64)
    for source, of_source in documents.groupby("source"):
        for period in periods:
            counts = store.counts(within(of_source, period))
            if tokens := counts.sum():
                place = {"source": source, **period._asdict()}
                parts.append(table.assign(**place, count=np.where(ids >= 0, counts[ids], 0)))
                shares = {"trained_share": counts[store.trained].sum() / tokens}
                shares |= (
                    {"known_share": counts[in_dictionary].sum() / tokens} if dictionary else {}
                )
                quality.append({**place, "tokens": tokens, **shares})
                totals += counts
    audit = stack((part.reset_index() for part in parts), ["index", *AUDIT])
    audit = audit.sort_values("index", kind="stable", ignore_index=True)[AUDIT]
    obstacles = _obstacles(split, word_filter, words)
    notes = obstacles["note"].to_dict()
    if split.segmenter:
        swallowed = _swallowed(words, pd.Series(totals, store.words.fill_null("").to_pylist()))
        notes |= {word: join_notes(notes.get(word), note) for word, note in swallowed.items()}
        for word in swallowed.keys() - set(obstacles.index):
            obstacles.loc[word, "status"] = "swallowed"
    enough, obstacle = audit["count"] >= min_count, audit["word"].map(obstacles["status"])
    rarity = np.where(audit["count"] > 0, "below min_count", "absent")
    dropped = obstacle.astype("str").str.startswith("dropped")
    audit["status"] = np.where(
        enough & ~dropped, IN_MODEL, obstacle.where(obstacle.notna(), rarity)
    )
    audit["note"] = audit["word"].map(notes)
    warnings = from_rows(_warnings(audit, named), WARNINGS)
    _announce(warnings)
    return {"audit": audit, "audit_warnings": warnings, "text_quality": from_rows(quality, QUALITY)}
