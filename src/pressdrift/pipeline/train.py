"""The jobs that make, publish and prune models."""

import logging
import os
import shutil
from collections import Counter
from pathlib import Path

import pandas as pd

from pressdrift.config.study import Config
from pressdrift.files import remove, whole
from pressdrift.inputs.vectors import VectorFile, load_vectors
from pressdrift.layout import Layout
from pressdrift.pipeline.batches import Plan
from pressdrift.progress import Progress, console
from pressdrift.tables import from_rows, write_table
from pressdrift.tokens.store import TokenStore
from pressdrift.training.catalogue import COARSE, REAL
from pressdrift.training.models import load_model, save_model, train_model
from pressdrift.training.plan import recipes

log = logging.getLogger(__name__)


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
    for entry, documents, settings in recipes(store, plan.models, keys, config.training):
        model = train_model(store, documents, settings, progress.advance)
        save_model(model, layout.trained / str(entry.key), control=entry.variant != REAL)
        log.info("%s %s %d-%d: %d words", *entry.place.values(), len(model))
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
