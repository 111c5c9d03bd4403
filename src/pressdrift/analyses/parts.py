"""Running an analysis for only those groups whose labels have changed since its last run."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from pressdrift.kept import Kept
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.stats.evidence import Finding
from pressdrift.tables import TEXT_COLUMNS, stack


def _share(result: pd.DataFrame | list[Finding], part: WordLists) -> Any:
    """The part's rows of a table, by column; or its findings."""
    if isinstance(result, pd.DataFrame):
        return result[result["comparison"].isin([*part.comparisons])].to_dict("list")
    return [
        finding
        for finding in result
        if finding.row.get("comparison") in part.comparisons
        or finding.row.get("group") in part.groups
    ]


def _joined(shares: list[Any]) -> pd.DataFrame | list[Finding]:
    if isinstance(shares[0], list):
        return [Finding(**finding) for share in shares for finding in share]
    table = pd.DataFrame({name: [v for share in shares for v in share[name]] for name in shares[0]})
    text = dict.fromkeys(TEXT_COLUMNS.intersection(table.columns), "str")
    return stack([table.astype(text)], [*table.columns])


def analyse_changed(
    function: Callable[..., Mapping[str, Any]], kept: Kept, state: Any, /, **given: Any
) -> dict[str, Any]:
    """What the function gives, in the order of the lists' `parts`.

    `state` stands for all that it is given but the lists. A part's findings and rows must be the
    same to the last bit whichever others it is given with, or a result would depend on past edits.
    """
    lists: WordLists = given["lists"]
    # Targets are only ever placed between two groups.
    parts = [part for part in lists.parts() if part.comparisons or not lists.targets]

    def make(numbers: list[int]) -> list[dict[str, Any]]:
        changed = lists.of_groups([name for number in numbers for name in parts[number].groups])
        results = function(**given | {"lists": changed})
        return [{name: _share(r, parts[n]) for name, r in results.items()} for n in numbers]

    language = given["models"].entries[0].language
    shares = kept.several(make, [(state, language, part) for part in parts])
    return {name: _joined([share[name] for share in shares]) for name in shares[0]}
