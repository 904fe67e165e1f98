"""Sums and products along the axes of a batch."""

import math

import numpy as np

from gf2ring._core.ring import Ring as NativeRing
from gf2ring._core.ring_algebra import sum_rows
from gf2ring._ring.words import Shape, Words, contiguous, ones

_SHORT_ROW = 64  # words; on shorter rows, numpy's overhead for each row exceeds the addition


def total(native: NativeRing, words: Words, axes: Shape) -> Words:
    """Return the sum along distinct batch axes."""
    for axis in sorted(axes):
        shape = words.shape
        if 0 < (width := math.prod(shape[axis + 1 :])) <= _SHORT_ROW:
            rows = words.reshape(math.prod(shape[:axis]), shape[axis], width)
            words = sum_rows(native, rows).reshape(*shape[:axis], 1, *shape[axis + 1 :])
        else:
            words = np.bitwise_xor.reduce(words, axis, keepdims=True)
    return np.ascontiguousarray(words.squeeze(axes))


def product(native: NativeRing, r: int, words: Words, axis: int, threads: int) -> Words:
    """Return the product along one batch axis, as a tree, so that each level is a batch."""
    level = words.transpose(axis, *range(axis), *range(axis + 1, words.ndim))
    if len(level) == 0:
        return ones(r, level.shape[1:-1])
    while half := len(level) // 2:
        products = native.mul(level[:half], level[half : 2 * half], threads)
        if len(level) % 2:
            products[0] = native.mul(products[0], level[-1], threads)
        level = products
    return contiguous(native, level[0])
