"""The arithmetic of one example, which all four kinds of model share.

An example has a few input rows x and a list of target rows y, each target with a label. For each
input in turn, and all targets at once:

    g[i, j] = rate * (label[j] - sigmoid(x[i] . y[j]))
    x[i] += sum over j of g[i, j] * y[j]
    y[j] += g[i, j] * x[i]

The methods of `Step` run while Numba compiles, and emit the instructions. So a Python loop is
unrolled and a Python list of vectors lives in registers, while `self.loop` is a loop at run time.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from pressdrift.compiling import intrinsic, kernel, processor
from pressdrift.training.fast.examples import LOOKAHEAD, MOST_INPUTS, MOST_TARGETS, Batch
from pressdrift.training.fast.simd import (
    FLOAT,
    INT64,
    INTEGERS,
    LANES,
    VECTOR,
    Builder,
    constant,
)

SATURATION = 6.0
"""A prediction whose score is this far from zero is skipped, as in gensim."""

# gensim steps through its sigmoid table at 83 entries per unit of score, where the table has
# 83 1/3, and rounds down. On average it evaluates sigmoid(SLOPE * score + SHIFT).
_ENTRIES_PER_UNIT = 1000 / (2 * SATURATION)
SLOPE = int(_ENTRIES_PER_UNIT) / _ENTRIES_PER_UNIT
SHIFT = (SLOPE - 1) * SATURATION - 0.5 / _ENTRIES_PER_UNIT

_TABLE_ROW = MOST_TARGETS + LANES
type Row = ir.Value


class Step(Builder):
    """Emits one example's step. Tile sizes follow the processor, and never change a result."""

    def prepare(self, width: int, arrays: Sequence[ir.Value], example: Sequence[ir.Value]) -> None:
        """Name the arguments of `_step`."""
        self.width = width
        # How many running sums fit in the registers, for dot products and for updates.
        self.tile, self.strip = (16, 10) if "+avx512f" in processor()[2] else (6, 5)
        self.vectors, self.outputs, inputs, targets = arrays
        first_input, self.input_count, first_target, self.target_count, rate, coming = example
        self.inputs, self.targets = self.at(inputs, first_input), self.at(targets, first_target)
        self.rate = self.splat(rate)
        self.coming_input = self.row(self.vectors, coming)
        self.table = self.scratch(MOST_INPUTS * _TABLE_ROW)

    def skipgram(self) -> None:
        """Each input word predicts the targets."""
        for count in range(1, MOST_INPUTS + 1):
            with self.if_then(self.icmp_signed("==", self.input_count, INT64(count))):
                rows = [self.input_row(i) for i in range(count)]
                self.find_gradients(rows)
                for columns in self.strips(max(1, (self.strip - 1) // count)):
                    changes = self.move_targets(rows, columns)
                    for row, change in zip(rows, changes, strict=True):
                        self.move_input(row, columns, change)

    def cbow(self) -> None:
        """The mean of the input words predicts the targets, and each word gets the whole change."""
        mean = self.scratch(self.width)
        share = self.splat(self.fdiv(FLOAT(1), self.sitofp(self.input_count, FLOAT)))
        for columns in self.strips(self.strip):
            sums = self.zeros(len(columns))
            with self.loop(self.input_count) as i:
                row = self.input_row(i)
                for total, column in zip(sums, columns, strict=True):
                    self.accumulate(total, share, self.read(row, column))
            for total, column in zip(sums, columns, strict=True):
                self.write(self.load(total), mean, column)
        self.find_gradients([mean])
        for columns in self.strips(self.strip):
            (change,) = self.move_targets([mean], columns)
            with self.loop(self.input_count) as i:
                self.move_input(self.input_row(i), columns, change)

    def find_gradients(self, rows: list[Row]) -> None:
        """Fill the table with g[i, j].

        By the turn of x[i], each earlier x[k] has added `g[k, j] * x[k]` to y[j], and thereby
        `g[k, j] * (x[k] . x[i])` to the score. So all dot products can be taken before any update.
        """
        self.find_scores(rows)
        pairs = list(combinations(range(len(rows)), 2))
        overlaps = self.dots([(rows[k], rows[i]) for k, i in pairs]) if pairs else None
        with self.loop(self.target_count, LANES) as first:
            # Each row waits for the one before, so as much as possible is computed aside.
            at_even_odds = self.fmul(self.fsub(self.labels(first), constant(0.5)), self.rate)
            gradients: list[ir.Value] = []
            for i in range(len(rows)):
                scores = self.read(self.table, i * _TABLE_ROW, first)
                logits = self.multiply_add(scores, constant(SLOPE), constant(SHIFT))
                for k, earlier in enumerate(gradients):
                    overlap = self.pick([pairs.index((k, i))] * LANES, overlaps)
                    scores = self.multiply_add(earlier, overlap, scores)
                    logits = self.multiply_add(earlier, self.fmul(overlap, constant(SLOPE)), logits)
                excess = self.centred_sigmoid(logits)
                gradient = self.multiply_add(excess, self.fneg(self.rate), at_even_odds)
                gradients.append(self.zero_beyond(gradient, scores, SATURATION))
                self.write(gradients[i], self.table, i * _TABLE_ROW, first)

    def find_scores(self, rows: list[Row]) -> None:
        """Fill the table with `x[i] . y[j]`, for a group of targets at a time."""
        group = max(size for size in (2, 3, 6) if size * len(rows) <= LANES)
        last = self.sub(self.target_count, INT64(1))
        with self.loop(self.target_count, group) as first:
            places = [self.add(first, INT64(j)) for j in range(group)]
            places = [self.select(self.icmp_signed("<", j, last), j, last) for j in places]
            targets = [self.target_row(j) for j in places]
            scores = self.dots([(x, y) for x in rows for y in targets])
            for i in range(len(rows)):
                row = self.pick([i * group + j % group for j in range(LANES)], scores)
                self.write(row, self.table, i * _TABLE_ROW, first)

    def dots(self, pairs: list[tuple[Row, Row]]) -> ir.Value:
        """A vector of the dot products of up to 16 pairs of rows."""
        sums = self.zeros(len(pairs))
        for start in range(0, len(pairs), self.tile):
            with self.loop(INT64(self.width), LANES) as column:
                for total, (a, b) in zip(
                    sums[start : start + self.tile], pairs[start:], strict=False
                ):
                    self.accumulate(total, self.read(a, column), self.read(b, column))
        return self.totals([self.load(total) for total in sums])

    def move_targets(self, rows: list[Row], columns: list[ir.Value]) -> list[list[ir.Value]]:
        """Update some columns of every target, and give the change that is due to each row.

        The same columns of rows that later examples need are prefetched on the way.
        """
        for column in columns:
            self.prefetch(self.coming_input, column)
        changes = [self.zeros(len(columns)) for _ in rows]
        with self.loop(self.target_count) as j:
            target, coming = self.target_row(j), self.target_row(self.add(j, INT64(LOOKAHEAD)))
            cells = [self.at(self.table, i * _TABLE_ROW, j) for i in range(len(rows))]
            gradients = [self.splat(self.load(cell)) for cell in cells]
            for k, column in enumerate(columns):
                self.prefetch(coming, column)
                y = self.read(target, column)
                for g, row, change in zip(gradients, rows, changes, strict=True):
                    self.accumulate(change[k], g, y)
                    y = self.multiply_add(g, self.read(row, column), y)
                self.write(y, target, column)
        return [[self.load(total) for total in change] for change in changes]

    def move_input(self, row: Row, columns: list[ir.Value], change: list[ir.Value]) -> None:
        """Add to some columns of a row. It is read anew, as a word can occur twice in a window."""
        for column, vector in zip(columns, change, strict=True):
            self.write(self.fadd(self.read(row, column), vector), row, column)

    def strips(self, vectors: int) -> Iterator[list[ir.Value]]:
        """Cover a row in strips of at most so many vectors, each given by its first column."""
        strip = vectors * LANES
        rest = self.width - self.width % strip
        if rest > 0:
            with self.loop(INT64(rest), strip) as start:
                yield [self.add(start, INT64(offset)) for offset in range(0, strip, LANES)]
        if rest < self.width:
            yield [INT64(column) for column in range(rest, self.width, LANES)]

    def row(self, matrix: ir.Value, number: ir.Value) -> Row:
        return self.at(matrix, self.mul(self.zext(number, INT64), INT64(self.width)))

    def input_row(self, i: ir.Value | int) -> Row:
        return self.row(self.vectors, self.load(self.at(self.inputs, i)))

    def target_row(self, j: ir.Value) -> Row:
        target = self.load(self.at(self.targets, j))
        return self.row(self.outputs, self.lshr(target, target.type(1)))

    def labels(self, first: ir.Value) -> ir.Value:
        targets = self.bitcast(self.read(self.targets, first), INTEGERS)
        return self.sitofp(self.and_(targets, INTEGERS([1] * LANES)), VECTOR)

    def scratch(self, floats: int) -> ir.Value:
        """Room on the stack. It starts at zero, so that unused lanes hold no slow subnormals."""
        with self.goto_entry_block():
            room = self.alloca(FLOAT, floats)
            room.align = 64
            cgutils.memset(self, room, INT64(4 * floats), 0)
        return room


@intrinsic(prefer_literal=True)
def _step(_typing: Any, cbow: Any, width: Any, arrays: Any, example: Any) -> Any:
    def emit(context: Any, builder: ir.IRBuilder, _signature: Any, values: Any) -> None:
        with Step.taking_over(context, builder) as code:
            pointers = list(
                map(code.data, arrays, cgutils.unpack_tuple(code, values[2]), strict=True)
            )
            code.prepare(width.literal_value, pointers, cgutils.unpack_tuple(code, values[3]))
            (code.cbow if cbow.literal_value else code.skipgram)()

    return types.void(cbow, width, arrays, example), emit


@cache
def learner(cbow: bool, width: int) -> Callable[[np.ndarray, np.ndarray, Batch, int], None]:
    """The kernel that trains on a batch's first examples, for one architecture and row width."""

    @kernel
    def learn(vectors: np.ndarray, outputs: np.ndarray, batch: Batch, count: int) -> None:
        arrays = vectors, outputs, batch.inputs, batch.targets
        for e in range(count):
            i, j = batch.input_starts[e], batch.target_starts[e]
            inputs, targets = batch.input_starts[e + 1] - i, batch.target_starts[e + 1] - j
            _step(cbow, width, arrays, (i, inputs, j, targets, batch.rates[e], batch.coming[e]))

    return learn
