"""The whole config: one study."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from pressdrift.config.analysis import Controls, Event, Figures, Measure, Periods, Sampling, Scoring
from pressdrift.config.base import OneOrMore, Section, suggest
from pressdrift.config.corpus import CorpusEntry
from pressdrift.config.lexicon import Lexicon
from pressdrift.config.text import PRESETS, Preprocess, Training, listify
from pressdrift.config.vectors import VectorsEntry

ALL_SOURCES = "all"
_UNSPACED = ("bo", "dz", "ii", "ja", "km", "lo", "my", "th")

Year = Annotated[int, Field(ge=1, le=9999)]


class Attributes(Section):
    """The two poles of the WEAT score."""

    pleasant: Lexicon
    """Pleasant words."""
    unpleasant: Lexicon
    """Unpleasant words."""


class Design(NamedTuple):
    """The part of a config that says which models there are."""

    years: tuple[int, int]
    periods: Periods
    training: Training
    controls: Controls


class Config(Section):
    """One study. An analysis runs when its inputs are here."""

    name: str
    """Outputs go to `results/<name>/`."""
    language: str
    """An ISO 639-1 code. `zh` is segmented; the others are split at non-letters."""
    preset: Literal["dutch-newspapers", "peoples-daily"] | None = None
    """Fills `preprocess` and `training` with a paper's settings. Your own keys win."""
    corpus: OneOrMore[CorpusEntry] = Field(default_factory=list)
    """The text. Required, unless `vectors` is given."""
    vectors: OneOrMore[VectorsEntry] = Field(default_factory=list)
    """Vectors trained elsewhere, in place of `corpus`."""
    years: tuple[Year, Year]
    """The first and the last year."""
    periods: Periods = Periods()
    """How the years are cut."""
    preprocess: Preprocess = Preprocess()
    """Which words are trained."""
    training: Training = Training()
    """The word2vec settings, which mean what gensim's do."""
    groups: dict[str, Lexicon] = Field(min_length=1)
    """Each group's name and its labels."""
    comparisons: dict[str, tuple[str, str]] = Field(default_factory=dict)
    """Named pairs of groups. Positive bias leans to the first."""
    targets: dict[str, Lexicon] = Field(default_factory=dict)
    """Named word lists whose bias is measured."""
    traits: Lexicon | None = None
    """Traits with their valence."""
    attributes: Attributes | None = None
    """Pleasant and unpleasant words."""
    events: dict[str, Event] = Field(default_factory=dict)
    """Named events. They need `attributes` and fine periods."""
    families: dict[str, OneOrMore[str]] = Field(default_factory=dict)
    """Named sets of sources, whose slopes are compared."""
    series: dict[str, str] = Field(default_factory=dict)
    """Named `year,value` files, each drawn beside the trends."""
    measures: dict[str, Measure] = Field(default_factory=dict)
    """Named standard measures, computed for each source and coarse period."""
    controls: Controls = Controls()
    """Which control models are trained."""
    scoring: Scoring = Scoring()
    """Distances and thresholds."""
    sampling: Sampling = Sampling()
    """The sampler behind the Bayesian trends."""
    figures: Figures = Figures()
    """The look of the figures."""

    @property
    def results(self) -> Path:
        return Path("results") / self.name

    @property
    def segmenter(self) -> str | None:
        chosen = self.preprocess.segmenter
        return chosen if self.language == "zh" and chosen != "spaces" else None

    @property
    def design(self) -> Design:
        return Design(self.years, self.periods, self.training, self.controls)

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        # A key with nothing under it, as when its entries are commented out, is not given.
        given = {k: v for k, v in given.items() if v is not None or k not in cls.model_fields}
        for section, values in PRESETS.get(str(given.get("preset")), {}).items():
            typed = given.get(section, {})
            if isinstance(typed, dict):
                given[section] = values | typed
                if "keep" in values:
                    given[section]["keep"] = values["keep"] + (listify(typed.get("keep")) or [])
        return given

    @field_validator("name")
    @classmethod
    def _folder_name(cls, name: str) -> str:
        if not name[:1].isalnum() or not all(c.isalnum() or c in " ._-" for c in name):
            raise ValueError("it names a folder; use letters, digits, spaces, '.', '_' and '-'")
        return name

    @field_validator("language")
    @classmethod
    def _language_code(cls, code: str) -> str:
        from babel import Locale

        code, names = code.lower(), Locale("en").languages
        if len(code) != 2 or code not in names:
            from babel.core import get_global

            spoken = get_global("likely_subtags").get(f"und_{code.upper()}", "").partition("_")[0]
            hint = f"for {names[spoken]} write {spoken}" if spoken in names else "try en, nl or zh"
            raise ValueError(f"use a two-letter ISO 639-1 code, which '{code}' is not; {hint}")
        return code

    @model_validator(mode="after")
    def _words_can_be_told_apart(self) -> Self:
        if self.corpus and self.language in _UNSPACED and self.preprocess.segmenter != "spaces":
            raise ValueError(
                f"language: there is no segmenter for '{self.language}', which has no spaces "
                "between words; segment the text first, and set `preprocess.segmenter: spaces`"
            )
        return self

    @model_validator(mode="after")
    def _one_kind_of_input(self) -> Self:
        if bool(self.corpus) == bool(self.vectors):
            raise ValueError("corpus: give either `corpus` (text) or `vectors` (trained models)")
        if self.years[0] > self.years[1]:
            raise ValueError("years: put the first year before the last, as in [1950, 1989]")
        return self

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        for name, pair in self.comparisons.items():
            for group in pair:
                require_known(f"comparisons.{name}", "group", group, [*self.groups])
            if pair[0] == pair[1]:
                raise ValueError(f"comparisons.{name}: name two different groups")
        if self.targets and not self.comparisons:
            raise ValueError("targets: add `comparisons`, such as {gender: [woman, man]}")
        for name, measure in self.measures.items():
            require_known(f"measures.{name}", "comparison", measure.comparison, [*self.comparisons])
        members = Counter(source for family in self.families.values() for source in family)
        for source in (source for source, times in members.items() if times > 1):
            raise ValueError(f"families: '{source}' is listed twice; keep it in one family")
        return self

    @model_validator(mode="after")
    def _events_can_be_tested(self) -> Self:
        first, last = self.years
        for name, event in self.events.items():
            if self.attributes is None or self.periods.fine is None:
                raise ValueError("events: they need `attributes` and `periods.fine`; add both")
            if not first < event.year <= last:
                raise ValueError(f"events.{name}.year: use a year from {first + 1} to {last}")
        return self


def require_known(key: str, kind: str, name: str, known: list[str]) -> None:
    if name not in known:
        remedy = suggest(name, known) if known else f"define a {kind} first"
        raise ValueError(f"{key}: there is no {kind} '{name}'; {remedy}")
