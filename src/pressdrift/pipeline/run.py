"""One invocation of the pipeline: the study as it is now, against the results on disk.

Each stage has a key made of everything that it depends on, and an empty *stamp* file of that name
is among its inputs. So staleness is a matter of content, and needs neither file times nor
Snakemake's own records.
"""

from functools import cache, cached_property
from pathlib import Path

import pressdrift
from pressdrift.config.study import Config
from pressdrift.files import fingerprint, remove
from pressdrift.inputs.vectors import VectorFile, list_vectors
from pressdrift.layout import Layout
from pressdrift.lexicons import load_series
from pressdrift.pipeline.batches import Plan
from pressdrift.pipeline.stages import CONTROLS, Stage, analysis_stages
from pressdrift.pipeline.survey import Checksums, InputFile, Shard, describe, find_shards
from pressdrift.scores.wordlists import WordLists, lexicon_paths
from pressdrift.tokens.rules import SplitRules, WordFilter
from pressdrift.training.catalogue import REAL

_READING_CODE = ("corpus", "inputs", "tokens")
_PLANNING_CODE = ("training", "pipeline/batches.py", "pipeline/prepare.py")


@cache
def code_fingerprint(*parts: str) -> str:
    """Changes with the source of these modules and subpackages, but not with a reinstall."""
    package = Path(pressdrift.__file__).parent
    paths = [package / part for part in parts]
    files = [
        file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
    ]
    sources = (f for f in files if f.is_file() and "__pycache__" not in f.parts)
    return fingerprint([file.read_text(encoding="utf-8") for file in sources])


class Run:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.layout = Layout(config.results)
        self.lists = WordLists.load(config)
        self.series = {name: load_series(path) for name, path in config.series.items()}
        self._keys: dict[str, str] = {}

    @cached_property
    def checksums(self) -> Checksums:
        return Checksums(self.layout.work / "checksums.json")

    @cached_property
    def shards(self) -> dict[str, Shard]:
        config = self.config
        settings = (SplitRules.of(config), config.name, config.years)
        return find_shards(config, self.checksums, (settings, code_fingerprint(*_READING_CODE)))

    @cached_property
    def vector_files(self) -> dict[str, VectorFile]:
        """The models trained elsewhere, by key."""
        files = [f for entry in self.config.vectors for f in list_vectors(entry, self.config.name)]
        return {
            fingerprint(self._describe(file.files).checksum, file._replace(files=[])): file
            for file in files
        }

    def _describe(self, paths: list[Path]) -> InputFile:
        return describe(str(paths[0]), paths, self.checksums)

    @cached_property
    def input_files(self) -> list[InputFile]:
        """Every file that the results depend on."""
        config = self.config
        others = [
            config.preprocess.stopwords,
            config.preprocess.dictionary,
            *config.series.values(),
        ]
        paths = [*lexicon_paths(config), *(Path(o) for o in others if isinstance(o, str))]
        return [
            *(file for shard in self.shards.values() for file in shard.files),
            *(self._describe(file.files) for file in self.vector_files.values()),
            *(self._describe([path]) for path in dict.fromkeys(paths)),
        ]

    @cached_property
    def stages(self) -> dict[str, Stage]:
        """Every stage, active or not. Settings that take time to work out are functions."""
        config, has_text = self.config, self.config.corpus
        plan = (config.years, config.periods, config.training, config.controls)
        stages = {
            "store": Stage(
                (),
                lambda: (list(self.shards), WordFilter.of(config).settings()),
                ("records",),
                has_text,
                _READING_CODE,
            ),
            "audit": Stage(
                ("store",),
                (self.lists, config.periods.coarse, config.training.min_count),
                ("audit", "audit_warnings", "text_quality"),
                has_text,
            ),
            "plan": Stage(("store",), lambda: (plan, list(self.vector_files)), code=_PLANNING_CODE),
            "models": Stage(("plan",), tables=("corpus",), code=()),
            **analysis_stages(config, self.lists, self.series),
        }
        report = Stage(
            tuple(stages),
            lambda: (config, self.inputs()),
            code=("report", "study.py", "pipeline/finish.py"),
        )
        return stages | {"report": report}

    def inputs(self) -> list[dict[str, object]]:
        """The input files as the manifest lists them."""
        return [{"file": f.name, "bytes": f.size, "xxh3_128": f.checksum} for f in self.input_files]

    def active(self, *names: str) -> list[str]:
        """Those of the stages, by default of all, that the config asks for."""
        return [name for name in names or self.stages if self.stages[name].active]

    def needs(self, name: str) -> list[str]:
        return [need for need in self.stages[name].needs if self.stages[need].active]

    def key(self, name: str) -> str:
        if name not in self._keys:
            stage = self.stages[name]
            settings = stage.settings() if callable(stage.settings) else stage.settings
            earlier = [self.key(need) for need in self.needs(name)]
            self._keys[name] = fingerprint(settings, code_fingerprint(*stage.code), earlier)
        return self._keys[name]

    def stamp(self, name: str) -> Path:
        return self.layout.stamp(name, self.key(name))

    def outputs(self, name: str) -> list[Path]:
        """What a stage makes. Those without a suffix are folders."""
        layout = self.layout
        others = {
            "store": [layout.store],
            "plan": [layout.plan],
            "models": [layout.models, layout.vocabulary],
            "trends": [layout.posteriors("trends")],
            "sources": [layout.posteriors("sources")],
            "report": [layout.report, layout.passages, layout.manifest, layout.root / "latex"],
            **{stage: [layout.findings(stage)] for stage in CONTROLS},
        }
        others["bias_controls"].append(layout.net_bias)
        if name.endswith("_figures"):
            return [layout.figures(name.removesuffix("_figures"))]
        return [*map(layout.table, self.stages[name].tables), *others.get(name, [])]

    def wanted(self, *names: str) -> list[Path]:
        """What a target asks for: the outputs and stamps of these stages and all before them."""
        stages = set(self.active(*names)) if names else set()
        for name in reversed(self.stages):
            stages.update(self.needs(name) if name in stages else ())
        ordered = [name for name in self.stages if name in stages]
        return [path for name in ordered for path in (self.stamp(name), *self.outputs(name))]

    def is_current(self, name: str) -> bool:
        outputs = [self.stamp(name), *self.outputs(name)] if self.stages[name].active else []
        return bool(outputs) and all(path.exists() for path in outputs)

    def notice_deleted_models(self) -> None:
        """Models are no rule's declared output, so forget the jobs that made any missing one."""
        layout = self.layout
        if not layout.plan.exists():
            return
        plan = Plan.read(layout.plan)
        waiting = {
            key
            for name, batch in plan.batches.items()
            if not layout.batch(name).exists()
            for key in batch.models
        }
        models = [model for model in plan.models if model.key and model.key not in waiting]
        if not all((layout.trained / str(model.key)).exists() for model in models):
            remove(layout.plan)
        if not all(
            layout.model(m.source, m.start, m.end).exists() for m in models if m.variant == REAL
        ):
            remove(layout.vocabulary)

    def set_aside_outdated(self) -> None:
        """Move results that the config has overtaken, so that none passes for a current one."""
        for name, stage in self.stages.items():
            if stage.active and self.stamp(name).exists():
                continue
            for path in self.outputs(name):
                if path.exists() and self.layout.work in path.parents:
                    remove(path)
                elif path.exists():
                    aside = self.layout.outdated / path.relative_to(self.layout.root)
                    aside.parent.mkdir(parents=True, exist_ok=True)
                    remove(aside)
                    path.rename(aside)
