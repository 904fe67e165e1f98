"""Batches as matrices of ring elements, and the binary matrices that they stand for."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gf2ring._util.checks import choice
from gf2ring._util.extras import require

if TYPE_CHECKING:
    from gf2ring._ring.poly import Poly

FIRST = ("row", "column")
# The products that wait to be summed take about this much, or as much as the result.
_PENDING_BYTES = 1 << 21


def matmul(a: Poly, b: Poly) -> Poly:
    """Return `a @ b`, with numpy's rules for vectors and for stacks of matrices."""
    if not a.shape or not b.shape:
        raise ValueError(
            f"@ needs two batches, but the shapes are {a.shape} and {b.shape}; "
            "to multiply by one element, use *"
        )
    left = a if len(a.shape) > 1 else a[None, :]
    right = b if len(b.shape) > 1 else b[:, None]
    (*left_stack, rows, inner), (*right_stack, right_rows, columns) = left.shape, right.shape
    if inner != right_rows:
        raise ValueError(
            f"@ needs as many columns on the left as rows on the right, "
            f"but the shapes are {a.shape} and {b.shape}"
        )
    stack = np.broadcast_shapes(tuple(left_stack), tuple(right_stack))
    result_bytes = math.prod(stack) * rows * columns * 8 * a.words.shape[-1]
    step = max(1, _PENDING_BYTES // max(1, result_bytes))

    def part(k: int) -> Poly:
        return (left[..., :, k : k + step, None] * right[..., None, k : k + step, :]).sum(-2)

    total = part(0)
    for k in range(step, inner, step):
        total = total + part(k)
    return total.reshape((*stack, *a.shape[-2:-1], *(b.shape[-1:] if len(b.shape) > 1 else ())))


def transpose(poly: Poly) -> Poly:
    """Reverse the batch axes, and leave each element as it is."""
    axes = len(poly.shape)
    return poly.ring.from_words(poly.words.transpose(*reversed(range(axes)), axes))


def circulant_view(bits: NDArray[Any], first: str) -> NDArray[Any]:
    """Return the circulants of the last axis, as a read-only view of only 2r entries each."""
    r = bits.shape[-1]
    windows = np.lib.stride_tricks.sliding_window_view(np.concatenate([bits, bits], -1), r, -1)
    by_row = windows[..., r:0:-1, :]
    return by_row if first == "row" else by_row.swapaxes(-1, -2)


def circulant(poly: Poly, first: str = "row", sparse: bool = False) -> Any:
    """Return the r by r matrix whose first row, or column, is the element; for a batch, a stack."""
    choice("first", first, FIRST)
    if not sparse:
        return circulant_view(poly.bits(), first).copy()
    if poly.shape:
        raise ValueError(
            f"a sparse circulant takes one element, but this is a batch of shape {poly.shape}; "
            "call block_circulant"
        )
    return block_circulant(poly, first, sparse)


def block_circulant(poly: Poly, first: str = "row", sparse: bool = False) -> Any:
    """Put each element's circulant in its place. A vector counts as one row of blocks."""
    choice("first", first, FIRST)
    if len(poly.shape) > 2:
        raise ValueError(f"a block matrix has at most two axes, but the shape is {poly.shape}")
    r, (rows, columns) = poly.r, (1, 1, *poly.shape)[-2:]
    blocks = poly.reshape((rows, columns))
    if sparse:
        return _sparse_matrix(blocks if first == "row" else blocks.conjugate())
    view = circulant_view(blocks.bits(), first)
    return view.swapaxes(1, 2).copy().reshape(rows * r, columns * r)


def _sparse_matrix(blocks: Poly) -> Any:
    """Expand a matrix of first rows."""
    require("a sparse circulant", "scipy")
    import scipy.sparse

    r, (rows, columns) = blocks.r, blocks.shape
    row, column, position = np.nonzero(blocks.bits())
    shift = np.arange(r)[:, None]
    i, j = (row * r + shift).ravel(), (column * r + (position + shift) % r).ravel()
    return scipy.sparse.csr_array((np.ones(i.size, np.uint8), (i, j)), (rows * r, columns * r))
