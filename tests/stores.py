"""Token stores and models for tests, made through the library."""

import json

import numpy as np
import pandas as pd

from pressdrift.config.study import Config
from pressdrift.tokens.merge import write_store
from pressdrift.tokens.rules import SplitRules, WordFilter
from pressdrift.tokens.shards import write_shard
from pressdrift.tokens.store import TokenStore
from pressdrift.vectors import Vectors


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
    write_store(
        folder / "store", [(name, {shard: {name: name}})], {config.language: WordFilter.of(config)}
    )
    return TokenStore(folder / "store"), pd.read_parquet(folder / "store/records.parquet")


def random_model(words, seed=0, dimensions=12):
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(len(words), dimensions)).astype(np.float32)
    return Vectors(list(words), vectors, {"count": np.arange(len(words), 0, -1) * 10}).to_gensim()
