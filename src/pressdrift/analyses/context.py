"""What every analysis works from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from pressdrift.config.study import Config
from pressdrift.files import fingerprint
from pressdrift.scores.wordlists import WordLists
from pressdrift.training.catalogue import Catalogue, periods_of

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

Tables = dict[str, pd.DataFrame]
PERIOD = ["source", "start", "end"]


@dataclass(frozen=True)
class Context:
    config: Config
    lists: WordLists
    catalogue: Catalogue

    @property
    def x(self) -> pd.Series:
        """Each coarse period's index from 0, by its first year."""
        periods = periods_of(self.config.years, self.config.periods.coarse.years)
        return pd.Series(range(len(periods)), [start for start, _ in periods])

    def seed(self, *names: str) -> int:
        """A seed of its own for each fit, so that adding a target changes no other."""
        return int(fingerprint(self.config.training.seed, names)[:8], 16)

    def score(
        self, scorer: Callable[[KeyedVectors], pd.DataFrame], resolution: str, *kinds: str
    ) -> list[pd.DataFrame]:
        """A table for each real model and each control of the given kinds."""
        models = self.catalogue.each(resolution, *kinds)
        return [scorer(model).assign(**entry.place) for entry, model in models]


def ordered(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """Rows grouped by the columns, whose values keep the order of their first appearance."""
    codes = pd.DataFrame({c: pd.factorize(table[c])[0] for c in columns})
    return table.iloc[codes.sort_values(list(columns), kind="stable").index].reset_index(drop=True)
