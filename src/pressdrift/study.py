"""A finished study, for notebooks and for the report."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from pressdrift.analyses.findings.tables import of_finding
from pressdrift.config.analysis import Event, OutsideTable
from pressdrift.config.base import checked, suggest
from pressdrift.config.study import Config, all_of, is_total
from pressdrift.errors import UserError
from pressdrift.files import read_versioned
from pressdrift.layout import MIXED, Layout
from pressdrift.lexicons import expand
from pressdrift.lexicons.series import Value, load_series
from pressdrift.lexicons.wordlists import WordLists, normaliser
from pressdrift.periods import Period, span_of
from pressdrift.scores import association
from pressdrift.scores.lookup import neighbours, unit_vectors, word_counts
from pressdrift.stats.inference import Analysis
from pressdrift.tables import from_rows, read_table, stack, with_years
from pressdrift.tokens.passages import PASSAGES, Passage, find_uses, most_repeated, read_passages
from pressdrift.tokens.store import TokenStore
from pressdrift.tokens.terms import Terms, may_be_phrase
from pressdrift.training.adjustments import with_phrases
from pressdrift.training.catalogue import COARSE, PERIOD, Catalogue
from pressdrift.training.stored import catalogue_of, count_words
from pressdrift.training.variants import within
from pressdrift.vectors import Vectors, read_keyed_vectors
from pressdrift.versions import MANIFEST_FORMAT
from pressdrift.words import Entries, entries_for, matching

if TYPE_CHECKING:
    from pressdrift.questions import Answer, Asker


def _choose(kind: str, name: str, choices: Iterable[str]) -> None:
    if name not in (names := list(choices)):
        raise UserError(f"there is no {kind} '{name}'; {suggest(name, names)}")


class Study:
    """The results in `results/<name>/`. Words may be typed in any letter case."""

    def __init__(self, folder: str | Path) -> None:
        self.layout = Layout(Path(folder))
        if not self.layout.manifest.exists():
            raise UserError(
                f"{folder}: there is no finished study; name results/<name> after a run"
            )
        if self.layout.is_mixed():
            warnings.warn(f"{folder}: {MIXED}", stacklevel=2)
        self._describe(read_versioned(self.layout.manifest, MANIFEST_FORMAT))

    def _describe(self, manifest: dict[str, Any]) -> None:
        self.manifest = manifest
        self.config = Config.model_validate(self.manifest["config"])
        self.lists = WordLists.from_json(self.manifest["lexicons"])
        self._spell = normaliser(self.config, manifest.get("variants", {}))

    @property
    def tables(self) -> list[str]:
        return sorted(path.stem for path in self.layout.table("*").parent.glob("*.csv"))

    def table(self, name: str) -> pd.DataFrame:
        _choose("table", name, self.tables)
        return read_table(self.layout.table(name))

    @cached_property
    def store(self) -> TokenStore:
        if not self.config.corpus:
            raise UserError("this study was made from vectors, so it has no text")
        return TokenStore(self.layout.store)

    def periods(self, resolution: str = COARSE, source: str | None = None) -> pd.DataFrame:
        """The rows of `corpus.csv` that have a model."""
        corpus = self.table("corpus")
        if "first_day" not in corpus:
            corpus[[*Period._fields]] = [
                *map(Period.of_years, corpus["start"], corpus["end"], strict=True)
            ]
        rows = corpus[corpus["resolution"].isin([resolution, "both"]) & corpus["note"].isna()]
        if source is None:
            return rows
        _choose(f"{resolution} source", source, rows["source"].unique())
        return rows[rows["source"] == source]

    def models(
        self, resolution: str = COARSE, source: str | None = None
    ) -> Iterator[tuple[dict[str, Any], Any]]:
        """Each model as gensim's `KeyedVectors`, with its source, start and end."""
        return ((period, model.to_gensim()) for period, model in self.vectors(resolution, source))

    def vectors(
        self, resolution: str = COARSE, source: str | None = None
    ) -> Iterator[tuple[dict[str, Any], Vectors]]:
        """Like `models`, without gensim: each has `index_to_key`, `key_to_index` and `vectors`."""
        for row in with_years(self.periods(resolution, source)[PERIOD]).to_dict("records"):
            period = Period(row["first_day"], row["last_day"])
            yield {str(k): v for k, v in row.items()}, self._open(resolution, row["source"], period)

    def model(self, source: str, year: int | str, resolution: str = COARSE) -> Any:
        """The source's model for the period that holds the year, or a date such as `1918-11`."""
        wanted = span_of(f"{year:>04}")
        for _, *days in self.periods(resolution, source)[PERIOD].itertuples(index=False):
            if days[0] <= wanted.first_day and wanted.last_day <= days[1]:
                return self._open(resolution, source, Period(*days)).to_gensim()
        raise UserError(
            f"{source} has no {resolution} model for all of {year}; see study.periods()"
        )

    def _open(self, resolution: str, source: str, period: Period) -> Vectors:
        path = self.layout.model(source, period, second=resolution != COARSE)
        return read_keyed_vectors(path if path.exists() else self.layout.model(source, period))

    @cached_property
    def _catalogue(self) -> Catalogue:
        return catalogue_of(self.manifest["models"], self.config, self.table("corpus"), self.layout)

    def _models_with(
        self, words: list[str], resolution: str, source: str | None = None
    ) -> Iterator[tuple[dict[str, Any], Any]]:
        """Like `vectors`, with vectors for the phrases among the words and the labels."""
        words = [*words, *self.lists.labels]
        if not self.config.corpus or not any(map(may_be_phrase, words)):
            yield from self.vectors(resolution, source)
            return
        models = with_phrases(self._catalogue, words)
        entries = {(entry.source, entry.first_day): entry for entry in models.select(resolution)}
        for row in with_years(self.periods(resolution, source)[PERIOD]).to_dict("records"):
            yield (
                {str(k): v for k, v in row.items()},
                models.load(entries[row["source"], row["first_day"]]),
            )

    def _spell_all(self, words: str | Iterable[str]) -> list[str]:
        return [
            self._spell(" ".join(word.split()))
            for word in ([words] if isinstance(words, str) else words)
        ]

    def _words(self, words: list[str], model: Any) -> list[str]:
        wild = any(word.endswith("*") for word in words)
        return expand(words, sorted(model.index_to_key)) if wild else words

    def called(self, name: str) -> str:
        """The user's own name for a group, list, source or event."""
        return self.config.figures.names.get(name, name)

    def language_of(self, source: str) -> str:
        """Of a source, a family, or the total of one language."""
        return self._languages[self.sources_of(source)[0]]

    @cached_property
    def _languages(self) -> dict[str, str]:
        corpus = self.table("corpus")
        corpus = corpus.assign(language=corpus.get("language", self.config.languages[0]))
        return {
            s: language
            for s, language in corpus[["source", "language"]].to_numpy()
            if not is_total(s)
        }

    def sources_of(self, name: str) -> list[str]:
        """The sources that a finding's `source` stands for."""
        if is_total(name):
            return [
                s
                for s, language in self._languages.items()
                if name in (all_of(None), all_of(language))
            ]
        members = [name] if name in self._languages else self.config.families[name]
        return [source for source in members if source in self._languages]

    def lists_of(self, source: str) -> WordLists:
        return self.lists.of_language(self.language_of(source))

    def store_of(self, source: str) -> TokenStore:
        return self.store.of_language(self.language_of(source) if self.store.languages else None)

    def _labels(self, group: str, source: str) -> list[str]:
        _choose("group", group, self.lists.groups)
        return self.lists_of(source).groups[group]

    def bias(
        self, words: str | Iterable[str], comparison: str, resolution: str = COARSE
    ) -> pd.DataFrame:
        """Wevers's bias of new words in each model that has them; positive leans to the first."""
        _choose("comparison", comparison, self.lists.comparisons)
        distance, words, parts = self.config.scoring.distance, self._spell_all(words), []
        for period, model in self._models_with(words, resolution):
            first, second = self.lists_of(period["source"]).compared(comparison).values()
            scores = association.bias(model, self._words(words, model), first, second, distance)
            parts.append(
                scores.reset_index().assign(**period, count=word_counts(model, scores.index))
            )
        return with_years(stack(parts, [*PERIOD, "word", "count", "bias"]))

    def mac(self, words: str | Iterable[str], group: str, resolution: str = COARSE) -> pd.DataFrame:
        """The mean cosine of new words to a group's labels, in each model that has them."""
        words, parts = self._spell_all(words), []
        for period, model in self._models_with(words, resolution):
            labels = self._labels(group, period["source"])
            scores = association.mac(model, self._words(words, model), labels)
            parts.append(scores.reset_index().assign(**period))
        return with_years(stack(parts, [*PERIOD, "word", "mac"]))

    def neighbours(self, word: str, source: str | None = None, number: int = 10) -> pd.DataFrame:
        """The word's nearest neighbours in each coarse model that has it."""
        rows = (
            period | {"neighbours": nearest}
            for period, model in self._models_with([self._spell(word)], COARSE, source)
            for nearest in neighbours(model, [self._spell(word)], number).values()
        )
        return with_years(from_rows(rows, [*PERIOD, "neighbours"]))

    def passages(
        self, word: str, group: str | None = None, source: str | None = None, number: int = 3
    ) -> pd.DataFrame:
        """Legible passages per source and coarse period; with a group, only near its labels."""
        rows = []
        for name, periods in self.periods(source=source).groupby("source"):
            store, labels = (
                self.store_of(str(name)),
                self._labels(group, str(name)) if group else [],
            )
            terms, documents = (
                Terms(store, matching(store, self._spell(word))),
                store.documents(str(name)),
            )
            near = Terms(store, labels) if group else None
            for period in map(Period, periods["first_day"], periods["last_day"], strict=True):
                uses = find_uses(store, within(documents, period), terms, number, near)
                rows += [passage.row for passage in read_passages(store, uses, labels)]
        return from_rows(rows, PASSAGES)

    def words(self, *words: str, lines: int = 6) -> Entries:
        """What `pressdrift words` shows: counts, lines, variants and neighbours."""
        return entries_for(self.layout, self.config, words, lines)

    def influential_passages(self, rows: pd.DataFrame, near: Sequence[str] = ()) -> list[Passage]:
        """The passages that rows of `influence.csv` name, which are in one language."""
        if rows.empty:
            return []
        store = self.store_of(rows["document_source"].iloc[0])
        digests = np.array([int(name[1:], 16) for name in rows["document"]], np.uint64)
        wanted = rows[["date", "position", "words"]].assign(
            source=rows["document_source"], digest=digests
        )
        known = self._documents[self._documents["digest"].isin(digests)]
        uses = wanted.merge(
            known.astype({"source": str, "date": str}).drop_duplicates(["source", "date", "digest"])
        )
        if len(uses) < len(rows):
            raise UserError("the text was read again since these findings; run the study again")
        return read_passages(store, uses.astype({"position": int, "words": int}), near)

    @cached_property
    def _documents(self) -> pd.DataFrame:
        return self.store.documents(
            columns=["source", "date", "file", "offset", "length", "digest"]
        )

    def influence(
        self, finding: pd.Series | Mapping[str, Any] | Answer, number: int = 5
    ) -> pd.DataFrame:
        """The documents that add most to a row of `findings.csv`, or an answer's first one."""
        if isinstance(finding, pd.Series | Mapping):
            rows = of_finding(self.table("influence"), finding)
        else:
            rows = of_finding(finding.influence, finding.findings.iloc[0])
        passages = from_rows((p.row for p in self.influential_passages(rows[:number])), PASSAGES)
        return rows[:number][["rank", "share", "word"]].reset_index(drop=True).join(passages)

    def reprints(self, number: int = 20) -> pd.DataFrame:
        """The passages whose repeats have the most words."""
        return most_repeated(self.store, number)

    def drift(self, word: str, source: str | None = None, resolution: str = COARSE) -> pd.DataFrame:
        """How far a word's own vector moved, as 1 - cosine, with its neighbours in each period."""
        if not all(m.get("base") for m in self.manifest["models"] if m["resolution"] == resolution):
            raise UserError("separate models cannot be compared; set `training.vectors: shared`")
        word, rows = self._spell(word), []
        earlier: dict[str, list] = defaultdict(list)
        for period, model in self._models_with([word], resolution, source):
            for vector in unit_vectors(model, [word]):
                seen = earlier[period["source"]]
                moved = (
                    {"from_first": 1 - vector @ seen[0], "from_previous": 1 - vector @ seen[-1]}
                    if seen
                    else {}
                )
                nearest = neighbours(model, [word], 10)[word]
                rows.append(
                    period | moved | {"count": word_counts(model, [word])[0], "neighbours": nearest}
                )
                seen.append(vector)
        return with_years(
            from_rows(rows, [*PERIOD, "count", "from_first", "from_previous", "neighbours"])
        )

    @cached_property
    def _asker(self) -> Asker:
        from pressdrift.questions import Asker

        models = self._catalogue
        return Asker(
            self.config,
            models,
            count_words(models.select(COARSE) or models.entries, models.load),
            self.lists,
        )

    # As in a job. More threads would change last digits, and slow these small products.
    @threadpool_limits.wrap(1)
    def ask(
        self,
        question: str,
        words: str | Iterable[str] | Mapping[str, Iterable[str]] = (),
        comparison: str | None = None,
        *,
        event: str | Mapping[str, Any] | None = None,
        series: str | Path | Mapping | None = None,
    ) -> Answer:
        """A verdict on a new word list, with the controls of a run. See docs/notebook.md."""
        from pressdrift.questions import ON_GROUPS, QUESTIONS, SERIES

        _choose("question", question, QUESTIONS)
        if comparison is not None:
            _choose("comparison", comparison, self.lists.comparisons)
        by_language = words if isinstance(words, Mapping) else {self.config.languages[0]: words}
        for language in by_language:
            _choose("language", language, self.config.languages)
        spelt = {
            language: found
            for language, listed in by_language.items()
            if (found := self._spell_all(listed))
        }
        if question != Analysis.TURN and bool(spelt) == (question in ON_GROUPS):
            raise UserError(f"'{question}' {'takes no' if spelt else 'needs some'} words")
        asker = self._asker.with_target(spelt, comparison)
        if question != SERIES:
            return asker.ask(Analysis(question), self._events(event))
        listed = [word for each in spelt.values() for word in each]
        bias = (
            self.bias(listed, name).assign(comparison=name, target="words")
            for name in asker.lists.comparisons
        )
        return asker.correlate(self._outside(series), pd.concat(bias))

    def _events(self, event: str | Mapping[str, Any] | None) -> dict[str, Event]:
        if isinstance(event, Mapping):
            return {"event": checked(Event, event, "event")}
        if event is not None:
            _choose("event", event, self.config.events)
        return {name: each for name, each in self.config.events.items() if event in (None, name)}

    def _outside(self, series: str | Path | Mapping | None) -> list[Value]:
        if series is None:
            raise UserError("give `series`: a file, a mapping with `path`, or values by year")
        if isinstance(series, Mapping) and "path" not in series:
            return sorted(("", int(year), float(value)) for year, value in series.items())
        options = series if isinstance(series, Mapping) else {"path": series}
        return load_series(
            checked(OutsideTable, {**options, "path": str(options["path"])}, "series"), self._spell
        )
