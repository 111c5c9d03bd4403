"""The stages of a study: when each runs, what it depends on, and what it makes."""

from typing import Any, NamedTuple

from pressdrift.config.study import Config
from pressdrift.scores.wordlists import WordLists

_ANALYSIS_CODE = (
    "analyses",
    "controls",
    "scores",
    "statistics",
    "tables.py",
    "pipeline/analyse.py",
)
_FIGURE_CODE = ("figures", "pipeline/draw.py")


class Stage(NamedTuple):
    """A stage is redone when its `settings`, its `code` or a stage that it `needs` changes."""

    needs: tuple[str, ...]
    settings: Any = None
    tables: tuple[str, ...] = ()
    active: object = True
    code: tuple[str, ...] = _ANALYSIS_CODE


def analysis_stages(config: Config, lists: WordLists, series: object) -> dict[str, Stage]:
    """All stages from the models on, in an order in which they can run."""
    pairs = (lists.groups, lists.comparisons)
    fine = config.periods.fine is not None
    has_traits = config.traits is not None
    bias = (pairs, lists.targets, config.scoring.distance)
    traits = (pairs, lists.traits, config.scoring.model_dump(exclude={"distance"}))
    weat = (lists.groups, lists.attributes)
    tables = {
        "bias": Stage(
            ("models",), bias, ("bias", "bias_means", "word_shifts", "variance"), lists.targets
        ),
        "trends": Stage(
            ("bias",),
            config.sampling,
            ("trends", "trend_lines", "model_comparison", "directions"),
            lists.targets,
        ),
        "traits": Stage(("models",), traits, ("associations", "top_traits", "valence"), has_traits),
        "correlations": Stage(
            ("models",),
            (lists.groups, list(lists.traits)),
            ("correlations", "reliability"),
            has_traits and fine,
        ),
        "weat": Stage(("models",), weat, ("weat",), lists.attributes and fine),
        "events": Stage(("weat",), config.events, ("events",), config.events),
        "measures": Stage(("models",), (bias, config.measures), ("measures",), config.measures),
        "bias_controls": Stage(("models",), bias, (), lists.targets),
        "valence_controls": Stage(("models",), traits, (), has_traits and lists.comparisons),
        "event_controls": Stage(("models",), (weat, config.events), (), config.events),
        "sources": Stage(
            ("bias_controls",),
            (config.families, config.sampling),
            ("source_slopes",),
            lists.targets,
        ),
        "findings": Stage(CONTROLS, None, ("findings",)),
    }
    figures = {
        f"{kind}_figures": Stage(
            needs,
            (config.figures, lists.comparisons, extra),
            active=needs[0] not in tables or tables[needs[0]].active,
            code=_FIGURE_CODE,
        )
        for kind, needs, extra in (
            ("corpus", ("models",), None),
            ("bias", ("bias",), None),
            ("trends", ("trends", "bias", "sources"), series),
            ("traits", ("traits",), None),
            ("correlations", ("correlations",), config.events),
            ("weat", ("weat", "events"), None),
            ("measures", ("measures",), None),
            ("findings", ("findings",), None),
        )
    }
    return tables | figures


CONTROLS = ("bias_controls", "valence_controls", "event_controls")
