"""Vector primitives, in generic LLVM instructions on 16 floats.

The lanes, the fused multiply-adds and the order of every sum are fixed here, so that a processor
with narrower registers computes the same bits.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from pressdrift.compiling import emit_prefetch, intrinsic

LANES = 16
FLOAT, INT32, INT64 = ir.FloatType(), ir.IntType(32), ir.IntType(64)
VECTOR, INTEGERS = ir.VectorType(FLOAT, LANES), ir.VectorType(INT32, LANES)


def padded(size: int) -> int:
    """The size, rounded up to whole vectors."""
    return -(-size // LANES) * LANES


def aligned_zeros(rows: int, width: int) -> np.ndarray:
    """A matrix whose rows start on cache lines."""
    memory = np.zeros(rows * width + LANES, np.float32)
    start = -memory.ctypes.data // memory.itemsize % LANES
    return memory[start : start + rows * width].reshape(rows, width)


def constant(value: float) -> ir.Constant:
    """The same number in every lane."""
    return VECTOR([FLOAT(value)] * LANES)


class Builder(ir.IRBuilder):
    """An instruction builder that also knows vectors. Offsets count items, not bytes."""

    def __init__(self, context: Any, block: ir.Block) -> None:
        super().__init__(block)
        self.context = context

    @classmethod
    @contextmanager
    def taking_over(cls, context: Any, builder: ir.IRBuilder) -> Iterator[Self]:
        """Emit where Numba's builder stands, and let it go on afterwards."""
        code = cls(context, builder.block)
        yield code
        builder.position_at_end(code.block)

    def data(self, kind: types.Array, array: ir.Value) -> ir.Value:
        """The pointer to an array's first item."""
        return self.context.make_array(kind)(self.context, self, array).data

    def at(self, pointer: ir.Value, *offsets: ir.Value | int) -> ir.Value:
        """The pointer, moved on by the sum of the offsets."""
        for offset in offsets:
            pointer = self.gep(pointer, [INT64(offset) if isinstance(offset, int) else offset])
        return pointer

    def read(self, pointer: ir.Value, *offsets: ir.Value | int) -> ir.Value:
        """The vector at an offset."""
        return self.load(self.bitcast(self.at(pointer, *offsets), VECTOR.as_pointer()), align=4)

    def write(self, vector: ir.Value, pointer: ir.Value, *offsets: ir.Value | int) -> None:
        """Store the vector at an offset."""
        self.store(vector, self.bitcast(self.at(pointer, *offsets), VECTOR.as_pointer()), align=4)

    def prefetch(self, pointer: ir.Value, *offsets: ir.Value | int) -> None:
        """Start bringing the vector at an offset into the cache."""
        emit_prefetch(self, self.at(pointer, *offsets))

    def pick(self, lanes: Sequence[int], first: ir.Value, second: Any = None) -> ir.Value:
        """A vector of the given lanes, where the second vector's follow the first's."""
        return self.shuffle_vector(first, second or VECTOR(ir.Undefined), INTEGERS(list(lanes)))

    def splat(self, number: ir.Value) -> ir.Value:
        """The number in every lane."""
        return self.pick([0] * LANES, self.insert_element(constant(0), number, INT32(0)))

    def multiply_add(self, a: ir.Value, b: ir.Value, c: ir.Value) -> ir.Value:
        """`a * b + c`, rounded once."""
        return self._call(f"llvm.fma.v{LANES}f32", VECTOR, a, b, c)

    def totals(self, vectors: Sequence[ir.Value]) -> ir.Value:
        """A vector whose lane i is the sum of vector i's lanes, for up to 16 vectors.

        Each round folds every partial sum in half, and packs two vectors into one.
        """
        for half in (8, 4, 2, 1):
            lower = [lane for lane in range(2 * LANES) if not lane & half]
            upper = [lane + half for lane in lower]
            pairs = [vectors[start : start + 2] for start in range(0, len(vectors), 2)]
            vectors = [self.fadd(self.pick(lower, *two), self.pick(upper, *two)) for two in pairs]
        return vectors[0]

    def centred_sigmoid(self, x: ir.Value) -> ir.Value:
        """`sigmoid(x) - 1/2`, within 1e-6 on [-6, 6], from a Padé approximant of tanh."""
        square = self.fmul(x, x)
        fourth = self.fmul(square, square)

        def cubic(*c: float) -> ir.Value:
            high = self.multiply_add(constant(c[0]), square, constant(c[1]))
            low = self.multiply_add(constant(c[2]), square, constant(c[3]))
            return self.multiply_add(high, fourth, low)

        odd = self.fmul(x, cubic(1, 1512, 277200, 8648640))
        return self.fdiv(odd, cubic(112, 50400, 3991680, 34594560))

    def zero_beyond(self, vector: ir.Value, x: ir.Value, limit: float) -> ir.Value:
        """The vector, with zero in the lanes where `|x|` is not below the limit."""
        size = self._call(f"llvm.fabs.v{LANES}f32", VECTOR, x)
        return self.select(self.fcmp_ordered("<", size, constant(limit)), vector, constant(0))

    def zeros(self, count: int) -> list[ir.Value]:
        """Vector variables that start at zero. `load` gives a variable's value."""
        return [cgutils.alloca_once_value(self, constant(0)) for _ in range(count)]

    def accumulate(self, variable: ir.Value, a: ir.Value, b: ir.Value) -> None:
        """`variable += a * b`."""
        self.store(self.multiply_add(a, b, self.load(variable)), variable)

    @contextmanager
    def loop(self, stop: ir.Value, step: int = 1) -> Iterator[ir.Value]:
        """`for index in range(0, stop, step)` at run time, for a positive `stop`."""
        entry, body = self.block, self.append_basic_block()
        self.branch(body)
        self.position_at_end(body)
        index = self.phi(INT64)
        index.add_incoming(INT64(0), entry)
        yield index
        following, done = self.add(index, INT64(step)), self.append_basic_block()
        index.add_incoming(following, self.block)
        again = self.cbranch(self.icmp_signed("<", following, stop), body, done)
        # Loop bodies are sized to the registers; unrolling them only slows compilation.
        hints = ir.MDValue(self.module, [], name=str(len(self.module.metadata)))
        hints.operands = (hints, self.module.add_metadata(["llvm.loop.unroll.disable"]))
        again.set_metadata("llvm.loop", hints)
        self.position_at_end(done)

    def _call(self, name: str, result: ir.Type, *arguments: ir.Value) -> ir.Value:
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.call(cgutils.get_or_insert_function(self.module, signature, name), arguments)


@intrinsic
def copy_vector(_typing: Any, source: Any, _start: Any, goal: Any, _place: Any) -> Any:
    """For kernels: copy 16 four-byte items from `source.flat[start]` to `goal.flat[place]`."""

    def emit(context: Any, builder: ir.IRBuilder, _signature: Any, values: Any) -> None:
        with Builder.taking_over(context, builder) as code:
            vector = code.read(code.data(source, values[0]), values[1])
            code.write(vector, code.data(goal, values[2]), values[3])

    return types.void(source, types.int64, goal, types.int64), emit
