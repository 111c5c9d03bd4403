"""The documents and words that contribute most to each finding, and what its verdict rests on."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pressdrift.analyses.findings.effects import Archive, Effect, Effects, Row, effects_of
from pressdrift.analyses.findings.moments import (
    AMOUNT,
    LARGEST_TERM,
    PER_SCORE,
    WEIGHT,
    WEIGHTED_VALUE,
    value_of,
)
from pressdrift.arrays import ratio
from pressdrift.config.analysis import Event
from pressdrift.formatting import format_list
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.stats.inference import ALPHA, Analysis, Of
from pressdrift.tables import Tables, from_rows, join_notes, stack
from pressdrift.tokens.quality import common_share
from pressdrift.tokens.store import issue_numbers
from pressdrift.tokens.texts import cite, fields_of
from pressdrift.training.catalogue import Catalogue

LISTED, MOST_WORDS = 10, 50_000
DOCUMENTS = ["rank", "date", "share", "document_source", "page", "file", "link", "word"]
DOCUMENTS += ["document", "position", "words"]
WORDS = ["rank", "word", "share"]
_FILE = re.compile(r"[/\\]|\.\w{3,5}$")
_MOST, _FEW_ISSUES, _QUALITY_CHANGE = 0.5, 5, 0.02


def _kind(row: Row) -> str:
    if isinstance(row["target"], str):
        return "targets"
    return (
        "attributes" if row["analysis"] == Analysis.EVENT or row["series"] == Of.WEAT else "traits"
    )


def document_name(digest: int) -> str:
    """With a letter in front, since a spreadsheet would take some for numbers."""
    return f"d{digest:016x}"


class _Explainer:
    def __init__(self, models: Catalogue, archive: Archive) -> None:
        assert models.store
        self._store, self._archive, self._documents = models.store, archive, archive.documents

    @cached_property
    def _issue(self) -> np.ndarray:
        return issue_numbers(self._documents)

    @cached_property
    def _fields(self) -> dict[str, pd.Categorical]:
        return fields_of(self._store, self._documents)

    @cached_property
    def _quality(self) -> np.ndarray:
        """In each part of the archive, as (source, period)."""
        shares = np.full(self._archive.parts, np.nan)
        for part, documents in self._documents.groupby(self._archive.part):
            shares[int(str(part))] = common_share(self._store, documents)
        return shares

    def rests_on(self, effect: Effect, terms: pd.Index) -> Iterator[str]:
        """What has over half of the effect, and twice its share of the text or of the list."""
        documents = self._documents
        amounts, part = effect.documents[:, AMOUNT], self._archive.part
        text = documents["tokens"].to_numpy() * np.isin(part, part[effect.documents[:, WEIGHT] > 0])

        def leading(of_groups: np.ndarray, sizes: np.ndarray, most: int = 1) -> tuple[list, str]:
            """The first of the `sizes` is that of what is in no group."""
            shares = of_groups / effect.amounts.sum()
            top = np.argsort(-shares.round(9), kind="stable")[:most]
            top = top[: shares[top].cumsum().searchsorted(_MOST, "right") + 1]
            share = min(shares[top].sum(), 1)
            is_most = share > max(_MOST, 2 * sizes[top + 1].sum() / sizes.sum())
            return top.tolist() if is_most else [], f"({share:.0%} of the effect)"

        def of_documents(groups: np.ndarray, most: int = 1) -> tuple[list, str]:
            return leading(
                np.bincount(groups + 1, amounts)[1:], np.bincount(groups + 1, text), most
            )

        issues, share = of_documents(self._issue, _FEW_ISSUES)
        if issues:
            dates = sorted(documents["date"].iloc[np.argmax(self._issue == i)] for i in issues)
            few = "the issue of" if len(dates) == 1 else f"{len(dates)} issues, of"
            yield f"{few} {format_list(dates)} {share}"
        words, share = leading(effect.amounts, np.r_[0, effect.weights])
        yield from (f"the word “{terms[word]}” {share}" for word in words)
        for name, field in self._fields.items() if not issues else ():
            values, share = of_documents(field.codes.astype(np.int64))
            # A file's name is in `influence.csv`, and stays out of what is shared.
            for value in (v for v in map(str, field.categories[values]) if not _FILE.search(v)):
                yield f"{name} = {' '.join(value.split())[:60]} {share}"

    def on_quality(self, effect: Effect) -> str | None:
        """A caution, where the finding's score and the quality of the text go together."""
        archive = self._archive
        own, values = effect.documents[:, [WEIGHT, WEIGHTED_VALUE]].T
        weights = np.bincount(archive.x, own)
        scores, shares = (
            ratio(np.bincount(archive.x, each), weights)[weights > 0]
            for each in (values, own * self._quality[archive.part])
        )
        if len(shares) < 2 or abs(shares[-1] - shares[0]) < _QUALITY_CHANGE or not np.ptp(scores):
            return None
        if abs(np.corrcoef(scores, shares)[0, 1]) < 0.8:
            return None
        first, last = (archive.periods[i].label for i in np.flatnonzero(weights)[[0, -1]])
        return (
            f"it runs with the OCR quality, since {shares[0]:.0%} of the words are common ones in "
            f"{first} and {shares[-1]:.0%} in {last}"
        )

    def documents(self, effect: Effect, scale: float) -> pd.DataFrame:
        """The largest shares, from the sources that have at least half of their part of it."""
        source, totals = self._archive.source, effect.documents[:, AMOUNT]
        amounts, weights = (np.bincount(source, effect.documents[:, c]) for c in (AMOUNT, WEIGHT))
        has_it = amounts / scale >= 0.5 * weights / weights.sum()
        has_it |= amounts == amounts[weights > 0].max()
        shares = pd.Series(totals * has_it[source] / scale)
        top = shares[(shares > 0) & ~self._documents["phrases"]].round(9).nlargest(LISTED)
        term, per_score = effect.documents[top.index][:, [LARGEST_TERM, PER_SCORE]].T
        return pd.DataFrame({"share": top, "term": term, "per_score": per_score})

    def located(
        self, effects: Effects, leading: Sequence[tuple[Row, pd.DataFrame]]
    ) -> Iterator[dict]:
        """Each leading document with its citation, and the legible use that adds most."""
        documents = self._documents.loc[sorted({d for *_, shares in leading for d in shares.index})]
        if documents.empty:
            return
        uses, scores = effects.company.uses(documents)
        rows_of, cited = uses.groupby("document").indices, cite(self._store, documents)
        citations = dict(zip(documents.index, cited.to_dict("records"), strict=True))
        digests = documents["digest"].to_dict()
        term, legibility = uses["term"].to_numpy(), uses["legibility"].to_numpy()
        for row, shares in leading:
            mix = effects.mix(row)
            for rank, (document, share, largest, per_score) in enumerate(shares.itertuples(), 1):
                rows = rows_of[document][term[rows_of[document]] == largest]
                adds = value_of(scores, rows, *mix, self._archive.part[document]) * per_score
                best = rows[
                    np.where(adds >= min(adds.max() / 2, adds.max()), legibility[rows], -1).argmax()
                ]
                citation = citations[document]
                yield citation | {
                    "finding": row["finding"],
                    "rank": rank,
                    "share": share,
                    "document_source": citation["source"],
                    "word": effects.company.terms[term[best]],
                    "document": document_name(digests[document]),
                    "position": uses.at[best, "position"],
                    "words": uses.at[best, "words"],
                }


