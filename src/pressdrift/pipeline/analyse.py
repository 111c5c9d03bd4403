"""The jobs from models to tables. Each imports only its own analysis, to start quickly."""

import pickle
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import pandas as pd

from pressdrift.analyses.context import Context, Tables
from pressdrift.config.study import Config
from pressdrift.files import whole
from pressdrift.layout import Layout
from pressdrift.pipeline.batches import Plan
from pressdrift.scores.wordlists import WordLists
from pressdrift.tables import read_table, write_table
from pressdrift.training.catalogue import Catalogue


def open_catalogue(layout: Layout) -> Catalogue:
    def load(key: str) -> object:
        from pressdrift.training.models import load_model

        return load_model(layout.trained / key)

    return Catalogue(Plan.read(layout.plan).models, load)


class Analyses:
    """A method per stage, which gives the stage's tables."""

    def __init__(self, config: Config, lists: WordLists, inputs: Iterable[str], cores: int) -> None:
        self._config, self._lists, self._cores = config, lists, cores
        self._inputs = [Path(path) for path in inputs]
        self._layout = Layout(config.results)

    def run(self, stage: str) -> None:
        for name, table in getattr(self, stage)().items():
            write_table(table, self._layout.table(name))

    @cached_property
    def _counts(self) -> pd.Series:
        return pd.read_parquet(self._layout.vocabulary).set_index("word")["count"]

    @cached_property
    def _context(self) -> Context:
        lists = self._lists.expanded(self._counts.index.tolist())
        return Context(self._config, lists, open_catalogue(self._layout))

    def _keep(self, stage: str, findings: Iterable[object]) -> Tables:
        with whole(self._layout.findings(stage)) as partial:
            partial.write_bytes(pickle.dumps(list(findings)))
        return {}

    def audit(self) -> Tables:
        from pressdrift.analyses.audit import audit_lexicons
        from pressdrift.tokens.store import TokenStore

        return audit_lexicons(self._config, self._lists, TokenStore(self._layout.store))

    def bias(self) -> Tables:
        from pressdrift.analyses.bias import analyse_bias

        return analyse_bias(self._context)

    def trends(self) -> Tables:
        from pressdrift.analyses.trends import analyse_trends

        bias = read_table(self._layout.table("bias"))
        with whole(self._layout.posteriors("trends"), folder=True) as folder:
            return analyse_trends(self._context, bias, folder, self._cores)

    def traits(self) -> Tables:
        from pressdrift.analyses.traits import analyse_traits

        return analyse_traits(self._context)

    def correlations(self) -> Tables:
        from pressdrift.analyses.correlations import analyse_correlations

        return analyse_correlations(self._context)

    def weat(self) -> Tables:
        from pressdrift.analyses.weat import analyse_weat

        return analyse_weat(self._context)

    def events(self) -> Tables:
        from pressdrift.analyses.weat import analyse_events

        return analyse_events(self._context, read_table(self._layout.table("weat")))

    def measures(self) -> Tables:
        from pressdrift.analyses.measures import analyse_measures

        return analyse_measures(self._context)

    def bias_controls(self) -> Tables:
        from pressdrift.controls.bias import bias_findings

        context, counts = self._context, self._counts[self._counts > 0]
        distance = self._config.scoring.distance
        findings, net = bias_findings(context.catalogue, context.lists, counts, context.x, distance)
        with whole(self._layout.net_bias) as partial:
            net.to_parquet(partial)
        return self._keep("bias_controls", findings)

    def valence_controls(self) -> Tables:
        from pressdrift.controls.valence import valence_findings

        context = self._context
        findings = valence_findings(
            context.catalogue, context.lists, context.x, self._config.scoring
        )
        return self._keep("valence_controls", findings)

    def event_controls(self) -> Tables:
        from pressdrift.controls.events import event_findings

        findings = event_findings(self._context.catalogue, self._context.lists, self._config.events)
        return self._keep("event_controls", findings)

    def sources(self) -> Tables:
        from pressdrift.analyses.sources import analyse_sources

        net = pd.read_parquet(self._layout.net_bias)
        with whole(self._layout.posteriors("sources"), folder=True) as folder:
            return analyse_sources(self._context, net, folder, self._cores)

    def findings(self) -> Tables:
        from pressdrift.controls.inference import verdicts

        parts = [pickle.loads(p.read_bytes()) for p in self._inputs if p.suffix == ".pickle"]
        return {"findings": verdicts([finding for part in parts for finding in part])}
