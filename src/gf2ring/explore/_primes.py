"""Primes modulo which 2 is primitive, so that x^r - 1 has only two irreducible factors."""

from __future__ import annotations

from math import isqrt

import numpy as np

from gf2ring._core.ring import order_of_two


def primitive_primes(low: int, high: int) -> list[int]:
    """Return the primes r from ``low`` to ``high`` at which 2 has order r - 1."""
    composite = np.zeros(high + 1, bool)
    for p in range(2, isqrt(high) + 1):
        if not composite[p]:
            composite[p * p :: p] = True
    primes = low + np.flatnonzero(~composite[low:])
    # Modulo the other primes, 2 is a square.
    candidates = primes[np.isin(primes % 8, (3, 5))].tolist()
    return [r for r in candidates if order_of_two(r) == r - 1]
