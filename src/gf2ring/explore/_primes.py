"""Primes modulo which 2 is primitive, so that x^r - 1 has only two irreducible factors."""

from __future__ import annotations

from math import isqrt

import numpy as np


def primitive_primes(low: int, high: int) -> list[int]:
    """Return the primes r from ``low`` to ``high`` at which 2 has order r - 1."""
    factor = np.zeros(high + 1, np.uint16)  # a prime factor of each composite number
    for p in range(2, isqrt(high) + 1):
        if not factor[p]:
            factor[p * p :: p] = p
    primes = low + np.flatnonzero(factor[low:] == 0)
    # Modulo the other primes, 2 is a square.
    candidates = primes[np.isin(primes % 8, (3, 5))].tolist()

    def has_full_order(r: int) -> bool:
        rest = r - 1
        while rest > 1:
            p = factor.item(rest) or rest
            if pow(2, (r - 1) // p, r) == 1:
                return False
            while rest % p == 0:
                rest //= p
        return True

    return [r for r in candidates if has_full_order(r)]
