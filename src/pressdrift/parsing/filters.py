"""Row filters such as `polarity >= 0.5` and `category = artikel | familiebericht`."""

import operator
import re
from functools import lru_cache

from pressdrift.parsing.cells import MISSING, ambiguous, fold, readings

_SYNTAX = re.compile(r"\s*([^<>=!]*[^<>=!\s])\s*(<=|>=|!=|==|=|<|>)\s*(?![<>=\s])(.*?)\s*")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Condition:
    """One test on one field. Text is compared without case, and numbers as numbers."""

    def __init__(self, text: str, decimal: str | None = None) -> None:
        parts = _SYNTAX.fullmatch(text)
        if not parts:
            raise ValueError(f"'{text}' is not a test; write it like 'kind = news' or 'page <= 2'")
        self.field, self.sign, value = parts.groups()
        self.text, self._decimal = f"{self.field} {self.sign} {value}".strip(), decimal
        self.values = {fold(choice.strip(" '\"")) for choice in value.split("|")}
        self._numbers = [number for choice in self.values for number in readings(choice)]
        if self.sign in _ORDERS and not len(self._numbers) == len(self.values) == 1:
            raise ValueError(f"'{text}' needs one number after {self.sign}, such as 1200 or 1.2")
        self.passes = lru_cache(maxsize=1024)(self._passes)

    def _passes(self, cell: str) -> bool:
        numbers = readings(cell, self._decimal)
        if self.sign in _ORDERS:
            if not numbers and fold(cell) not in MISSING:
                raise ValueError(
                    f"'{cell[:40]}' is not a number, so `filters` cannot test {self.text}"
                )
            outcomes = {_ORDERS[self.sign](number, self._numbers[0]) for number in numbers}
        else:
            is_listed = fold(cell) in self.values
            outcomes = {is_listed or number in self._numbers for number in numbers} or {is_listed}
        if len(outcomes) > 1:
            raise ambiguous(cell)
        return any(outcomes) != (self.sign == "!=")
