"""Race tokenising and the Bayesian trends against the plain script.

PRESSDRIFT_REFERENCE=folder python benchmarks/stages.py [tokens] [trends]
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import corpora
import numpy as np
import pandas as pd
import plain
from common import in_fresh_process, print_table

# Rows per target over all six newspapers, as the slopes' errors in Wevers's Table 3 imply.
SIZES = [
    22_000,
    9900,
    8000,
    *[5500] * 5,
    *[4400] * 6,
    *[3500] * 4,
    2500,
    2000,
    1500,
    1500,
    1200,
    800,
    400,
]
SOURCES = 6


def _our_tokens(corpus: Path, language: str) -> tuple[int, float]:
    from pressdrift.config.study import Config
    from pressdrift.tokens.merge import write_store
    from pressdrift.tokens.rules import SplitRules, WordFilter
    from pressdrift.tokens.shards import write_shard
    from pressdrift.tokens.store import TokenStore

    settings = {"name": "b", "language": language, "years": [1950, 1959], "groups": {"a": ["a"]}}
    config = Config.model_validate(settings | {"corpus": {"path": str(corpus)}})
    shard, store, started = (
        corpus.with_name("shard"),
        corpus.with_name("store"),
        time.process_time(),
    )
    write_shard(shard, config.corpus[0], {"b": corpus}, "b", config.years, SplitRules.of(config))
    write_store(store, [("b", {shard: {"b": "b"}})], {config.language: WordFilter.of(config)})
    seconds = time.process_time() - started
    return TokenStore(store).documents()["tokens"].sum(), seconds


def _plain_tokens(corpus: Path, language: str) -> tuple[int, float]:
    started = time.process_time()
    return plain.tokenise(corpus, corpus.parent, language == "zh"), time.process_time() - started


def token_rows() -> Iterator[list[str]]:
    for name, archive, language, copies in (
        ("People's Daily", "peoples-daily-1963-01", "zh", 10),
        ("Woman's Exponent", "womans-exponent", "en", 2),
        ("Dutch manifestos", "dutch-manifestos", "nl", 3),
    ):
        texts = [f"{text} {i}" for i in range(copies) for text in corpora.real_texts(archive)]
        with tempfile.TemporaryDirectory() as folder:
            corpora.write_articles(corpus := Path(folder, "text.jsonl"), texts, [1950] * len(texts))
            tokens, ours = in_fresh_process(_our_tokens, corpus, language)
            theirs = in_fresh_process(_plain_tokens, corpus, language)[1]
        speeds = [f"{tokens / seconds / 1e6:.2f}M" for seconds in (ours, theirs)]
        yield [f"{name} × {copies}", f"{tokens / 1e6:.0f}M", *speeds, f"{theirs / ours:.1f}x"]


def _bias() -> pd.DataFrame:
    rng, parts = np.random.default_rng(0), []
    for target, size in enumerate(SIZES):
        x, source = rng.integers(4, size=size), rng.integers(SOURCES, size=size).astype(str)
        z = rng.normal(0.05 * x - 0.1)
        parts.append(
            pd.DataFrame(
                {"target": f"t{target}", "source": source, "first_day": x + 1, "bias_z": z}
            )
        )
    return pd.concat(parts).assign(comparison="c")


def _our_trends() -> float:
    """All of the pipeline's job: imports, compilation, diagnostics, WAIC, saved posteriors."""
    from pressdrift.pipeline.runtime import use_caches

    use_caches()
    started = time.perf_counter()
    from pressdrift.analyses.trends.tables import fit_trends
    from pressdrift.config.analysis import Sampling
    from pressdrift.lexicons.wordlists import WordLists
    from pressdrift.training.catalogue import Catalogue, PlannedModel

    lists = WordLists({}, {"c": ("a", "b")}, {f"t{i}": [] for i in range(len(SIZES))})
    entries = [PlannedModel("coarse", "real", str(i), 1, 1, "key") for i in range(SOURCES)]
    with tempfile.TemporaryDirectory() as folder:
        models = Catalogue(entries, {}.get, {start: start - 1 for start in range(1, 5)})
        fits = fit_trends(models, _bias(), lists, Sampling(), 1, Path(folder), plain.CORES)
        assert fits["trends"]["note"].isna().all()
    return time.perf_counter() - started


def _plain_trends() -> float:
    """Three sizes are timed after a warm-up, and the 175 fits are interpolated from them."""
    bias, timed = _bias(), {}
    for size in (20, 100, 3000, max(SIZES)):
        rows, started = bias.head(size), time.perf_counter()
        plain.fit(rows["first_day"].to_numpy(float) - 1, rows["bias_z"].to_numpy())
        timed[size] = time.perf_counter() - started
    del timed[20]
    sizes = [*SIZES, *bias.groupby(["target", "source"]).size()]
    return float(np.interp(sizes, list(timed), list(timed.values())).sum())


def main(parts: list[str] | None = None) -> None:
    if not parts or "tokens" in parts:
        print_table(
            ["Text", "Tokens", "pressdrift, tokens/s", "Plain, tokens/s", "Ratio"], token_rows()
        )
    if not parts or "trends" in parts:
        ours, theirs = in_fresh_process(_our_trends), in_fresh_process(_plain_trends)
        row = ["175 trends", f"{ours:.0f} s", f"{theirs:.0f} s", f"{theirs / ours:.0f}x"]
        print_table(["Work", "pressdrift", "Plain PyMC", "Ratio"], [row])


if __name__ == "__main__":
    main(sys.argv[1:])
