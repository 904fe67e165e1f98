"""Batches as matrices of ring elements, and the binary matrices that they stand for."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring.positions import flat_supports
from gf2ring._ring.words import Shape, Words, broadcast, check_fits, contiguous, pieces, to_bits
from gf2ring._util.checks import choice
from gf2ring._util.extras import require

FIRST = ("row", "column")
# The memory for products that are not yet summed, or the size of the result if that is larger.
_PENDING_BYTES = 1 << 21
_SHORT_WORDS = 8  # no backend puts longer elements in the lanes of a vector
_FEW_COLUMNS = 4  # fewer would leave most lanes empty


def _as_matrices(a: Words, b: Words) -> tuple[Words, Words, Shape]:
    """Return both as matrices or stacks, by numpy's rules, and the shape of the result's words."""
    left = a if a.ndim != 2 else a[None]
    right = b if b.ndim != 2 else b[:, None]
    if a.ndim == 1 or b.ndim == 1:
        raise ValueError(
            f"@ needs two batches, but the shapes are {a.shape[:-1]} and {b.shape[:-1]}; "
            "to multiply by one element, use *"
        )
    if left.shape[-2] != right.shape[-3]:
        raise ValueError(
            "@ needs as many columns on the left as rows on the right, "
            f"but the shapes are {a.shape[:-1]} and {b.shape[:-1]}"
        )
    stack = (
        left.shape[:-3]
        if right.ndim == 3
        else np.broadcast_shapes(left.shape[:-3], right.shape[:-3])
    )
    shape = (*stack, *a.shape[-3:-2], *(b.shape[-2:] if b.ndim > 2 else b.shape[-1:]))
    check_fits(shape, 8)
    return left, right, shape


def _short_matmul(native: NativeRing, left: Words, right: Words, threads: int) -> Words | None:
    """Multiply by the kernel with a column in each lane. Return None where it does not suit."""
    if right.ndim == 3:
        left = left.reshape(math.prod(left.shape[:-2]), *left.shape[-2:])
    stack, rows, columns = left.shape[:-3], left.shape[-3], right.shape[-2]
    if stack != right.shape[:-3] or max(rows, columns) < _FEW_COLUMNS:
        return None
    if columns < _FEW_COLUMNS:  # the ring is commutative, so (AB)^T = B^T A^T
        product = _short_matmul(native, right.swapaxes(-2, -3), left.swapaxes(-2, -3), threads)
        return None if product is None else contiguous(native, product.swapaxes(-2, -3))
    left, right = (contiguous(native, x).reshape(-1, *x.shape[-3:]) for x in (left, right))
    product = native.short_matmul(left, right, threads)
    return None if product is None else product.reshape(*stack, rows, columns, -1)


def matmul(native: NativeRing, a: Words, b: Words, threads: int) -> Words:
    """Return `a @ b`."""
    left, right, shape = _as_matrices(a, b)
    if not a.size or not b.size:
        return np.zeros(shape, np.uint64)
    if (
        shape[-1] <= _SHORT_WORDS
        and (short := _short_matmul(native, left, right, threads)) is not None
    ):
        return short.reshape(shape)
    step = max(1, _PENDING_BYTES // (8 * math.prod(shape)))

    def part(k: int) -> Words:
        x, y = broadcast(left[..., :, k : k + step, None, :], right[..., None, k : k + step, :, :])
        return np.ascontiguousarray(np.bitwise_xor.reduce(native.mul(x, y, threads), -3))

    total = part(0)
    for k in range(step, left.shape[-2], step):
        total ^= part(k)
    return total.reshape(shape)


def matmul_vartime(native: NativeRing, a: Words, b: Words, threads: int) -> Words:
    """Return `a @ b` as sums of rotations, unless `matmul` is quicker."""
    left, right, shape = _as_matrices(a, b)
    if right.ndim == 3 and a.size and b.size:
        weights = native.weight(right)
        terms, width = int(weights.sum()), shape[-1]
        product_ns = native.mul_cost() if width > _SHORT_WORDS else 0.25 * width**2
        if terms * (0.7 + 0.05 * width) < weights.size * product_ns:
            return native.matmul_vartime(left, contiguous(native, right), terms, threads).reshape(
                shape
            )
    return matmul(native, a, b, threads)


def circulant_view(bits: NDArray[Any], first: str) -> NDArray[Any]:
    """Return the circulants of the last axis, as a read-only view of only 2r entries each."""
    r, twice = bits.shape[-1], np.ascontiguousarray(np.concatenate([bits, bits], -1))
    strides = (*twice.strides[:-1], -twice.itemsize, twice.itemsize)
    start = r * twice.itemsize if twice.size else 0
    by_row: NDArray[Any] = np.ndarray((*bits.shape, r), twice.dtype, twice, start, strides)
    by_row.flags.writeable = False
    return by_row if first == "row" else by_row.swapaxes(-1, -2)


def _interruptible_copy(view: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Return a copy, made in pieces so that Ctrl-C is prompt."""
    matrix = np.empty(view.shape, np.uint8)
    for piece in pieces(view.shape):
        matrix[piece] = view[piece]
    return matrix


