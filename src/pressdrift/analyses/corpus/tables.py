"""What the text is like in each source and period, whatever the word lists."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pressdrift.periods import Period
from pressdrift.tables import Tables, from_rows, stack
from pressdrift.tokens.names import count_names
from pressdrift.tokens.quality import common_share, sample
from pressdrift.tokens.rules import WordFilter
from pressdrift.tokens.store import TokenStore
from pressdrift.training.catalogue import PERIOD
from pressdrift.training.variants import COLUMNS, within

QUALITY = [*PERIOD, "tokens", "trained_share", "known_share", "common_share"]
REPRINTS = [*PERIOD, "tokens", "repeated_tokens", "share"]
NAMES = [*PERIOD, "word", "names", "uses", "example"]


def parts_of(store: TokenStore, periods: list[Period]) -> Iterator[tuple[dict, pd.DataFrame]]:
    """Each source's documents in each period that has some."""
    for source, documents in store.documents(columns=[*COLUMNS, "file"]).groupby("source"):
        for period in periods:
            if len(part := within(documents, period)):
                yield {"source": source, **period._asdict()}, part


def _describe(
    store: TokenStore, word_filter: WordFilter, periods: list[Period], language: str
) -> Tables:
    known = pc.is_in(store.words, pa.array(word_filter.dictionary or (), pa.string())).to_numpy()
    rows, names = [], []
    for place, documents in parts_of(store, periods):
        counts = store.with_reprints().counts(documents)
        repeated = store.repeated(documents)
        shares = {
            "share": repeated / (tokens := counts.sum()),
            "trained_share": counts[store.trained].sum() / tokens,
            "known_share": counts[known].sum() / tokens if word_filter.dictionary else np.nan,
            "common_share": common_share(store.with_reprints(), documents),
        }
        rows.append(place | shares | {"tokens": tokens, "repeated_tokens": repeated})
        found = count_names(store, sample(documents[~documents["phrases"]]), language)
        names.append(found.assign(**place))
    return {
        "text_quality": from_rows(rows, QUALITY),
        "reprints": from_rows(rows, REPRINTS),
        "names": stack(names, NAMES),
    }


def describe_text(
    store: TokenStore, word_filters: dict[str, WordFilter], periods: list[Period]
) -> Tables:
    """The filters are by language."""
    if not store.languages:
        (language, word_filter), *_ = word_filters.items()
        return _describe(store, word_filter, periods, language)
    each = {
        name: _describe(store.of_language(name), f, periods, name)
        for name, f in word_filters.items()
    }
    return {
        table: stack(
            (of[table].assign(language=name) for name, of in each.items()), [*columns, "language"]
        )
        for table, columns in (("text_quality", QUALITY), ("reprints", REPRINTS), ("names", NAMES))
    }
