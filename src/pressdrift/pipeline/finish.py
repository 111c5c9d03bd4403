"""The last job: the manifest, the report and its companions."""

import platform
from importlib.metadata import version

import pandas as pd

from pressdrift.config.study import Config
from pressdrift.files import write_json
from pressdrift.layout import Layout
from pressdrift.pipeline.batches import Plan
from pressdrift.report.latex import write_latex
from pressdrift.report.page import write_report
from pressdrift.scores.wordlists import WordLists, lexicon_paths
from pressdrift.study import MANIFEST_FORMAT, Study
from pressdrift.tokens.rules import kept_words

_PACKAGES = (
    *("pressdrift", "snakemake", "numpy", "numba", "scipy", "pandas", "gensim"),
    *("pymc", "nutpie", "arviz", "matplotlib", "rjieba", "jieba", "stopwordsiso"),
)
_MARKS = ("model-written", "model-labelled")


def _marked_lexicons(config: Config) -> dict[str, list[str]]:
    """The lexicon files whose opening comments say that a language model made them."""
    marked: dict[str, list[str]] = {mark: [] for mark in _MARKS}
    for path in lexicon_paths(config):
        with path.open("rb") as file:
            comments = b"".join(line for line in file.readlines(4096) if b"#" in line[:4])
        for mark in (mark for mark in _MARKS if mark.encode() in comments):
            marked[mark].append(path.name)
    return marked


def finish(config: Config, lists: WordLists, inputs: list[dict[str, object]]) -> None:
    layout = Layout(config.results)
    vocabulary = pd.read_parquet(layout.vocabulary)["word"].tolist()
    fields = ("resolution", "variant", "source", "start", "end", "key", "seed")
    models = [model for model in Plan.read(layout.plan).models if model.key]
    manifest = {
        "format": MANIFEST_FORMAT,
        "versions": {"python": platform.python_version()} | {p: version(p) for p in _PACKAGES},
        "seed": config.training.seed,
        "config": config,
        "inputs": inputs,
        "models": [{field: getattr(model, field) for field in fields} for model in models],
        "marked_lexicons": _marked_lexicons(config),
        "kept_words": kept_words(config),
        "lexicons": lists.expanded(vocabulary),
    }
    write_json(layout.manifest, manifest)
    study = Study(layout.root)
    write_latex(study, layout.root / "latex")
    write_report(study)
