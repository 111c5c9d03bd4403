"""The arithmetic of one example, which all four kinds of model share.

An example has a few input rows x and a list of target rows y, each with a label:

    g[i, j] = rate * (label[j] - sigmoid(x[i] . y[j]))
    x[i] += sum over j of g[i, j] * y[j]
    y[j] += sum over i of g[i, j] * x[i]

These functions run while Numba compiles, and emit the instructions. A Python loop is therefore
unrolled, and a Python list of vectors lives in registers; `Step.loop` is a loop at run time.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pressdrift.training.fast.compiling import processor
from pressdrift.training.fast.examples import LOOKAHEAD, MOST_INPUTS
from pressdrift.training.fast.vectors import FLOAT, INT32, INT64, LANES, VECTOR, Builder, constant

STRIDE = 112
SATURATION = 6.0
# gensim looks a score up at 83 entries per unit in a sigmoid table of 83 1/3 entries per unit, and
# rounds down. On average it therefore evaluates sigmoid(SLOPE * score + SHIFT).
SLOPE = 83 / (1000 / 12)
SHIFT = (SLOPE - 1) * SATURATION - 0.5 * 12 / 1000
if os.environ.get("X_PLAIN"):
    SLOPE, SHIFT = 1.0, 0.0


class Step(Builder):
    """Emits one example's step. Tile sizes follow the processor, and never change a result."""

    def __init__(
        self, block: ir.Block, width: int, pointers: Sequence[ir.Value], numbers: Sequence[ir.Value]
    ) -> None:
        super().__init__(block)
        self.width = width
        self.tile = 16 if "+avx512f" in processor()[2] else 6
        self.words, self.outputs, self.inputs, self.targets, self.scratch = pointers
        first_input, self.input_count, first_target, self.target_count, rate = numbers
        self.inputs = self.at(self.inputs, first_input)
        self.targets = self.at(self.targets, first_target)
        self.rate = self.splat(rate)
        self.table = self.at(self.scratch, width)

    def skipgram(self) -> None:
        """Each input word predicts the targets."""
        for count in range(1, MOST_INPUTS + 1):
            with self.if_then(self.icmp_signed("==", self.input_count, INT64(count))):
                rows = [self.input_row(i) for i in range(count)]
                self.find_gradients(rows)
                for column, offsets in self.columns(max(1, self.tile // 2 // count)):
                    changes = self.update_targets(rows, column, offsets)
                    for row, change in zip(rows, changes, strict=True):
                        self.add_to(row, column, offsets, change)

    def cbow(self) -> None:
        """The mean of the input words predicts the targets, and each word gets the whole change."""
        mean = self.scratch
        share = self.splat(self.fdiv(FLOAT(1), self.sitofp(self.input_count, FLOAT)))
        for column, offsets in self.columns(self.tile * 2 // 3):
            sums = self.zeros(len(offsets))
            with self.loop(self.input_count) as i:
                row = self.input_row(i)
                for total, offset in zip(sums, offsets, strict=True):
                    self.store(self.fadd(self.load(total), self.read(row, column, offset)), total)
            for total, offset in zip(sums, offsets, strict=True):
                self.write(self.fmul(self.load(total), share), mean, column, offset)
        self.find_gradients([mean])
        for column, offsets in self.columns(self.tile * 2 // 3):
            (change,) = self.update_targets([mean], column, offsets)
            with self.loop(self.input_count) as i:
                self.add_to(self.input_row(i), column, offsets, change)

    def dots(self, pairs: Sequence[tuple[ir.Value, ir.Value]]) -> ir.Value:
        """A vector of the dot products of up to 16 pairs of rows."""
        sums = []
        for start in range(0, len(pairs), self.tile):
            part = pairs[start : start + self.tile]
            totals = self.zeros(len(part))
            with self.loop(INT64(self.width), LANES) as column:
                for total, (a, b) in zip(totals, part, strict=True):
                    self.accumulate(total, self.read(a, column), self.read(b, column))
            sums += [self.load(total) for total in totals]
        return self.totals(sums)

    def score(self, rows: list[ir.Value]) -> None:
        """Fill `table` with each row's dot product with each target, as they are now."""
        group = max(size for size in (1, 2, 3, 6) if size * len(rows) <= self.tile)
        last = self.sub(self.target_count, INT64(1))
        with self.loop(self.target_count, group) as first:
            places = [self.add(first, INT64(j)) for j in range(group)]
            places = [self.select(self.icmp_signed("<", j, last), j, last) for j in places]
            targets = [self.target_row(j) for j in places]
            scores = self.dots([(x, y) for x in rows for y in targets])
            for i in range(len(rows)):
                own = self.pick(scores, scores, [i * group + j % group for j in range(LANES)])
                self.write(own, self.table, i * STRIDE, first)

    def find_gradients(self, rows: list[ir.Value]) -> None:
        """Fill `table` with g[i, j], as if each row met the targets after the rows before it."""
        self.score(rows)
        pairs = list(combinations(range(len(rows)), 2))
        overlaps = self.dots([(rows[k], rows[i]) for k, i in pairs]) if pairs else None
        with self.loop(self.target_count, LANES) as first:
            labels = self.labels(first)
            gradients: list[ir.Value] = []
            for i in range(len(rows)):
                scores = self.read(self.table, i * STRIDE, first)
                for k, earlier in enumerate(gradients):
                    overlap = self.pick(overlaps, overlaps, [pairs.index((k, i))] * LANES)
                    scores = self.multiply_add(earlier, overlap, scores)
                shifted = self.multiply_add(scores, constant(SLOPE), constant(SHIFT))
                errors = self.fsub(labels, self.sigmoid(shifted))
                gradients.append(self.zero_beyond(self.fmul(errors, self.rate), scores, SATURATION))
                self.write(gradients[i], self.table, i * STRIDE, first)

    def update_targets(
        self, rows: list[ir.Value], column: ir.Value, offsets: range
    ) -> list[list[ir.Value]]:
        """Move some columns of every target; give the change that is due to each of the rows."""
        xs = [[self.read(row, column, offset) for offset in offsets] for row in rows]
        changes = [self.zeros(len(offsets)) for _ in rows]
        with self.loop(self.target_count) as j:
            target, coming = self.target_row(j), self.target_row(self.add(j, INT64(LOOKAHEAD)))
            gs = [
                self.splat(self.load(self.at(self.table, i * STRIDE, j))) for i in range(len(rows))
            ]
            for k, offset in enumerate(offsets):
                self.prefetch(coming, column, offset)
                y = self.read(target, column, offset)
                for g, x, change in zip(gs, xs, changes, strict=True):
                    self.accumulate(change[k], g, y)
                    y = self.multiply_add(g, x[k], y)
                self.write(y, target, column, offset)
        return [[self.load(total) for total in change] for change in changes]

    def add_to(
        self, row: ir.Value, column: ir.Value, offsets: range, change: list[ir.Value]
    ) -> None:
        """Add to some columns of a row, which may occur twice in one example."""
        for offset, vector in zip(offsets, change, strict=True):
            self.write(self.fadd(self.read(row, column, offset), vector), row, column, offset)

    def input_row(self, i: ir.Value | int) -> ir.Value:
        word = self.zext(self.load(self.at(self.inputs, i)), INT64)
        return self.at(self.words, self.mul(word, INT64(self.width)))

    def target_row(self, j: ir.Value) -> ir.Value:
        row = self.lshr(self.zext(self.load(self.at(self.targets, j)), INT64), INT64(1))
        return self.at(self.outputs, self.mul(row, INT64(self.width)))

    def labels(self, first: ir.Value) -> ir.Value:
        """The labels of the targets from `first` on."""
        integers = ir.VectorType(INT32, LANES)
        targets = self.bitcast(self.read(self.targets, first), integers)
        return self.sitofp(self.and_(targets, integers([1] * LANES)), VECTOR)

    def zeros(self, count: int) -> list[ir.Value]:
        """Vector variables that start at zero."""
        return [cgutils.alloca_once_value(self, constant(0)) for _ in range(count)]

    def accumulate(self, variable: ir.Value, a: ir.Value, b: ir.Value) -> None:
        self.store(self.multiply_add(a, b, self.load(variable)), variable)

    @contextmanager
    def loop(self, stop: ir.Value, step: int = 1) -> Iterator[ir.Value]:
        """`for index in range(0, stop, step)`, for a positive `stop`."""
        entry, body = self.block, self.append_basic_block()
        self.branch(body)
        self.position_at_end(body)
        index = self.phi(INT64)
        index.add_incoming(INT64(0), entry)
        yield index
        following, done = self.add(index, INT64(step)), self.append_basic_block()
        index.add_incoming(following, self.block)
        again = self.cbranch(self.icmp_signed("<", following, stop), body, done)
        # The tiles are sized to the registers; unrolling further only slows compilation.
        hints = ir.MDValue(self.module, [], name=str(len(self.module.metadata)))
        hints.operands = (hints, self.module.add_metadata(["llvm.loop.unroll.disable"]))
        again.set_metadata("llvm.loop", hints)
        self.position_at_end(done)

    def columns(self, vectors: int) -> Iterator[tuple[ir.Value, range]]:
        """Cover a row in strips of at most so many vectors: the first column, and the offsets."""
        strip = vectors * LANES
        whole, rest = divmod(self.width, strip)
        if whole:
            with self.loop(INT64(whole * strip), strip) as column:
                yield column, range(0, strip, LANES)
        if rest:
            yield INT64(whole * strip), range(0, rest, LANES)


@intrinsic(prefer_literal=True)
def step(_typing: Any, cbow: Any, width: Any, arrays: Any, numbers: Any) -> Any:
    """Train one example. `cbow` and `width` are constants; `Step` names the rest."""

    def emit(context: Any, builder: ir.IRBuilder, _signature: Any, values: Any) -> None:
        pointers = [
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(arrays, cgutils.unpack_tuple(builder, values[2]), strict=True)
        ]
        scalars = cgutils.unpack_tuple(builder, values[3])
        code = Step(builder.block, width.literal_value, pointers, scalars)
        (code.cbow if cbow.literal_value else code.skipgram)()
        builder.position_at_end(code.block)

    return types.void(cbow, width, arrays, numbers), emit
