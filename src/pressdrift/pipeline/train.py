"""The jobs that make, publish and prune models."""

import logging
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import pandas as pd

from pressdrift.config.study import Config
from pressdrift.errors import UserError
from pressdrift.files import remove, whole
from pressdrift.inputs.vectors import VectorFile, load_vectors
from pressdrift.layout import Layout
from pressdrift.pipeline.batches import Plan
from pressdrift.progress import Progress, console
from pressdrift.tables import from_rows, write_table
from pressdrift.tokens.store import TokenStore
from pressdrift.training import variants
from pressdrift.training.catalogue import COARSE, REAL, PlannedModel
from pressdrift.training.models import load_model, save_model, train_model
from pressdrift.training.plan import model_key, settings_for, source_documents

log = logging.getLogger(__name__)


def _with_documents(
    store: TokenStore, plan: Plan, keys: set[str], seed: int
) -> Iterator[tuple[PlannedModel, pd.DataFrame]]:
    """Each wanted model with its documents, which are picked as when the plan was made."""
    for (_, source), of_source in groupby(plan.models, lambda m: (m.resolution, m.source)):
        models = [model for model in of_source if model.key]
        if not any(model.key in keys for model in models):
            continue
        documents = source_documents(store, source)
        for variant, of_variant in groupby(models, lambda model: model.variant):
            siblings = list(of_variant)
            if any(model.key in keys for model in siblings):
                parts = variants.pick(
                    documents, [(m.start, m.end) for m in siblings], variant, seed
                )
                yield from (p for p in zip(siblings, parts, strict=True) if p[0].key in keys)


def train(config: Config, batch: str, vector_files: dict[str, VectorFile]) -> None:
    """Make the batch's models. Those that an interrupted run finished are not made again."""
    layout = Layout(config.results)
    plan = Plan.read(layout.plan)
    keys = {key for key in plan.batches[batch].models if not (layout.trained / key).exists()}
    if config.vectors:
        for key in keys:
            save_model(load_vectors(vector_files[key]), layout.trained / key)
        return
    store = TokenStore(layout.store)
    tokens = sum({m.key: m.tokens or 0 for m in plan.models if m.key in keys}.values())
    progress = Progress(f"Training {len(keys)} models", tokens * config.training.epochs)
    for entry, documents in _with_documents(store, plan, keys, config.training.seed):
        settings = settings_for(config.training, entry.variant, documents)
        if model_key(settings, entry.variant, documents) != entry.key:
            raise UserError("the config or the corpus changed during the run; run again")
        model = train_model(store, documents, settings, progress.advance)
        save_model(model, layout.trained / str(entry.key), control=entry.variant != REAL)
        log.info("%s %s %d-%d: %d words", *entry.place.values(), len(model))
        keys.discard(str(entry.key))
        del model


def _link(source: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    try:
        os.link(source, target)
    except OSError:  # The file system has no hard links.
        shutil.copy2(source, target)


def publish(config: Config) -> None:
    """Give the real models their readable names, and describe the corpus."""
    layout = Layout(config.results)
    rows: dict[tuple[str, int, int], dict] = {}
    counts: Counter[str] = Counter()
    with whole(layout.models, folder=True) as folder:
        for entry in Plan.read(layout.plan).models:
            period = (entry.source, entry.start, entry.end)
            if entry.variant != REAL:
                continue
            if period in rows:
                rows[period]["resolution"] = "both"
                continue
            rows[period] = entry._asdict()
            if entry.key:
                model = load_model(layout.trained / entry.key)
                rows[period]["vocabulary"] = len(model)
                own = model.expandos.get("count", [float("nan")] * len(model))
                own = own if entry.resolution == COARSE else [0] * len(model)
                counts.update(dict(zip(model.index_to_key, map(float, own), strict=True)))
                name = folder / layout.model(*period).relative_to(layout.models)
                for file in (layout.trained / entry.key).glob("model.kv*"):
                    _link(file, name.with_name(name.name + file.name.removeprefix("model.kv")))
    with whole(layout.vocabulary) as partial:
        pd.DataFrame(sorted(counts.items()), columns=["word", "count"]).to_parquet(partial)
    columns = ["source", "start", "end", "documents", "tokens", "vocabulary", "resolution", "note"]
    write_table(from_rows(rows.values(), columns), layout.table("corpus"))


def prune(config: Config) -> None:
    """Delete the models that the current config does not use."""
    layout = Layout(config.results)
    used = {model.key for model in Plan.read(layout.plan).models}
    unused = [folder for folder in layout.trained.glob("*") if folder.name not in used]
    for folder in unused:
        remove(folder)
    console.info("Deleted %d models that this config does not use", len(unused))
