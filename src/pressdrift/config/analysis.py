"""The sections that say what is compared and how it is tested."""

import datetime
from typing import Any, Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from pressdrift.config.base import Section
from pressdrift.parsing.dates import parse_date
from pressdrift.periods import Period, add_months, day_before


class Length(Section):
    """A length of time, in years or in months."""

    years: PositiveInt | None = None
    """A number of years."""
    months: PositiveInt | None = None
    """A number of months, in place of `years`."""

    @model_validator(mode="before")
    @classmethod
    def _months_replace_years(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("months") is not None:
            if given.get("years") is not None:
                raise ValueError("give `years` or `months`, and not both")
            return given | {"years": None}
        return given

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if not (self.years or self.months):
            raise ValueError("give `years` or `months`")
        return self

    @property
    def in_months(self) -> int:
        return self.months or 12 * (self.years or 0)

    def __str__(self) -> str:
        return f"{self.months}-month" if self.months else f"{self.years}-year"


class Coarse(Length):
    """The periods behind bias, trends and traits."""

    years: PositiveInt | None = 10
    """The length of a period. The last one ends with the study."""


class Fine(Length):
    """The periods behind correlations and the tests of WEAT scores."""

    years: PositiveInt | None = 1
    """The length of a period."""
    pooled: bool = False
    """Join all sources, if there are several, as the source `all`."""


class Periods(Section):
    """How the years are cut. Periods count from the study's first year."""

    coarse: Coarse = Coarse()
    """Long periods."""
    fine: Fine | None = Fine()
    """Short periods; `null` turns them off."""
    min_tokens: PositiveInt = 2000
    """A period with fewer tokens gets no model."""


class Event(Section):
    """A moment at which a target's bias or a group's WEAT score may have stepped."""

    year: int | None = Field(None, ge=1, le=9999)
    """The first year after the change."""
    date: datetime.date | None = None
    """The first day after the change, such as `1918-11-11`, in place of `year`."""
    window: Length = Length(years=5)
    """The time compared on each side: `{months: 6}`, or a number of years, by default 5."""

    @field_validator("window", mode="before")
    @classmethod
    def _number_of_years(cls, given: Any) -> Any:
        return given if isinstance(given, dict | Length) else {"years": given}

    @field_validator("date", mode="before")
    @classmethod
    def _full_date(cls, given: Any) -> Any:
        if not isinstance(given, str | int):
            return given
        parsed = parse_date(str(given))
        if not parsed or len(parsed.text) < 10 or parsed.text[4] != "-":
            raise ValueError("write a whole date, such as 1918-11-11, or else use `year`")
        return parsed.text

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.year is None) == (self.date is None):
            raise ValueError("give either `year` or `date`")
        return self

    @property
    def day(self) -> datetime.date:
        return self.date or datetime.date(self.year or 1, 1, 1)

    @property
    def when(self) -> str:
        return f"{self.date.day} {self.date:%B %Y}" if self.date else str(self.year)

    @property
    def windows(self) -> tuple[Period, Period]:
        """Before and after."""
        first, end = (add_months(self.day, n * self.window.in_months) for n in (-1, 1))
        before = Period(first.isoformat(), day_before(self.day))
        return before, Period(self.day.isoformat(), day_before(end))


class OutsideTable(Section):
    """Figures from outside the text, by year or by word and year."""

    path: str
    """A CSV file or a workbook."""
    year: str | None = None
    """The column with the years, if it is not called `year`."""
    value: str | None = None
    """The column with the figures, if several could be."""
    word: str | None = None
    """The column with the words. `word`, `occupation` and the like are found unaided."""

    @model_validator(mode="before")
    @classmethod
    def _only_a_path(cls, given: Any) -> Any:
        return {"path": given} if isinstance(given, str) else given


class Controls(Section):
    """The extra models that tell a change from noise."""

    shuffles: int | None = Field(None, ge=0, le=999)
    """Copies of the coarse periods with dates shuffled, for the noise bands, and for the tests of
    separate vectors. By default 5 where each must be trained, and 9 for shared vectors. With 0,
    the tests that need no training remain."""
    halves: bool = True
    """Make vectors for two disjoint halves of each fine period, for its reliability."""
    resamples: int = Field(0, ge=0, le=999)
    """Copies of each period with issues drawn with replacement, for intervals in the tables."""

    @model_validator(mode="after")
    def _enough_for_a_spread(self) -> Self:
        if 1 in (self.shuffles, self.resamples):
            raise ValueError("one shuffle or resample has no spread; use 0, or 2 or more")
        return self

    def number_of_shuffles(self, *, retrained: bool) -> int:
        return (5 if retrained else 9) if self.shuffles is None else self.shuffles


class Scoring(Section):
    """Choices that the papers leave open."""

    distance: Literal["euclidean", "cosine"] = "euclidean"
    """The distance from a word to a group, in the bias."""
    mac_threshold: float = Field(0.2, ge=-1, le=1)
    """A trait is eligible for a group in a period when its MAC is at least this."""
    min_periods: PositiveInt = 3
    """AggDiffMAC needs a trait to be eligible in this many periods."""
    top: PositiveInt = 10
    """The length of the lists of top traits."""


class Sampling(Section):
    """The NUTS sampler behind the Bayesian trends."""

    draws: int = Field(5000, ge=10)
    """Draws kept per chain."""
    tune: int = Field(1500, ge=10)
    """Tuning steps per chain."""
    chains: int = Field(4, ge=2)
    """Independent chains."""


class Measure(Section):
    """One of the field's standard measures, for `measures.csv`."""

    method: Literal["weat", "sc_weat", "rnd", "ect", "ripa", "rnsb", "semaxis"]
    """The measure."""
    comparison: str
    """A name under `comparisons`."""
    target: str
    """A name under `targets`."""
    contrast: str | None = None
    """The second target, which `weat` needs."""

    @model_validator(mode="after")
    def _contrast_for_weat(self) -> Self:
        if (self.method == "weat") != (self.contrast is not None):
            raise ValueError("`contrast` goes with `method: weat`, and with no other method")
        return self
