"""PyMC models, compiled once per machine. A job that finds one in the cache does not load PyMC."""

import dataclasses
import inspect
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from numba.core.codegen import JITCPUCodegen
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from pressdrift.compiling import processor
from pressdrift.files import fingerprint
from pressdrift.kept import keep, read_kept

_COMPILERS = ("llvmlite", "numba", "numpy", "nutpie", "pymc", "pytensor")


class _MachineCode:
    """Stands in for a Numba C callback, which cannot be pickled."""

    def __init__(self, callback: Any) -> None:
        if callback._library.has_dynamic_globals:
            raise ValueError("this model's code holds addresses that are valid in one process only")
        self._name = callback.native_name
        self._code = callback._library.serialize_using_object_code()

    @cached_property
    def address(self) -> int:
        rtsys.initialize(cpu_target.target_context)
        # A linker of its own, since different models' functions can have the same names.
        self._library = JITCPUCodegen(self._name).unserialize_library(self._code)
        return self._library.get_pointer_to_function(self._name)


def _jitter(centre: np.ndarray, seed: int) -> np.ndarray:
    """A chain's first point, by PyMC's rule."""
    return centre + np.random.default_rng(seed).uniform(-1, 1, len(centre))


@register_jitable
def _raise_plainly(given: Any, needed: Any) -> None:
    """nutpie drops this error, whose usual message takes seconds to compile."""
    raise ValueError("the shapes differ")


def _compile(model: Any) -> bytes:
    import nutpie

    with patch("numba.np.arrayobj.raise_with_shape_context", _raise_plainly):
        compiled = nutpie.compile_pymc_model(model, freeze_model=False, jitter_rvs=set())
    portable = dataclasses.replace(
        compiled,
        compiled_logp_func=_MachineCode(compiled.compiled_logp_func),
        compiled_expand_func=_MachineCode(compiled.compiled_expand_func),
        initial_point_func=partial(_jitter, compiled.initial_point_func(0)),
        dims=dict(compiled.dims),
        logp_func=None,
        expand_func=None,
    )
    return pickle.dumps(portable)


@cache
def compile_model(build: Callable[..., Any], *sizes: int) -> Any:
    """The PyMC model `build(*sizes)`, for nutpie. An edit to `build`'s file compiles it again."""
    if not (folder := os.environ.get("NUMBA_CACHE_DIR")):
        return pickle.loads(_compile(build(*sizes)))
    sources = [Path(file).read_text("utf-8") for file in (inspect.getfile(build), __file__)]
    machine = [
        sys.version,
        processor(),
        [version(name) for name in _COMPILERS],
    ]
    key = fingerprint(build.__name__, sizes, sources, machine)
    path = Path(folder, "pymc", key)
    if stored := read_kept(path, key):
        return pickle.loads(stored["code"].data)
    code = _compile(build(*sizes))
    with suppress(OSError):  # The cache may be read-only.
        keep(path, key, code=np.frombuffer(code, np.uint8))
    return pickle.loads(code)
