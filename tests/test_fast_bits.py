"""The same bits on every run and processor, from kernels that are compiled once.

Run as a script, this file prints the checksum of one tiny model, as a fresh process sees it.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from llvmlite import binding as llvm

import pressdrift
from pressdrift.config.text import Training
from pressdrift.training.fast import ALGORITHM_VERSION, steps, train
from pressdrift.training.fast.examples import Batch

# When a change alters these, raise ALGORITHM_VERSION, or stored models will be taken for current.
PINNED_VERSION = 3
PINNED = {
    "skipgram-negative-300": "2537640fbd28025c",
    "skipgram-hierarchical-300": "b23343e2de227017",
    "cbow-negative-300": "7cf1395325f83f83",
    "cbow-hierarchical-300": "9e711b0c2aa2832d",
    "cbow-negative-10": "7ac036da7d9ff08c",
}


def checksum(model):
    architecture, loss, dimensions = model.split("-")
    settings = Training(
        architecture=architecture, loss=loss, dimensions=int(dimensions), window=5, sample=0.01
    )
    counts = 600 // np.arange(1, 201)
    words = np.repeat(np.arange(200, dtype=np.int32), counts)
    ids = words[np.arange(len(words)) * 1009 % len(words)]
    offsets = np.array([0, 0, 1, 3, 8, 500, len(ids)])
    vectors = train(settings, counts, lambda _: [(ids, offsets)])
    return hashlib.sha256(vectors.astype("<f4").tobytes()).hexdigest()[:16]


def start(models, cache, **variables):
    variables = os.environ | {"NUMBA_CACHE_DIR": str(cache), "NUMBA_DEBUG_CACHE": "1"} | variables
    command = [sys.executable, __file__, *models]
    return subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True)


def finish(process):
    """The checksums, and whether anything was compiled."""
    output = process.communicate()[0]
    assert process.returncode == 0
    return [line for line in output.splitlines() if "[cache]" not in line], "data saved" in output


def test_the_version_names_these_bits():
    assert (ALGORITHM_VERSION, {name: checksum(name) for name in PINNED}) == (
        PINNED_VERSION,
        PINNED,
    )


def test_a_spare_core_changes_no_bit():
    settings, rng = Training(dimensions=16, epochs=2, sample=0), np.random.default_rng(0)
    ids = rng.permutation(np.repeat(np.arange(200, dtype=np.int32), 20_000 // np.arange(1, 201)))
    chunks = [(part, np.array([0, 9, len(part)])) for part in np.array_split(ids, 3)]
    alone, helped = (
        train(settings, np.bincount(ids), lambda _: chunks, spare_core=spare)
        for spare in (False, True)
    )
    assert np.array_equal(alone, helped)


def has_avx2():
    features = np._core._multiarray_umath.__cpu_features__
    return platform.machine() == "x86_64" and features["AVX2"] and features["FMA3"]


@pytest.mark.parametrize(("name", "features"), [("haswell", "+avx2,+fma"), ("generic", "")])
def test_narrower_processors_give_the_same_bits(tmp_path, name, features):
    if features and not has_avx2():
        pytest.skip("this processor cannot run AVX2 code")
    models = list(PINNED)[:4]
    process = start(models, tmp_path, NUMBA_CPU_NAME=name, NUMBA_CPU_FEATURES=features)
    assert finish(process) == ([PINNED[model] for model in models], True)


@pytest.mark.parametrize("cbow", [False, True])
def test_the_step_compiles_to_arm_vector_instructions(monkeypatch, cbow):
    triple = "aarch64-unknown-linux-gnu"
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    try:
        machine = llvm.Target.from_triple(triple).create_target_machine()
    except RuntimeError:
        pytest.skip("this build of LLVM has no Arm back end")
    monkeypatch.setattr(steps, "processor", lambda: (triple, "generic", "+neon"))
    # Without Numba's reference counting, which it optimises into instructions of the host.
    learn = numba.njit(steps.learner(cbow, 48).__wrapped__, _nrt=False)
    learn(*np.zeros((2, 1, 48), np.float32), Batch.empty(1), 0)
    module = llvm.parse_assembly(learn.inspect_llvm(learn.signatures[0]))
    module.triple, module.data_layout = triple, str(machine.target_data)
    assert "llvm.x86" not in str(module)
    assert "fmla" in machine.emit_assembly(module)


def test_cold_starts_share_a_cache_that_an_edit_makes_stale(tmp_path):
    copy = shutil.copytree(Path(pressdrift.__file__).parent, tmp_path / "pressdrift")
    place = {"cache": tmp_path / "cache", "PYTHONPATH": str(tmp_path)}
    models = ["cbow-negative-300", "cbow-negative-10"]
    processes = [start(order, **place) for order in (models, models[::-1])]
    expected = [PINNED[model] for model in models]
    assert [finish(process)[0] for process in processes] == [expected, expected[::-1]]
    assert finish(start(models, **place)) == (expected, False)
    # Numba numbers the variants that share an index, and processes can race for a number.
    assert all(path.name.endswith(".1.nbc") for path in place["cache"].rglob("*.nbc"))
    for path in place["cache"].rglob("*.nb?"):
        path.write_bytes(b"")
    assert finish(start(models[:1], **place)) == (expected[:1], True)

    primitives = copy / "training" / "fast" / "simd.py"
    primitives.write_text(primitives.read_text("utf-8").replace("cubic(112,", "cubic(99,"), "utf-8")
    assert finish(start(models[:1], **place))[0] != expected[:1]


if __name__ == "__main__":
    print(*map(checksum, sys.argv[1:]), sep="\n")
