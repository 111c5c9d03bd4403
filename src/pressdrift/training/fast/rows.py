"""Weighted sums of a matrix's rows, when the matrix is larger than the cache."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from pressdrift.compiling import intrinsic, kernel
from pressdrift.training.fast.simd import INT64, LANES, Builder, aligned_zeros

GROUP = 4
"""Rows are added so many at a time."""
SPARE = 16
"""How far the list of rows is read beyond its end."""
_STRIP = 2 * LANES


def in_strips(matrix: np.ndarray) -> np.ndarray:
    """As (strip, row, column). Within one strip, the rows that are used most fit in the cache."""
    starts = range(0, matrix.shape[1], _STRIP)
    strips = aligned_zeros(len(starts) * len(matrix), _STRIP).reshape(len(starts), -1, _STRIP)
    for strip, start in zip(strips, starts, strict=True):
        part = matrix[:, start : start + _STRIP]
        strip[:, : part.shape[1]] = part
    return strips


@intrinsic
def _sum_rows(_typing: Any, strip: Any, rows: Any, weights: Any, total: Any) -> Any:
    """`total[:] = weights @ strip[rows]`, for at least one group of rows."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        with Builder.taking_over(context, builder) as code:
            table, numbers, factors, goal = map(code.data, signature.args, values, strict=True)
            size = context.make_array(rows)(context, code, values[1]).nitems
            columns, sums = range(0, _STRIP, LANES), code.zeros(_STRIP // LANES)

            def row(*place: Any) -> ir.Value:
                number = code.zext(code.load(code.at(numbers, *place)), INT64)
                return code.at(table, code.mul(number, INT64(_STRIP)))

            with code.loop(size, GROUP) as first:
                for column, so_far in zip(columns, sums, strict=True):
                    terms = []
                    for i in range(GROUP):
                        code.prefetch(row(first, i + SPARE), column)
                        weight = code.splat(code.load(code.at(factors, first, i)))
                        terms.append(code.fmul(weight, code.read(row(first, i), column)))
                    group = code.fadd(code.fadd(*terms[:2]), code.fadd(*terms[2:]))
                    code.store(code.fadd(code.load(so_far), group), so_far)
            for column, so_far in zip(columns, sums, strict=True):
                code.write(code.load(so_far), goal, column)

    return types.void(strip, rows, weights, total), emit


@kernel
def add_rows(
    strips: np.ndarray, rows: np.ndarray, weights: np.ndarray, bounds: np.ndarray, sums: np.ndarray
) -> None:
    """Add to each of the sums its weighted rows, which lie between its bounds in whole groups."""
    total = np.empty(_STRIP, np.float32)
    for number in range(len(strips)):
        start, width = np.uint64(number * _STRIP), min(_STRIP, sums.shape[1] - number * _STRIP)
        for goal in range(len(sums)):
            first, end = bounds[goal], bounds[goal + 1]
            if first < end:
                _sum_rows(strips[number], rows[first:end], weights[first:end], total)
                for k in range(np.uint64(width)):
                    sums[goal, start + k] += total[k]
