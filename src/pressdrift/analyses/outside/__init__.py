"""Whether the bias tracks the world, as an outside table has it."""

from pressdrift.analyses import ReportSection
from pressdrift.config.study import Config


def _methods(config: Config) -> str:
    return (
        "Correlations with outside series are net of a linear trend in each, with intervals from "
        "the effective number of years. Those with tables by word take the words as their units."
    )


SECTION = ReportSection(
    "The world outside",
    "How closely the bias follows figures from outside the text.",
    ("series_correlations",),
    _methods,
)
