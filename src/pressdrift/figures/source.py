"""What figures are drawn from."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import pandas as pd

from pressdrift.config.study import Config


class Results(NamedTuple):
    config: Config
    table: Callable[[str], pd.DataFrame]
    series: Mapping[str, Mapping[int, float]]


def where(table: pd.DataFrame, **values: object) -> pd.DataFrame:
    for column, value in values.items():
        table = table[table[column] == value]
    return table
