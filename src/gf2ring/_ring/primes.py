"""Primes modulo which 2 is primitive, so that x^r - 1 has only two irreducible factors."""

from __future__ import annotations

import itertools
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
    # Modulo a prime that is 1 or 7 mod 8, 2 is a square, and so not primitive.
    candidates = primes[np.isin(primes % 8, (3, 5))].tolist()
    return [r for r in candidates if order_of_two(r) == r - 1]


def factored(n: int) -> str:
    """Return the prime factors of n >= 2, as in "2^2 * 3 * 101"."""
    terms = []
    for p in itertools.chain([2], itertools.count(3, 2)):
        if p * p > n:
            break
        power = 0
        while n % p == 0:
            n, power = n // p, power + 1
        if power:
            terms.append(f"{p}^{power}" if power > 1 else str(p))
    return " * ".join(terms + [str(n)] * (n > 1))
