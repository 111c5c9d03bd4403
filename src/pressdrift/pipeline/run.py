"""One invocation of Snakemake: what it checks before any job, and what it says."""

import gc
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from pressdrift.config.study import Config
from pressdrift.errors import UserError
from pressdrift.files import fingerprint, read_cache
from pressdrift.formatting import on_undated
from pressdrift.layout import MIXED, Layout
from pressdrift.lexicons.series import by_kind, load_series
from pressdrift.lexicons.wordlists import WordLists, normaliser
from pressdrift.pipeline import estimate, lock
from pressdrift.pipeline.batches import TrainingPlan
from pressdrift.pipeline.input_files import InputFiles
from pressdrift.pipeline.launch import load_libraries
from pressdrift.pipeline.monitor import Monitor, say
from pressdrift.pipeline.runtime import user_errors
from pressdrift.pipeline.settings import SettingsFiles, is_cut_short
from pressdrift.pipeline.slurm import adapt_executor
from pressdrift.tokens.rules import check_labels
from pressdrift.training.cache import ModelCache
from pressdrift.training.catalogue import PlannedModel, check_families

_MOST_CLAIMS = 10


class Run:
    """`workflow` is Snakemake's. Cluster jobs load the Snakefile too, and change nothing."""

    latest: Run | None = None

    def __init__(self, config: Config, workflow: Any) -> None:
        self.config, self.layout, self._workflow = config, Layout(config.results), workflow
        self.lists, self.files = WordLists.load(config), InputFiles(config, self.layout)
        self._settings = SettingsFiles(self.layout)
        self._monitor: Monitor | None = None
        self._paths: dict[str, Path] = {}
        tables = {name: load_series(t, normaliser(config)) for name, t in config.series.items()}
        self.series, self.series_by_word = by_kind(tables)
        self._guess: list[PlannedModel] = []
        self.finished = False
        Run.latest = self
        # What is loaded by now stays, and searching it for garbage takes a fifth of a short run.
        gc.freeze()

    @property
    def executes(self) -> bool:
        workflow = self._workflow
        return bool(workflow.executor_plugin) and workflow.is_main_process and not workflow.dryrun

    @property
    def has_started(self) -> bool:
        return self._monitor is not None

    @property
    def cores(self) -> int:
        """The cores that training is shared among. On a cluster, jobs are sized by time alone."""
        on_cluster = self._workflow.remote_exec or self._workflow.non_local_exec
        return 1 if on_cluster else self._workflow.resource_settings.cores or 1

    def identify(self, config_files: list[Path]) -> list[str]:
        """What tells this config from another with the same `name`."""
        overrides = fingerprint(self._workflow.config_settings.config)
        return [overrides, *map(os.path.relpath, config_files)]

    def forces(self, *rules: str) -> bool:
        options = self._workflow.dag_settings
        return self._workflow.is_main_process and (
            any(options.forceall or r in options.forcerun for r in rules)
        )

    def settings(
        self, rule: str, redo: Callable[..., bool] | None = None, forced_by: str = "", **values: Any
    ) -> Callable[[Any], str]:
        """An input function for the rule's settings, which may be functions of the wildcards.

        The rule also runs when an output is damaged, or when `redo(changed)` says so.
        """

        @user_errors()
        def path(wildcards: Any) -> str:
            # `launch` gives a job its process, so Snakemake need not start a copy of itself. A
            # profile could say so too, but would not reach a cluster's grouped jobs.
            if execution := self._workflow.execution_settings:
                execution.use_threads = True
            name = "-".join([rule, *wildcards])
            if name not in self._paths and self._workflow.is_main_process:
                if self.executes:
                    lock.claim(self.layout.root)
                given = {k: v(wildcards) if callable(v) else v for k, v in values.items()}
                changed, forced = (
                    self._settings.differ(name, given),
                    self.forces(*(forced_by or rule).split()),
                )
                stale = bool(redo and redo(changed or forced)) or changed or forced
                if stale or (not wildcards and self._lacks_output(rule)):
                    self._paths[name] = self._settings.write(name, given, forced, not self.executes)
                    if self.executes and not self._workflow.non_local_exec:
                        load_libraries()
            return str(self._paths.setdefault(name, self._settings.path(name)))

        return path

    def _lacks_output(self, rule: str) -> bool:
        for path in map(Path, self._workflow.get_rule(rule).output):
            if not path.exists():
                return True
            if is_cut_short(path):
                say(f"{path} is damaged, so it is made again.")
                return True
        return False

    @cached_property
    @user_errors()
    def shards_to_read(self) -> list[str]:
        """The shards that the token store needs and lacks."""
        files, again = self.files, self.forces("tokenise")
        if files.store_is_current and not self.forces("tokenise", "store"):
            return []
        keys = [key for key in files.shards if again or not files.has_shard(key)]
        for key in (key for key in keys if files.shards[key].entry in files.unplugged):
            raise files.unplugged[files.shards[key].entry]
        return keys

    @user_errors()
    def refuse_audit(self, wildcards: Any) -> None:
        raise UserError("audit: it counts words in text, and this study has only `vectors`")

    def store_is_stale(self, changed: bool) -> bool:
        for number in self.files.unplugged:
            where = self.config.corpus[number].path
            say(f"{where} is not there, so the stored text is used and was not checked again.")
        if damage := self.files.store_damage:
            say(f"{damage} is damaged or missing, so the token store is made again.")
        return not self.files.store_is_current

    def plan_is_stale(self, changed: bool) -> bool:
        """Also refuses labels that cannot be trained, and says what training will take."""
        check_labels(self.config, self.lists)
        store_is_stale = self.config.corpus and not self.files.store_is_current
        if changed or store_is_stale or not read_cache(self.layout.plan):
            self._guess = estimate.guess_models(self.config, self.files.text_bytes)
            if self._guess:
                say(estimate.describe_guess(self.config.training, self._guess, self.cores))
            return False
        plan, cache = TrainingPlan.read(self.layout.plan), ModelCache(self.layout.trained)
        check_families(self.config.families, plan.models)
        missing = [model for model in plan.distinct_models if not cache.has(str(model.key))]
        if missing and self.config.corpus and self._workflow.dryrun:
            say(estimate.describe_plan(self.config.training, plan, missing, self.cores))
        waiting = (batch.models for batch in plan.waiting(self.layout.batches))
        return bool({model.key for model in missing}.difference(*waiting))

    @user_errors()
    def start(self) -> None:
        if self._workflow.executor_plugin.name == "slurm":
            adapt_executor(self._workflow)
        self.files.checksums.save()
        jobs = list(self._workflow.dag.needrun_jobs())
        rules = {job.rule.name for job in jobs}
        others = sum(job.params.get("seconds", 0) for job in jobs if job.rule.name != "train")
        workload = estimate.Workload(self.config.training, self._guess, self.layout, rules)
        self._monitor = monitor = Monitor(
            self.layout.messages,
            lambda: 1 + others + workload.training_seconds(),
            self._stop_retries,
        )
        # Snakemake logs a job's failure before it decides on a retry.
        self._workflow.logger_manager.logger.addFilter(monitor.poll_on_error)

    def _stop_retries(self, failed: str) -> None:
        """More time or memory cannot mend a user's mistake."""
        group = self._workflow.get_rule(failed).group
        for rule in self._workflow.rules:
            if rule.name == failed or (isinstance(group, str) and rule.group == group):
                rule.restart_times = 0

    def stop(self) -> None:
        if self._monitor:
            self._monitor.poll(last=True)

    def finish(self) -> None:
        self.stop()
        self.finished, layout = True, self.layout
        if "report" in self._paths:
            claims = read_cache(layout.summary).get("holds", [])
            say(f"{len(claims) or 'No'} finding{' holds' if len(claims) < 2 else 's hold'}.")
            for claim in claims[:_MOST_CLAIMS]:
                say(f"  {claim}")
            say(f"The report is {layout.report.absolute()}")
        elif "plan" in self._paths:
            say(f"The results are in {layout.root.absolute()}")
        else:
            say(
                f"The audit is {layout.table('audit')}; start with {layout.table('audit_warnings')}"
            )
        notes = read_cache(layout.work / "store.json").get("notes", [])
        undated = read_cache(layout.work / "store.json").get("dated_by_year")
        if undated and self.config.needs_months:
            notes.append(f"{on_undated(undated)} `year_only` in records.csv has their files.")
        if "plan" in self._paths and self.config.families:
            notes += check_families(self.config.families, TrainingPlan.read(layout.plan).models)
        for note in notes:
            say(f"Note: {note}")
        if layout.is_mixed():
            say(f"Note: {MIXED}.")
