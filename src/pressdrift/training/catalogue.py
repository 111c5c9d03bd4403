"""The list of a study's models, from which every analysis takes the ones it needs."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pressdrift.errors import UserError
from pressdrift.parsing.cells import fold
from pressdrift.parsing.typos import unmatched
from pressdrift.periods import Period
from pressdrift.vectors import Vectors

if TYPE_CHECKING:
    from pressdrift.tokens.store import TokenStore
    from pressdrift.training.shared import SharedSpace


COARSE, FINE = "coarse", "fine"
REAL = "real"
BASE = "base"
"""The resolution and variant of the one model that shared vectors are derived from."""
HALVES = ("half-a", "half-b")

PERIOD = ["source", "first_day", "last_day"]


class Kind(StrEnum):
    """The first part of a variant's name, as in `shuffle-3`."""

    REAL = "real"
    SHUFFLE = "shuffle"
    HALF = "half"
    RESAMPLE = "resample"
    BASE = "base"


def kind(variant: str) -> Kind:
    return Kind(variant.partition("-")[0])


class PlannedModel(NamedTuple):
    """One variant of one source and period. With no `key` it has no model, and `note` says why."""

    resolution: str
    variant: str
    source: str
    first_day: str
    last_day: str
    key: str | None
    documents: int | None = None
    tokens: int | None = None
    vocabulary: int | None = None
    note: str | None = None
    seed: int | None = None
    base: str | None = None
    """For shared vectors, the key of the model that they are derived from."""
    language: str | None = None
    """In a study of several languages."""
    reprints: bool | None = None
    """Whether it is trained on every copy of a repeated passage."""

    @property
    def period(self) -> Period:
        return Period(self.first_day, self.last_day)

    @property
    def place(self) -> dict[str, Any]:
        """The columns that name the model in a table."""
        return {
            name: getattr(self, name) for name in ("variant", "source", "first_day", "last_day")
        }


@dataclass(frozen=True)
class Catalogue:
    entries: list[PlannedModel]
    open: Callable[[str], Vectors]
    x: dict[str, int]
    """Each coarse period's index from 0, by its first day."""
    store: TokenStore | None = None
    min_count: int = 1
    seed: int = 1
    shuffles: int = 0
    adjustments: tuple[Callable[[PlannedModel, Vectors], Vectors], ...] = ()
    """What is done to each model as it is loaded."""
    count_phrases: Callable[[str | None], Any] = lambda language: {}
    """The uses of the lists' phrases in a language's text."""
    memory: dict[tuple, tuple[Any, Any]] | None = None
    """In a notebook, what one question leaves for the next."""
    work: Path | None = None
    """In a job, the folder where it may leave things for later ones."""
    job: str = ""

    def remember[T](self, name: Hashable, given: Any, make: Callable[[], T]) -> T:
        """What `make` gives, or gave the last time for this name if `given` is the same."""
        if self.memory is None:
            return make()
        slot = (name, self.entries[0].language)
        if slot not in self.memory or self.memory[slot][0] != given:
            self.memory[slot] = given, make()
        return self.memory[slot][1]

    @cached_property
    def shared(self) -> SharedSpace:
        from pressdrift.training.shared import SharedSpace

        store, key = self.store, next(str(e.key) for e in self.entries if e.variant == BASE)
        assert store
        return self.remember("shared", key, lambda: SharedSpace(store, self.open(key)))

    def of_language(self, language: str | None) -> Catalogue:
        entries = [entry for entry in self.entries if entry.language == language]
        return replace(self, entries=entries, store=self.store and self.store.of_language(language))

    @property
    def periods(self) -> list[Period]:
        """The coarse ones."""
        return sorted({entry.period for entry in self.entries if entry.resolution == COARSE})

    def select(
        self, resolution: str, *kinds: Kind, source: str | None = None
    ) -> list[PlannedModel]:
        """The real models, and the controls of the given kinds, by source, variant and period."""
        return [
            entry
            for entry in self.entries
            if entry.key
            and entry.resolution == resolution
            and kind(entry.variant) in (REAL, *kinds)
            and source in (None, entry.source)
        ]

    def sources(self, resolution: str, *, with_model: bool = True) -> list[str]:
        entries = (
            e
            for e in self.entries
            if e.resolution == resolution and (e.key or (e.tokens and not with_model))
        )
        return list(dict.fromkeys(entry.source for entry in entries))

    def load(self, entry: PlannedModel) -> Vectors:
        model = self.open(str(entry.key))
        for change in self.adjustments:
            model = change(entry, model)
        return model

    def each(self, resolution: str, *kinds: Kind) -> Iterator[tuple[PlannedModel, Vectors]]:
        return ((entry, self.load(entry)) for entry in self.select(resolution, *kinds))


def check_families(families: dict[str, list[str]], models: list[PlannedModel]) -> list[str]:
    """A line on each member that is no source."""
    sources = {model.source for model in models if model.variant == REAL}
    meant = [source for members in families.values() for source in members]
    for family, source in ((name, s) for name, members in families.items() for s in members):
        for other in (o for o in sources if fold(o) == fold(source) and source not in sources):
            raise UserError(f"families.{family}: there is no source '{source}'; write '{other}'")
    return [
        line
        for family, members in families.items()
        for line in unmatched(f"families.{family}", members, sources, meant)
    ]
