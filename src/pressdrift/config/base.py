"""What every section of the config has in common."""

from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

T = TypeVar("T")

OneOrMore = Annotated[
    list[T], BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
]


def suggest(unknown: str, known: list[str]) -> str:
    """The remedy for a name that does not exist: the nearest known one, or else all of them."""
    nearest = get_close_matches(unknown.lower(), known, n=1, cutoff=0.5)
    return f"did you mean '{nearest[0]}'?" if nearest else f"use one of: {', '.join(known)}"


class Section(BaseModel):
    """A mapping in the config. Its fields' docstrings make the config reference.

    The loader hands over every scalar as the text that was typed, and Pydantic converts it.
    """

    model_config = ConfigDict(
        frozen=True,
        use_attribute_docstrings=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'; {suggest(str(key), [*cls.model_fields])}")
        return given
