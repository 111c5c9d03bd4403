"""Compiling kernels once per machine.

Numba's cache watches only the file that defines a function, and numbers the variants of one
function in the order they are saved, so two processes that compile different variants at once can
swap their machine code. Here each variant has a name, and hence files, of its own.
"""

import hashlib
import pickle
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.registry import cpu_target

# Numba hides the first parameter of an intrinsic from callers, which its type hints do not say.
intrinsic: Any = extending.intrinsic


@cache
def _sources(folder: Path) -> str:
    """A kernel may call those beside it."""
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(folder.glob("*.py"))))).hexdigest()


def processor() -> tuple[str, str, str]:
    """The platform, processor and instruction sets that Numba compiles for."""
    return cpu_target.target_context.codegen().magic_tuple()


def emit_prefetch(builder: ir.IRBuilder, pointer: ir.Value) -> None:
    arguments = [builder.bitcast(pointer, cgutils.voidptr_t), *map(ir.IntType(32), (0, 3, 1))]
    signature = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(function, arguments)


@intrinsic
def prefetch(_typing: Any, array: Any, _index: Any) -> Any:
    """For kernels: start bringing `array.flat[index]` into the cache."""

    def emit(context: Any, builder: ir.IRBuilder, _signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        emit_prefetch(builder, builder.gep(data, [values[1]]))

    return types.void(array, types.int64), emit


def kernel(function: Any) -> Callable[..., Any]:
    """Like `numba.njit(cache=True)`, for a function or a closure over plain constants.

    The first call fixes the types of the arguments.
    """
    compiled = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is None:
            signature = tuple(map(numba.typeof, arguments))
            constants = [cell.cell_contents for cell in function.__closure__ or ()]
            sources = _sources(Path(function.__code__.co_filename).parent)
            variant = repr((sources, numba.__version__, processor(), constants, signature))
            digest = hashlib.sha256(variant.encode()).hexdigest()[:20]
            function.__qualname__ = f"{function.__name__}_{digest}"
            dispatcher = numba.njit(cache=True, error_model="numpy", nogil=True)(function)
            try:
                dispatcher.compile(signature)
            except EOFError, pickle.UnpicklingError:  # A file in the cache was cut short.
                dispatcher.recompile()
                dispatcher.compile(signature)
            dispatcher.disable_compile()
            compiled = dispatcher
        return compiled(*arguments)

    return call