def explain(
    findings: pd.DataFrame,
    models: Catalogue,
    vocabulary: pd.DataFrame,
    lists: WordLists,
    distance: str,
    events: Mapping[str, Event],
    families: Mapping[str, list[str]],
) -> Tables:
    """Three tables whose `finding` is the index of a row, in one language.

    A share is of the effect, or of its noise where that is larger.
    """
    archive = models.remember("archive", events, lambda: Archive(models, events, families))
    tested = findings[
        findings["p"].notna() & (findings["direction"].abs() > 0) & (len(archive.documents) > 0)
    ]
    rows: list[dict[Any, Any]] = tested.reset_index(names="finding").to_dict("records")
    frequent = vocabulary.nlargest(MOST_WORDS, "count")["word"]
    known = pd.Index(dict.fromkeys([*frequent, *lists.labels]), dtype=object)
    documents: list[dict] = []
    words, cautions = [], []
    kinds, explainer = [*dict.fromkeys(map(_kind, rows))], _Explainer(models, archive)
    for kind, effects in effects_of(kinds, archive, models, known, lists, distance):
        leading = []
        for row in (row for row in rows if _kind(row) == kind):
            effect, terms = effects.of(row), effects.company.terms
            if not effect.documents[:, AMOUNT].any():
                continue
            total = effect.amounts.sum()
            scale = max(total, float(np.linalg.norm(effect.documents[:, AMOUNT])))
            leading.append((row, explainer.documents(effect, scale)))
            by_word = pd.Series(effect.amounts / scale, terms)
            ranked = by_word[by_word > 0].round(9).nlargest(LISTED).rename_axis("word")
            words.append(
                ranked.reset_index(name="share").assign(
                    finding=row["finding"], rank=range(1, len(ranked) + 1)
                )
            )
            if row["q"] < ALPHA:
                is_trend = row["analysis"] in (Analysis.TREND, Analysis.VALENCE)
                rests_on = (
                    join_notes(*explainer.rests_on(effect, terms)) if total == scale else None
                )
                note = explainer.on_quality(effect) if is_trend else None
                cautions.append({"finding": row["finding"], "rests_on": rests_on, "note": note})
        documents += explainer.located(effects, leading)
    return {
        "influence": from_rows(documents, ["finding", *DOCUMENTS]),
        "word_influence": stack(words, ["finding", *WORDS]),
        "cautions": from_rows(cautions, ["finding", "rests_on", "note"]),
    }
