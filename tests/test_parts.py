"""After an edit, only the changed groups are analysed, and the result is that of a fresh run."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from newspapers import LISTS, TOPICS, newspaper, train
from pydantic_core import to_json

from pressdrift.analyses.bias.findings import bias_findings
from pressdrift.analyses.changes.tables import find_changes
from pressdrift.analyses.correlations.findings import stability_findings
from pressdrift.analyses.parts import analyse_changed
from pressdrift.analyses.traits.findings import valence_findings
from pressdrift.analyses.weat.findings import weat_findings
from pressdrift.config.analysis import Event, Scoring
from pressdrift.kept import Kept
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.tables import as_csv
from pressdrift.training.adjustments import with_phrases

EVENTS = {"reform": Event(year=1970, window=10)}
# A label of another comparison, a phrase, a rare word, a target word, a trait, and a long list.
TOWN = ["she", "he his", "seldom", TOPICS[0][0], TOPICS[5][0], *np.ravel(TOPICS[10:13]).tolist()]
SEVERAL = WordLists(
    {"town": TOWN, "country": TOPICS[2], "lone": TOPICS[3], "a": [], "b": []} | LISTS.groups,
    {"place": ("town", "country"), "empty": ("a", "b")} | LISTS.comparisons,
    {"t": [*TOPICS[0], "seldom"]},
    {word: i % 5 - 2.0 for i, word in enumerate([*TOPICS[5], *TOPICS[6], "seldom"])},
    {"pleasant": TOPICS[7], "unpleasant": TOPICS[8]},
)
ANALYSES = [
    (bias_findings, "targets", {"distance": "euclidean"}),
    (
        find_changes,
        "targets",
        {"distance": "cosine", "events": EVENTS, "families": {}}
        | {"series": {"s": {year: year % 7 for year in range(1950, 1990)}}},
    ),
    (valence_findings, "traits", {"scoring": Scoring(mac_threshold=-1, top=5)}),
    (stability_findings, "traits", {}),
    (weat_findings, "attributes", {"events": EVENTS}),
]


@pytest.fixture(scope="module", params=["shared", "separate"])
def study(request, tmp_path_factory):
    records = [
        record | {"text": record["text"] + " seldom" * (number % 300 == 0)}
        for number, record in enumerate(newspaper(3))
    ]
    changes = {"controls": {"shuffles": 3, "halves": False}, "periods": {"fine": {"years": 4}}}
    return train(tmp_path_factory.mktemp("parts"), records, request.param, **changes)


def as_bytes(result):
    findings = to_json(result["findings"], inf_nan_mode="constants")
    return findings, *(as_csv(table) for name, table in result.items() if name != "findings")


@pytest.mark.parametrize(("function", "section", "settings"), ANALYSES)
def test_what_is_kept_and_what_is_redone_give_the_bits_of_a_fresh_run(
    study, tmp_path, function, section, settings
):
    asked = []

    def counted(**given):
        asked.append({*given["lists"].groups})
        return function(**given)

    def run(kept, state="the same", **groups):
        lists = replace(SEVERAL, groups=SEVERAL.groups | groups).only("comparisons", section)
        models = with_phrases(study.models, lists.words)
        given = {"models": models, "vocabulary": study.vocabulary, "lists": lists, "seed": 1}
        return analyse_changed(counted, kept, state, **given, **settings)

    woman = [*LISTS.groups["woman"], TOPICS[20][0]]
    run(Kept(tmp_path), town=TOPICS[1])
    run(Kept(tmp_path))
    edited = run(Kept(tmp_path), woman=woman)
    assert asked[1:] == [{"town", "country"}, {"woman", "man"}]
    assert as_bytes(edited) == as_bytes(run(Kept(), woman=woman))
    assert sum(np.isfinite(f.row.get("p", np.nan)) for f in edited["findings"]) >= 4
    run(Kept(tmp_path), "another", woman=woman)
    assert asked[-1] == asked[0]


@given(st.lists(st.sampled_from([*combinations("abcdef", 2)]), unique=True, max_size=6))
def test_parts_are_the_smallest_sets_of_groups_that_split_no_comparison(pairs):
    from scipy.sparse.csgraph import connected_components

    lists = WordLists({name: [name] for name in "abcdef"}, {a + b: (a, b) for a, b in pairs})
    links = np.array([[(a, b) in pairs for b in "abcdef"] for a in "abcdef"])
    parts = lists.parts()
    assert len(parts) == connected_components(links, directed=False)[0]
    assert sorted(name for part in parts for name in part.groups) == [*"abcdef"]
    assert sorted(c for part in parts for c in part.comparisons) == sorted(lists.comparisons)
