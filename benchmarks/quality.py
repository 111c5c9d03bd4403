"""How the fast engine's models compare with gensim's, over several seeds of each."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
from common import ROOT, reference
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from scipy.stats import spearmanr

from pressdrift.lexicons import read_word_list
from pressdrift.scores.association import bias, mac

RESOURCES = ROOT / "resources"
BIAS_WORDS = 2000  # The most frequent ones.

Pairs = list[tuple[str, str, float]]


def rated_pairs(language: str) -> dict[str, Pairs]:
    """Pairs of words whose similarity people rated, by the name of the data set."""
    files = {
        "en": {"WordSim-353": datapath("wordsim353.tsv"), "SimLex-999": datapath("simlex999.txt")},
        "zh": {"COS960": reference("oracles", "zh-cos960.txt")},
    }
    return {name: list(_read_pairs(Path(path))) for name, path in files.get(language, {}).items()}


def _read_pairs(path: Path) -> Iterator[tuple[str, str, float]]:
    for line in path.read_text("utf-8").lower().splitlines():
        if line.strip() and not line.startswith("#"):
            first, second, rating, *_ = line.split()
            yield first, second, float(rating)


def similarity(model: KeyedVectors, pairs: Pairs) -> float:
    """Spearman's correlation of the model's cosines with the ratings."""
    cosines = [model.similarity(first, second) for first, second, _ in pairs]
    return spearmanr(cosines, [rating for *_, rating in pairs]).statistic


def compare(
    fast: Sequence[KeyedVectors], gensim: Sequence[KeyedVectors], language: str
) -> Iterator[tuple[str, list[float], list[float]]]:
    """Each measure's name, its values for the fast engine, and its values for gensim.

    The models share a vocabulary, and no two share a seed: the same seed gives both engines the
    same starting vectors, which would flatter their agreement.
    """
    known = gensim[0]
    women, men = (
        read_word_list(str(RESOURCES / language / f"{group}.txt"), str)
        for group in ("woman", "man")
    )
    traits = pd.read_csv(RESOURCES / language / "traits.csv", comment="#")["word"].tolist()

    def both(measure: Callable[..., float], *arguments: object) -> list[list[float]]:
        return [[measure(model, *arguments) for model in models] for models in (fast, gensim)]

    for name, pairs in rated_pairs(language).items():
        covered = [pair for pair in pairs if pair[0] in known and pair[1] in known]
        yield f"{name}, {len(covered)} of {len(pairs)} pairs", *both(similarity, covered)
    yield "Mean MAC of traits", *both(lambda model: mac(model, traits, [*women, *men]).mean())

    words = known.index_to_key[:BIAS_WORDS]
    ours, theirs = both(bias, words, women, men)
    yield "Mean gender bias", [b.mean() for b in ours], [b.mean() for b in theirs]
    yield (
        "Per-word bias, r with another gensim seed",
        [a.corr(b) for a, b in product(ours, theirs)],
        [a.corr(b) for a, b in combinations(theirs, 2)],
    )


def summary(values: Sequence[float]) -> str:
    """The mean, and the range in brackets."""
    return f"{np.mean(values):.4f} ({min(values):.4f} to {max(values):.4f})"
