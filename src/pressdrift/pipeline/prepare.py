"""The jobs from raw files to the plan of the models."""

from pressdrift.config.base import suggest
from pressdrift.config.study import Config
from pressdrift.errors import UserError
from pressdrift.files import remove
from pressdrift.inputs.vectors import VectorFile
from pressdrift.layout import Layout
from pressdrift.pipeline.batches import Batch, Plan, make_batches
from pressdrift.pipeline.estimate import describe_plan
from pressdrift.pipeline.survey import Shard
from pressdrift.progress import console
from pressdrift.tables import write_table
from pressdrift.tokens.merge import write_store
from pressdrift.tokens.rules import SplitRules, WordFilter
from pressdrift.tokens.shards import write_shard
from pressdrift.tokens.store import TokenStore
from pressdrift.training.catalogue import PlannedModel
from pressdrift.training.cost import BASE_MEGABYTES
from pressdrift.training.imported import plan_imports
from pressdrift.training.plan import plan_models


def tokenise(config: Config, shard: Shard, key: str, cores: int) -> None:
    files = {file.name: file.path for file in shard.files}
    entry, rules = config.corpus[shard.entry], SplitRules.of(config)
    folder = Layout(config.results).shard(key)
    write_shard(folder, entry, files, config.name, config.years, rules, cores)


def _check_sources(config: Config, store: TokenStore) -> None:
    found = {name.casefold() for name in store.documents(columns=["source"])["source"].unique()}
    for number, entry in enumerate(config.corpus):
        for source in (name for name in entry.sources if name.casefold() not in found):
            raise UserError(
                f"corpus.{number}.sources: no record within `years` is from '{source}'; correct "
                "the name, or leave out `sources` and run the audit to see the names"
            )


def build_store(config: Config, shards: dict[str, int]) -> None:
    """Merge the shards, given with the number of each one's corpus entry."""
    layout = Layout(config.results)
    entries = [
        (entry.path or "sotu", own)
        for number, entry in enumerate(config.corpus)
        if (own := [layout.shard(key) for key in shards if shards[key] == number])
    ]
    records = write_store(layout.store, entries, WordFilter.of(config))
    _check_sources(config, TokenStore(layout.store))
    write_table(records, layout.table("records"))
    read, skipped = records["read"].sum(), records["skipped"].sum()
    console.info("Read %d records and skipped %d; see %s", read, skipped, layout.table("records"))
    for unused in layout.shard("*").parent.iterdir():
        if unused.name not in shards:
            remove(unused)


def _check_plan(config: Config, models: list[PlannedModel]) -> None:
    sources = sorted({model.source for model in models})
    for family, members in config.families.items():
        for source in (source for source in members if source not in sources):
            raise UserError(
                f"families.{family}: there is no source '{source}'; {suggest(source, sources)}"
            )
    if not any(model.key for model in models):
        raise UserError(
            f"corpus: no period has enough text for a model (the largest has "
            f"{max(model.tokens or 0 for model in models)} tokens); add text, lengthen `periods`, "
            "or lower `periods.min_tokens` and `training.min_count`"
        )


def plan(config: Config, vector_files: dict[str, VectorFile], cores: int) -> None:
    layout = Layout(config.results)
    if config.vectors:
        models = list(plan_imports(config, vector_files))
    else:
        store = TokenStore(layout.store)
        models = plan_models(config, store)
    _check_plan(config, models)
    pending = [m for m in models if m.key and not (layout.trained / m.key).exists()]
    if config.vectors:
        sizes = {
            str(m.key): sum(f.stat().st_size for f in vector_files[str(m.key)].files)
            for m in pending
        }
        batches = {
            k: Batch([k], True, n / 1e7, BASE_MEGABYTES + n // 100_000) for k, n in sizes.items()
        }
    else:
        batches = make_batches(
            pending, config.training, cores, len(store.documents(columns=["year"]))
        )
    remove(layout.batch("*").parent)
    Plan(models, batches).write(layout.plan)
    if line := describe_plan(config, Plan(models, batches), cores):
        console.info(line)
