"""The jobs that train, list and prune models."""

import logging
from functools import lru_cache
from pathlib import Path
from typing import Any

from pressdrift.config.text import Training
from pressdrift.files import read_json
from pressdrift.inputs.vector_files import VectorFile, load_vectors
from pressdrift.layout import Layout
from pressdrift.periods import Period
from pressdrift.pipeline.batches import TrainingPlan
from pressdrift.progress import console, progress
from pressdrift.tables import Tables, from_rows
from pressdrift.tokens.store import TokenStore
from pressdrift.training import cost
from pressdrift.training.cache import ModelCache
from pressdrift.training.catalogue import (
    BASE,
    PERIOD,
    REAL,
    Catalogue,
    PlannedModel,
)
from pressdrift.training.models import load_model, make_model, save_model
from pressdrift.training.plan import recipes
from pressdrift.training.stored import count_words
from pressdrift.vectors import Vectors


def train_batch(
    layout: Layout,
    plan: Path,
    key: str,
    training: Training,
    vector_files: dict[str, VectorFile],
    training_cores: int,
) -> None:
    """Make the batch's models. Those that an interrupted run finished are not made again.

    All else waits for a base, so it may use a second of the run's cores.
    """
    planned, cache = TrainingPlan.read(plan), ModelCache(layout.trained)
    keys = {model for model in planned.batches[key].models if not cache.has(model, planned.since)}
    if vector_files:
        for model_key in keys:
            save_model(load_vectors(vector_files[model_key]), layout.trained / model_key)
        return
    store = TokenStore(layout.store)
    models = Catalogue(planned.models, lambda key: load_model(layout.trained / key), {}, store)
    epochs = {BASE: cost.base_settings(training, planned.models[0].tokens or 0).epochs}
    passes = (
        (model.tokens or 0) * (1 if model.base else epochs.get(model.variant, training.epochs))
        for model in planned.distinct_models
        if model.key in keys
    )
    of_language = lru_cache(1)(models.of_language)
    advance = progress(1 + sum(passes))
    for entry, documents, settings in recipes(store, planned.models, keys, training):
        own, spare_core = of_language(entry.language), entry.variant == BASE and training_cores > 1
        model = make_model(own, entry, documents, settings, advance, spare_core)
        save_model(
            model, layout.trained / str(entry.key), control=entry.variant not in (REAL, BASE)
        )
        logging.getLogger(__name__).info(
            "%s %s %s to %s: %d words", *entry.place.values(), len(model)
        )
        del model


def describe_models(layout: Layout, plan: Path) -> Tables:
    """The size of each period, and every word's count over the coarse models."""
    rows: dict[tuple, dict] = {}
    entries = [entry for entry in TrainingPlan.read(plan).models if entry.variant == REAL]
    for entry in entries:
        if (place := (entry.source, entry.period, entry.key)) in rows:
            rows[place]["resolution"] = "both"
        else:
            rows[place] = entry._asdict()

    def load(entry: PlannedModel) -> Vectors:
        model = load_model(layout.trained / str(entry.key))
        rows[entry.source, entry.period, entry.key]["vocabulary"] = len(model)
        return model

    vocabulary = count_words(entries, load)
    columns = [*PERIOD, "documents", "tokens", "vocabulary", "resolution", "note"]
    columns += ["language"] * bool(entries[0].language)
    return {"vocabulary": vocabulary, "corpus": from_rows(rows.values(), columns)}


def list_models(
    plan: Path, periods: list[Period], min_count: int, seed: int, shuffles: int
) -> dict[str, Any]:
    return {
        "catalogue": {
            "models": read_json(plan)["models"],
            "periods": periods,
            "min_count": min_count,
            "seed": seed,
            "shuffles": shuffles,
        }
    }


def open_catalogue(path: Path, layout: Layout) -> Catalogue:
    listing = read_json(path)
    x = {start: index for index, (start, _) in enumerate(listing.pop("periods"))}
    entries = [PlannedModel(**model) for model in listing.pop("models")]
    store = TokenStore(layout.store) if entries[0].tokens is not None else None
    return Catalogue(
        entries, lambda key: load_model(layout.trained / key, lazily=True), x, store, **listing
    )


def prune(layout: Layout) -> None:
    console.info("Deleted %d models that no config uses.", ModelCache(layout.trained).prune())
