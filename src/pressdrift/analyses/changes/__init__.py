"""When a list's bias changed, where it differs between sources, and which other words moved."""

from pressdrift.analyses import ReportSection
from pressdrift.config.study import Config


def _methods(config: Config) -> str:
    return (
        "Steps, turns and gaps between sources were tested on runs of consecutive issues, by the "
        "counts and by the mean bias of the words within ten words, net of a smooth trend. A "
        "turn's p allows for the search over dates."
    )


SECTION = ReportSection(
    "Gaps and other words",
    "How the sources differ, and the words of the whole vocabulary that moved most.",
    ("gaps", "movers"),
    _methods,
)