def _check_dense_fits(r: int, words: Words) -> None:
    check_fits((*words.shape[:-1], r, r), 1, "a dense matrix", "pass sparse=True")


def circulant(native: NativeRing, r: int, words: Words, first: str, sparse: bool) -> Any:
    """Return the r by r matrix whose first row, or column, is the element; for a batch, a stack."""
    choice("first", first, FIRST)
    if not sparse:
        _check_dense_fits(r, words)
        return _interruptible_copy(circulant_view(to_bits(native, r, words), first))
    if shape := words.shape[:-1]:
        raise ValueError(
            f"a sparse circulant takes one element, but this is a batch of shape {shape}; "
            "call block_circulant"
        )
    return block_circulant(native, r, words, first, sparse)


def block_circulant(native: NativeRing, r: int, words: Words, first: str, sparse: bool) -> Any:
    """Put each element's circulant in its place. A vector counts as one row of blocks."""
    choice("first", first, FIRST)
    stack, (rows, columns) = words.shape[:-3], (1, 1, *words.shape)[-3:-1]
    blocks = words.reshape(*stack, rows, columns, words.shape[-1])
    if sparse and stack:
        raise ValueError(
            f"a sparse matrix has two axes, but the shape is {words.shape[:-1]}; "
            "expand one matrix at a time"
        )
    if sparse:
        return _sparse_matrix(native, r, blocks if first == "row" else native.conjugate(blocks, 1))
    _check_dense_fits(r, blocks)
    view = circulant_view(to_bits(native, r, blocks), first)
    return _interruptible_copy(view.swapaxes(-3, -2)).reshape(*stack, rows * r, columns * r)


def _sparse_matrix(native: NativeRing, r: int, blocks: Words) -> Any:
    """Expand a matrix of first rows."""
    require("a sparse circulant", "scipy")
    import scipy.sparse

    rows, columns, _ = blocks.shape
    count = r * int(native.weight(blocks).sum())
    index_type = np.int32 if max(count, rows * r, columns * r) < 2**31 else np.int64
    width = np.dtype(index_type).itemsize
    check_fits((count,), 1 + width, "a sparse matrix's list of entries")
    check_fits((rows * r,), width, "a sparse matrix's list of rows")
    positions, bounds = flat_supports(native, blocks)
    first_columns = np.repeat(np.tile(np.arange(columns) * r, rows), np.diff(bounds))
    indices, starts = np.empty(count, index_type), np.zeros(rows * r + 1, index_type)
    for row in range(rows):
        low, high = int(bounds[row * columns]), int(bounds[(row + 1) * columns])
        band = indices[r * low : r * high].reshape(r, high - low)
        step = max(1, _PENDING_BYTES // max(8, 8 * (high - low)))
        for start in range(0, r, step):
            shifts = np.arange(start, min(start + step, r))
            moved = first_columns[low:high] + (positions[low:high] + shifts[:, None]) % r
            band[start : start + step] = np.sort(moved, axis=1)
            starts[row * r + 1 + shifts] = r * low + (high - low) * (shifts + 1)
    ones = np.ones(count, np.uint8)
    return scipy.sparse.csr_array((ones, indices, starts), (rows * r, columns * r))
