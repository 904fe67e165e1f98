"""Sums and products along the axes of a batch."""

import numpy as np

from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring.words import Shape, Words, contiguous, ones

_SHORT_ROW = 16  # words; numpy pays more for starting such a row than for adding it


def total(words: Words, axes: Shape) -> Words:
    """Return the sum along distinct batch axes."""
    width = words.shape[-1]
    if 1 < width <= _SHORT_ROW and words.size > 256 * width**2 and words.ndim - 2 in axes:
        return np.stack([np.bitwise_xor.reduce(words[..., i], axes) for i in range(width)], -1)
    return np.ascontiguousarray(np.bitwise_xor.reduce(words, axes))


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
