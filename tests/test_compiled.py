"""The cache of compiled PyMC models."""

import pickle
import subprocess
import sys
from ctypes import CFUNCTYPE, c_int64

import numpy as np

from pressdrift.analyses.trends import model
from pressdrift.config.analysis import Sampling
from pressdrift.stats import compiled

QUICK = Sampling(draws=200, tune=200)
FIT = """
import sys, numpy as np
from pressdrift.analyses.trends.model import Sampling, fit_trend
fit = fit_trend(np.arange(9.0) % 3, np.arange(9.0), Sampling(draws=200, tune=200), 1)
print(fit.draws["slope"].sum(), "pymc" in sys.modules)
"""


def test_another_process_draws_the_same_without_loading_pymc():
    fit = model.fit_trend(np.arange(9.0) % 3, np.arange(9.0), QUICK, 1)
    printed = subprocess.check_output([sys.executable, "-c", FIT], text=True)
    assert printed.split() == [str(fit.draws["slope"].sum()), "False"]


def test_functions_with_the_same_name_stay_apart():
    """Numba numbers its functions from 1 in each process, so nutpie's have the same names."""
    code = (
        "import numba, pickle, sys; from pressdrift.stats.compiled import _MachineCode; "
        "sys.stdout.buffer.write(pickle.dumps(_MachineCode(numba.cfunc('int64()')(lambda: {}))))"
    )
    printed = [subprocess.check_output([sys.executable, "-c", code.format(n)]) for n in (7, 8)]
    first, second = map(pickle.loads, printed)
    assert first._name == second._name
    assert [CFUNCTYPE(c_int64)(each.address)() for each in (first, second)] == [7, 8]


def test_a_damaged_or_edited_model_is_compiled_again(tmp_path, monkeypatch):
    """The compiler is replaced by one that counts its calls."""
    calls, source = [], tmp_path / "source.py"
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(compiled, "_compile", lambda b: calls.append(b) or pickle.dumps(b))

    def load(value, *sizes):
        source.write_text(f"def build(*sizes): return {value}, sizes")
        exec(compile(source.read_text(), source, "exec"), names := {})
        return compiled.compile_model(names["build"], *sizes)

    assert (load(1), load(1), len(calls)) == ((1, ()), (1, ()), 1)
    (stored,) = tmp_path.glob("pymc/*")
    stored.write_bytes(stored.read_bytes()[:-3])
    assert (load(1), load(1), len(calls)) == ((1, ()), (1, ()), 2)
    assert (load(2), load(2, 5), len(calls)) == ((2, ()), (2, (5,)), 4)
