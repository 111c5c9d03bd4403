"""Token stores and models for tests, made through the library."""

import json

import numpy as np

from pressdrift.config.study import Config
from pressdrift.tokens.merge import write_store
from pressdrift.tokens.rules import SplitRules, WordFilter
from pressdrift.tokens.shards import write_shard
from pressdrift.tokens.store import TokenStore
from pressdrift.training.models import keyed_vectors


def make_config(**changes):
    required = {"name": "herald", "language": "en", "years": [1950, 1989], "groups": {"a": ["a"]}}
    return Config.model_validate(required | {"corpus": {"path": "data"}} | changes)


def make_store(folder, records, processes=1, name="data.jsonl", **changes):
    """A store and its account of records. `records` are dicts, or the text of the file."""
    folder.mkdir(exist_ok=True)
    text = records if isinstance(records, str) else "".join(json.dumps(r) + "\n" for r in records)
    (folder / name).write_text(text, "utf-8")
    config = make_config(corpus={"path": str(folder / name)}, **changes)
    shard, files, rules = folder / "shard", {name: folder / name}, SplitRules.of(config)
    write_shard(shard, config.corpus[0], files, "herald", config.years, rules, processes)
    account = write_store(folder / "store", [(name, [shard])], WordFilter.of(config))
    return TokenStore(folder / "store"), account


def random_model(words, seed=0, dimensions=12):
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(len(words), dimensions)).astype(np.float32)
    return keyed_vectors(list(words), vectors, np.arange(len(words), 0, -1) * 10)
