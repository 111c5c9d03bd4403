"""Vector primitives: each emits generic LLVM instructions on 16 floats.

The lanes, the fused multiply-adds and the order of every sum are fixed here, so that a processor
with narrower registers computes the same bits.
"""

from collections.abc import Sequence

from llvmlite import ir
from numba.core import cgutils

LANES = 16
FLOAT, INT32, INT64 = ir.FloatType(), ir.IntType(32), ir.IntType(64)
VECTOR = ir.VectorType(FLOAT, LANES)


def constant(value: float) -> ir.Constant:
    """The same number in every lane."""
    return VECTOR([FLOAT(value)] * LANES)


class Builder(ir.IRBuilder):
    """An instruction builder that also knows vectors. Offsets count items, not bytes."""

    def at(self, pointer: ir.Value, *offsets: ir.Value | int) -> ir.Value:
        """The pointer moved on by the sum of the offsets."""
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
        address = self.bitcast(self.at(pointer, *offsets), cgutils.voidptr_t)
        self._call("llvm.prefetch.p0", ir.VoidType(), address, INT32(0), INT32(3), INT32(1))

    def pick(self, first: ir.Value, second: ir.Value, lanes: Sequence[int]) -> ir.Value:
        """A vector of the given lanes, where the second vector's follow the first's."""
        return self.shuffle_vector(first, second, ir.VectorType(INT32, LANES)(list(lanes)))

    def splat(self, number: ir.Value) -> ir.Value:
        """The number in every lane."""
        vector = self.insert_element(constant(0), number, INT32(0))
        return self.pick(vector, vector, [0] * LANES)

    def multiply_add(self, a: ir.Value, b: ir.Value, c: ir.Value) -> ir.Value:
        """`a * b + c`, rounded once."""
        return self._call(f"llvm.fma.v{LANES}f32", VECTOR, a, b, c)

    def totals(self, vectors: Sequence[ir.Value]) -> ir.Value:
        """A vector whose lane i is the sum of vector i's lanes, for up to 16 vectors.

        Each round adds neighbouring lanes and packs two vectors into one.
        """
        for _ in range(LANES.bit_length() - 1):
            pairs = zip(vectors[::2], [*vectors[1::2], vectors[-1]], strict=False)
            vectors = [
                self.fadd(
                    self.pick(a, b, range(0, 2 * LANES, 2)), self.pick(a, b, range(1, 2 * LANES, 2))
                )
                for a, b in pairs
            ]
        return vectors[0]

    def sigmoid(self, x: ir.Value) -> ir.Value:
        """The logistic function, within 1e-6 on [-6, 6], from a Padé approximant of tanh."""
        square = self.fmul(x, x)

        def polynomial(*coefficients: float) -> ir.Value:
            value = constant(coefficients[0])
            for coefficient in coefficients[1:]:
                value = self.multiply_add(value, square, constant(coefficient))
            return value

        odd = self.fmul(x, polynomial(1, 1512, 277200, 8648640))
        even = polynomial(112, 50400, 3991680, 34594560)
        return self.fadd(constant(0.5), self.fdiv(odd, even))

    def zero_beyond(self, vector: ir.Value, x: ir.Value, limit: float) -> ir.Value:
        """The vector, with zero in the lanes where `|x|` is not below the limit."""
        inside = self.fcmp_ordered(
            "<", self._call(f"llvm.fabs.v{LANES}f32", VECTOR, x), constant(limit)
        )
        return self.select(inside, vector, constant(0))

    def _call(self, name: str, result: ir.Type, *arguments: ir.Value) -> ir.Value:
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.call(cgutils.get_or_insert_function(self.module, signature, name), arguments)
