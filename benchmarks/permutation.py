"""Time WEAT's permutation test beside WEFE's, on the same vectors, in CPU seconds on one thread.

    python benchmarks/permutation.py [--resamples 1000]

WEFE needs NumPy 1, so uv builds it an environment in a temporary folder. Each side runs this file
in its own interpreter, which is why each imports its library inside its function.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

WEFE = "wefe==1.0.1"
WORDS = 25  # As in Caliskan's longer lists: too many splits to enumerate, so both sides sample.
DIMENSIONS = 300
A, B, X, Y = ([f"{letter}{i}" for i in range(WORDS)] for letter in "abxy")

Test = Callable[[], tuple[float, float]]


def pressdrift_test(model: KeyedVectors, resamples: int) -> Test:
    from pressdrift.scores.measures import weat

    def test() -> tuple[float, float]:
        result = weat(model, A, B, X, Y, alternative="greater", resamples=resamples)
        return result.value, result.p

    return test


def wefe_test(model: KeyedVectors, resamples: int) -> Test:
    from wefe.metrics import WEAT
    from wefe.query import Query
    from wefe.word_embedding_model import WordEmbeddingModel

    query, wrapped = Query([X, Y], [A, B]), WordEmbeddingModel(model)

    def test() -> tuple[float, float]:
        result = WEAT().run_query(
            query, wrapped, calculate_p_value=True, p_value_iterations=resamples
        )
        return float(result["weat"]), float(result["p_value"])

    return test


SIDES = {"WEFE": wefe_test, "pressdrift": pressdrift_test}


def measure(side: str, resamples: int) -> dict[str, float]:
    """Repeat one side's test for at least a second, and give the mean time of a call."""
    model = KeyedVectors(DIMENSIONS)
    # RandomState draws the same numbers in NumPy 1 and 2.
    model.add_vectors(A + B + X + Y, np.random.RandomState(0).normal(size=(4 * WORDS, DIMENSIONS)))
    test = SIDES[side](model, resamples)
    calls, start = 0, time.process_time()
    while (elapsed := time.process_time() - start) < 1:
        value, p = test()
        calls += 1
    return {"seconds": elapsed / calls, "value": value, "p": p}


def measure_with(python: str, side: str, resamples: int) -> dict[str, float]:
    command = [python, __file__, "--side", side, "--resamples", str(resamples)]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return json.loads(subprocess.check_output(command, env=one_thread))


def install_wefe(folder: str) -> str:
    subprocess.run(["uv", "venv", "--quiet", "--python", "3.11", folder], check=True)
    subprocess.run(["uv", "pip", "install", "--quiet", "--python", folder, WEFE], check=True)
    return str(Path(folder, "bin", "python"))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time WEAT's permutation test beside WEFE's.")
    parser.add_argument("--resamples", type=int, default=1_000)
    parser.add_argument("--side", choices=SIDES, help="time only this one here, and print JSON")
    args = parser.parse_args()
    if args.side:
        print(json.dumps(measure(args.side, args.resamples)))
        return

    with tempfile.TemporaryDirectory() as folder:
        pythons = {"WEFE": install_wefe(folder), "pressdrift": sys.executable}
        rows = {side: measure_with(pythons[side], side, args.resamples) for side in SIDES}
    print(f"4 lists of {WORDS} words, {DIMENSIONS} dimensions, {args.resamples:,} resamples\n")
    print("| Library | WEAT | One-sided p | CPU seconds | Speed-up |\n|---|---|---|---|---|")
    for side, row in rows.items():
        speed_up = rows["WEFE"]["seconds"] / row["seconds"]
        print(
            f"| {side} | {row['value']:.6f} | {row['p']:.3f} | {row['seconds']:.4f} "
            f"| {speed_up:,.0f}x |"
        )


if __name__ == "__main__":
    main()
