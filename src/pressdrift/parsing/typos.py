"""Names in a config that match nothing in the data."""

from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches

from pressdrift.errors import UserError
from pressdrift.parsing.cells import fold, readings


def unmatched(
    key: str, names: Collection[str], found: Iterable[str], meant: Iterable[str] = ()
) -> Iterator[str]:
    """A line on each name that is not found. UserError if one looks like a slip.

    A value that the config spells correctly elsewhere, among `names` or `meant`, is no slip's goal.
    """
    values = {fold(value): value for value in found}
    free = sorted(values.keys() - {*map(fold, [*names, *meant])})
    for name in (name for name in names if fold(name) not in values and not readings(name)):
        if close := get_close_matches(fold(name), free, 1, 0.8):
            raise UserError(
                f"{key}: '{name}' matches nothing; did you mean '{values[close[0]]}'? "
                "If not, take it out"
            )
        yield f"{key}: '{name}' matches nothing, so it had no effect."
