"""Powers with public exponents."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gf2ring._core.ring import Ring as NativeRing
from gf2ring._core.ring_algebra import ksquare_each, substitute_each
from gf2ring._ring.words import Words, ones

_LONGEST_PLAIN_RUN = 64  # squarings; for more, a permutation is worth setting up
_SHORT_WORDS = 2
_SHARED_STEP = 32  # sorting short elements by k pays once each k has this many, on average


def squarings_needed(r: int, order: int, k: int) -> int:
    """Return the least j >= 0 with x^(2^j) = x^(2^k), where `order` is that of 2 mod r's odd part.

    For r = 2^v r', repeated squaring is periodic after v steps.
    """
    v = (r & -r).bit_length() - 1
    if k < 0 < v:
        raise ValueError(f"a negative k needs an odd r, but r={r}: squaring has no inverse there")
    return k if 0 <= k < v else v + (k - v) % order


def power(native: NativeRing, r: int, base: Words, exponent: int, threads: int) -> Words:
    """Return base^exponent for an exponent >= 1, by sliding windows."""
    order = native.order
    if r % 2 and exponent.bit_length() > order:
        exponent = (exponent - 1) % ((1 << order) - 1) + 1

    def squared(a: Words, k: int) -> Words:
        if k > _LONGEST_PLAIN_RUN:
            return native.ksquare(a, squarings_needed(r, order, k), threads)
        return native.square(a, k, threads) if k else a

    # The table of odd powers is kept only where it pays, and where it is small.
    width = 1 if exponent.bit_count() < 16 or base.nbytes > 1 << 19 else 4
    odd_powers = [base]
    if width > 1:
        square = squared(base, 1)
        while len(odd_powers) < 1 << (width - 1):
            odd_powers.append(native.mul(odd_powers[-1], square, threads))

    digits = f"{exponent:b}"
    windows = re.finditer("1" if width == 1 else f"1(?:[01]{{0,{width - 2}}}1)?", digits)
    first = next(windows)
    result, done = odd_powers[int(first[0], 2) // 2], first.end()
    for window in windows:
        result = squared(result, window.end() - done)
        result = native.mul(result, odd_powers[int(window[0], 2) // 2], threads)
        done = window.end()
    return squared(result, len(digits) - done)


def powers(native: NativeRing, r: int, base: Words, exponents: NDArray[Any], threads: int) -> Words:
    """Return the power for each exponent >= 0, of one element or of a batch of their shape.

    Each round squares every base, and multiplies where an exponent has that bit.
    """
    result = ones(r, exponents.shape)
    if not exponents.size:
        return result
    if exponents.dtype == object and r % 2 and int(exponents.max()).bit_length() > native.order:
        exponents = np.where(exponents > 0, (exponents - 1) % ((1 << native.order) - 1) + 1, 0)
    rows, exponents = result.reshape(-1, result.shape[-1]), exponents.reshape(-1)
    if base.ndim > 1:
        base = base.reshape(rows.shape)
    # For short elements, multiplying all and masking the results is faster than selecting first.
    by_masks = rows.shape[1] <= _SHORT_WORDS and exponents.dtype != object
    if by_masks:
        exponents = np.repeat(exponents, rows.shape[1]).reshape(rows.shape)
    for bit in range(int(exponents.max()).bit_length()):
        if bit:
            base = native.square(base, 1, threads)
        if by_masks:
            mask = (-(exponents >> bit & 1)).view(np.uint64)
            rows ^= (native.mul(rows, base, threads) ^ rows) & mask
            continue
        chosen = np.flatnonzero(exponents >> bit & 1)
        factors = base.take(chosen, 0) if base.ndim > 1 else base
        rows[chosen] = native.mul(rows.take(chosen, 0), factors, threads)
    return result


def substitutes(
    native: NativeRing, r: int, words: Words, steps: NDArray[np.int64], threads: int
) -> Words:
    """Return a(x^k) for each k below r. Short elements are grouped by k, to share vectors."""
    width = words.shape[-1]
    if width > _SHORT_WORDS or steps.size < _SHARED_STEP * r:
        return substitute_each(native, words, steps, threads)
    order = np.argsort(steps.astype(np.uint8), None, "stable")
    places = np.empty_like(order)
    places[order] = np.arange(order.size)
    if words.ndim > 1:
        words = words.reshape(-1, width).take(order, 0)
    found = substitute_each(native, words, steps.take(order), threads)
    return found.take(places, 0).reshape(*steps.shape, width)


def ksquares(
    native: NativeRing, r: int, words: Words, counts: NDArray[Any], named: bool, threads: int
) -> Words:
    """Return a^(2^k) for each k, by the ring's method if the user `named` one."""
    distinct, places = np.unique(counts, return_inverse=True)
    order = native.order
    needed = [squarings_needed(r, order, k) for k in distinct.tolist()]
    # Substitution needs no plan for each k, so it is the default when there are many k.
    table = np.array(needed if named else [pow(2, k, r) for k in needed], np.int64)
    arguments = table[places.ravel()].reshape(counts.shape)
    if named:
        return ksquare_each(native, words, arguments, threads)
    return substitutes(native, r, words, arguments, threads)
