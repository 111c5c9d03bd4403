"""Variants: the rules that pick a model's documents.

`real`, `shuffle-k`, `half-a`, `half-b` and `resample-k` differ in nothing else. Every choice is a
function of the documents' words and the seed, so it does not depend on the order of the files.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import xxhash

from pressdrift.arrays import bounds_of, ranges
from pressdrift.errors import UserError
from pressdrift.periods import Period, span_of
from pressdrift.tokens.store import issue_numbers
from pressdrift.training.catalogue import HALVES, Kind, kind
from pressdrift.training.shared import base_documents

COLUMNS = ["source", "year", "date", "offset", "length", "tokens", "digest", "phrases"]


def _generator(seed: int, purpose: str, documents: pd.DataFrame) -> np.random.Generator:
    content = int(documents["digest"].to_numpy().sum())
    return np.random.default_rng([seed, xxhash.xxh3_64_intdigest(purpose.encode()), content])


def days_of(dates: Iterable[str]) -> np.ndarray:
    """The first and the last day that each date (row) can mean."""
    return np.array([*map(span_of, dates)], "U10").reshape(-1, 2)


def spans(documents: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last day that each document's date can mean."""
    dates = documents["date"].cat
    first, last = days_of(dates.categories).T
    return first[dates.codes], last[dates.codes]


def require_months(documents: pd.DataFrame) -> None:
    """Refuse dates whose month could be their day. Leaving them out would drop a third of all."""
    dates = documents["date"].cat
    unsure = np.asarray(dates.categories.str[2] == "-")[dates.codes]
    if unsure.any():
        row = documents[unsure].iloc[0]
        raise UserError(
            f"corpus: in {row['source']}, the date {row['date']} can have its day or its month "
            "first, which matters to periods in months and to dated events; set `date_format`, "
            "such as '%d-%m-%Y'"
        )


def within(documents: pd.DataFrame, period: Period) -> pd.DataFrame:
    """The documents that are certainly of the period."""
    documents = documents[documents["year"].between(*period.years)]
    if period.is_whole_years:
        return documents
    first, last = spans(documents)
    return documents[(first >= period.first_day) & (last <= period.last_day)]


def _issues(documents: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The documents with each issue's together, and the number of documents in each issue."""
    issue = issue_numbers(documents)
    content = np.zeros(issue.max() + 1, np.uint64)
    np.add.at(content, issue, documents["digest"].to_numpy())
    order = np.lexsort((documents["digest"], issue, documents["year"], content[issue]))
    starts = np.flatnonzero(np.diff(issue[order], prepend=-1))
    return documents.iloc[order], np.diff(starts, append=len(order))


def _take_issues(documents: pd.DataFrame, rng: np.random.Generator, replace: bool) -> pd.DataFrame:
    grouped, sizes = _issues(documents)
    drawn = rng.choice(len(sizes), len(sizes), replace=replace)
    return grouped.iloc[ranges(bounds_of(sizes)[drawn], sizes[drawn])]


def _cut(documents: pd.DataFrame, first: int, last: int) -> pd.DataFrame:
    """Tokens `first` to `last` of the documents laid end to end, cutting one at each edge."""
    bounds = bounds_of(documents["tokens"].to_numpy())
    inside = (bounds[1:] > first) & (bounds[:-1] < last)
    part = documents[inside]
    tokens, length = part["tokens"].to_numpy(), part["length"].to_numpy()
    begin = np.maximum(first - bounds[:-1][inside], 0)
    end = np.minimum(last - bounds[:-1][inside], tokens)
    skip, stop = (edge * length // np.maximum(tokens, 1) for edge in (begin, end))
    # A cut document has other words, and so needs another digest.
    change = np.where(stop - skip < length, skip * 1_000_003 + stop + (length << 40), 0)
    return part.assign(
        offset=part["offset"] + skip,
        length=stop - skip,
        tokens=end - begin,
        digest=part["digest"] + change.astype(np.uint64),
    )


def pick(
    documents: pd.DataFrame, periods: Sequence[Period], variant: str, seed: int
) -> list[pd.DataFrame]:
    """The variant's documents for each of the periods, from those of one source."""
    real = [within(documents, period) for period in periods]
    match kind(variant):
        case Kind.REAL:
            return real
        case Kind.BASE:
            return [base_documents(documents)]
        case Kind.RESAMPLE:
            return [_take_issues(part, _generator(seed, variant, part), True) for part in real]
        case Kind.HALF:
            return [_half(part, HALVES.index(variant), seed) for part in real]
        case Kind.SHUFFLE:
            return _shuffle(real, variant, seed)


def _shuffle(real: list[pd.DataFrame], variant: str, seed: int) -> list[pd.DataFrame]:
    pool = pd.concat(real)
    rng = _generator(seed, variant, pool)
    shuffled = _take_issues(pool, rng, False)
    # Periods are filled in random order, so that a cut issue favours no pair of them.
    turn = rng.permutation(len(real))
    edges = bounds_of(np.array([part["tokens"].sum() for part in real])[turn])
    return [_cut(shuffled, edges[place], edges[place + 1]) for place in np.argsort(turn)]


def _half(documents: pd.DataFrame, which: int, seed: int) -> pd.DataFrame:
    shuffled = _take_issues(documents, _generator(seed, "half", documents), False)
    total = int(documents["tokens"].sum())
    return _cut(shuffled, *[(0, total // 2), (total // 2, total)][which])


def content_key(documents: pd.DataFrame) -> str:
    """Equal for two sets of documents with the same trained words."""
    return xxhash.xxh3_128_hexdigest(np.sort(documents["digest"].to_numpy()).astype("<u8").data)
