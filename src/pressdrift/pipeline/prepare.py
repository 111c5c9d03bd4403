"""The jobs from raw files to the plan of the models."""

from collections import Counter
from typing import Any

from pressdrift.config.corpus import CorpusEntry
from pressdrift.config.study import Design
from pressdrift.errors import UserError
from pressdrift.files import is_whole, read_cache, read_json, remove
from pressdrift.inputs.vector_files import VectorFile
from pressdrift.layout import Layout
from pressdrift.pipeline.batches import TrainingBatch, TrainingPlan, make_batches
from pressdrift.pipeline.estimate import BYTES_PER_TOKEN, describe_plan
from pressdrift.pipeline.input_files import Shard
from pressdrift.progress import console, progress
from pressdrift.tables import read_parquet
from pressdrift.tokens.checks import idle_settings
from pressdrift.tokens.merge import write_store
from pressdrift.tokens.rules import SplitRules, WordFilter
from pressdrift.tokens.shards import write_shard
from pressdrift.tokens.store import TokenStore, is_year_only
from pressdrift.training.cache import ModelCache
from pressdrift.training.catalogue import REAL, check_families
from pressdrift.training.cost import JOB_MEGABYTES
from pressdrift.training.imported import plan_imports
from pressdrift.training.plan import plan_models


def tokenise(
    layout: Layout,
    key: str,
    shard: Shard,
    entry: CorpusEntry,
    default_source: str,
    years: tuple[int, int],
    rules: SplitRules,
    language: str,
    forced_at: float,
    cores: int,
) -> None:
    """A shard knows its files by their positions, so it outlasts a move."""
    if not is_whole(layout.shards / key / "shard.json", forced_at):
        files = {str(position): file.path for position, file in enumerate(shard.files)}
        advance = progress(1 + sum(file.text_bytes for file in shard.files) / BYTES_PER_TOKEN)
        folder = layout.shards / key
        write_shard(folder, entry, files, default_source, years, rules, cores, advance, language)


def build_store(
    layout: Layout,
    key: str,
    corpus: list[CorpusEntry],
    shards: dict[str, Shard],
    word_filters: dict[str, WordFilter],
    entry_languages: list[str],
    forced_at: float,
) -> dict[str, Any]:
    description = layout.store / "store.json"
    if read_cache(description).get("key") != key or not is_whole(description, forced_at):
        entries: list[Any] = [(entry.path or "sotu", {}) for entry in corpus]
        inputs: dict[str, dict] = {entry.path: {} for entry in corpus}
        for name, shard in shards.items():
            shown = {str(position): file.name for position, file in enumerate(shard.files)}
            entries[shard.entry][1][layout.shards / name] = shown
            inputs[corpus[shard.entry].path] |= {file.name: file for file in shard.files}
        notes: list[str] = []
        for number, (_, folders) in enumerate(entries):
            tallies = (t for shard in folders for t in read_json(shard / "tallies.json").values())
            notes += idle_settings(f"corpus.{number}", corpus[number], tallies)
        write_store(
            layout.store,
            entries,
            word_filters,
            entry_languages,
            key=key,
            inputs=inputs,
            notes=notes,
        )
    documents = TokenStore(layout.store).documents(columns=["source", "date"])
    found, undated = (
        documents["source"].unique(),
        Counter(documents["source"][is_year_only(documents)]),
    )
    for number, entry in enumerate(corpus):
        for source in entry.sources:
            if source.casefold() not in map(str.casefold, found):
                raise UserError(
                    f"corpus.{number}.sources: no record within `years` is from '{source}'; "
                    "correct the name, or leave out `sources` and run the audit to see the names"
                )
    records = read_parquet(layout.store / "records.parquet")
    console.info("Read %d records and skipped %d.", records["read"].sum(), records["skipped"].sum())
    for unused in layout.shards.glob("*"):
        if unused.name not in shards:
            remove(unused)
    return {
        "records": records,
        "store": {
            "key": key,
            "dated_by_year": undated,
            "notes": read_cache(description).get("notes", []),
        },
    }


def plan_training(
    layout: Layout,
    design: Design,
    vector_files: dict[str, VectorFile],
    config_files: list[str],
    families: dict[str, list[str]],
    training_cores: int,
    forced_at: float,
) -> dict[str, Any]:
    store = None if vector_files else TokenStore(layout.store)
    models = plan_models(design, store) if store else list(plan_imports(design, vector_files))
    check_families(families, models)
    plan, cache = TrainingPlan(models, {}, forced_at), ModelCache(layout.trained)
    keys = [str(model.key) for model in plan.distinct_models]
    if store and not any(model.tokens for model in models if model.variant == REAL):
        raise UserError("periods: every record is dated by its year alone; give them in `years`")
    if not keys:
        raise UserError(
            f"corpus: no period has enough text for a model (the largest has "
            f"{max(model.tokens or 0 for model in models)} tokens); add text, lengthen `periods`, "
            "or lower `periods.min_tokens` and `training.min_count`"
        )
    cache.record_use(config_files, keys)
    for key in keys:
        cache.verify(key)
    left = [model for model in plan.distinct_models if not cache.has(str(model.key), forced_at)]
    if store and left:
        documents = len(store.documents(columns=["year"]))
        plan.batches.update(make_batches(left, design.training, training_cores, documents))
        console.info(describe_plan(design.training, plan, left, training_cores))
    for key in (str(model.key) for model in left if model.key in vector_files):
        size = sum(file.stat().st_size for file in vector_files[key].files)
        plan.batches[key] = TrainingBatch([key], True, size / 1e7, JOB_MEGABYTES + size // 100_000)
    remove(layout.batches)
    return {"plan": plan.to_json()}
