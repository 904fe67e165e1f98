"""The irreducible factors of x^r - 1.

For r = 2^v n with n odd, x^r - 1 is (x^n - 1)^(2^v), and x^n - 1 is the product of the cyclotomic
polynomials of the divisors d of n. Each of those splits into factors of one degree m, the order of
2 modulo d: one for each coset {k, 2k, 4k, ...} of the k that are coprime to d.

In the ring modulo x^d - 1, take a word of a minimal cyclic code. Its coefficients obey the
recurrence of one such factor, and reading every k-th of them gives that of another.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from gf2ring._core.ring import Ring as NativeRing
from gf2ring._core.ring_algebra import divide_modulus, substitute
from gf2ring._ring.words import Words, from_bits, from_int, to_bits, to_int, zeros

MAX_FACTORED_R = 2**18  # at 2^18 - 1, the factors take 480 MB as elements
_MAX_RECURRENCE = 1024  # a longer one is found sooner by the ring's gcd


def factors(r: int, backend: str) -> list[tuple[int, int]]:
    """Return each factor, as an integer whose bit i is x^i, with its multiplicity."""
    if r > MAX_FACTORED_R:
        raise ValueError(
            f"factors() and idempotents() work up to r = 2^18 = {MAX_FACTORED_R}, but r={r}; "
            "a.gcd() and a.cofactor() find divisors of x^r - 1 up to r = 2^22"
        )
    multiplicity = r & -r
    odd = r // multiplicity
    divisors = [d for d in range(3, odd + 1, 2) if odd % d == 0]
    found = [0b11]
    for d in divisors:
        found += _cyclotomic_factors(d, [e for e in divisors if e < d and d % e == 0], backend)
    return [(factor, multiplicity) for factor in sorted(found)]


def idempotents(r: int, backend: str, threads: int) -> Words:
    """Return the primitive idempotents, in the order of the factors.

    If f h = x^n - 1 with n odd, the derivative gives x f' h + x f h' = 1 modulo x^n - 1. So x f' h
    is the idempotent of f there, and its power 2^v is that modulo x^r - 1.
    """
    found = factors(r, backend)
    multiplicity = found[0][1]
    odd, words = r // multiplicity, zeros(r, (len(found),))
    if odd == 1:
        words[0, 0] = 1
        return words
    ring, odd_terms = NativeRing(odd, backend, 0, 0), np.uint64(0xAAAA_AAAA_AAAA_AAAA)
    for row, (factor, _) in zip(words, found, strict=True):
        f = from_int(odd, factor)
        row[: len(f)] = ring.mul(f & odd_terms, divide_modulus(ring, f, 1), threads)
    if multiplicity == 1:
        return words
    return NativeRing(r, backend, 0, 0).square(words, multiplicity.bit_length() - 1, threads)


def _coset_leaders(d: int, order: int) -> NDArray[np.int64]:
    """Return, for each k below d, the least of k, 2k, 4k, ... modulo d."""
    leaders = np.arange(d, dtype=np.int64)
    jump = 2 * leaders % d
    for _ in range(order.bit_length()):
        leaders, jump = np.minimum(leaders, leaders[jump]), jump[jump]
    return leaders


def _cyclotomic_factors(d: int, proper_divisors: list[int], backend: str) -> list[int]:
    ring = NativeRing(d, backend, 0, 0)
    m = ring.order
    leaders = _coset_leaders(d, m)
    steps = [k for k in np.unique(leaders).tolist() if math.gcd(k, d) == 1]
    # The product of the x^e - 1 vanishes at just those roots of x^d - 1 whose order is below d.
    word = from_int(d, 0b11)
    for e in proper_divisors:
        word = word ^ ring.shift(word, e, 1)
    word = _minimal_word(ring, word, leaders, m)
    if m > _MAX_RECURRENCE:
        generators = (ring.gcd(substitute(ring, word, k, 1)[None], 1) for k in steps)
        return [to_int(divide_modulus(ring, generator, 1)) for generator in generators]
    bits, span = to_bits(ring, d, word), np.arange(2 * m, dtype=np.int64)
    sequences = (np.packbits(bits[span * k % d], bitorder="little").tobytes() for k in steps)
    return [_recurrence(int.from_bytes(sequence, "little"), m) for sequence in sequences]


def _minimal_word(ring: NativeRing, word: Words, leaders: NDArray[np.int64], m: int) -> Words:
    """Return a nonzero multiple of `word` that generates a code of dimension m.

    An element whose coefficients are constant on each coset is 0 or 1 modulo each factor. A random
    one thus removes each factor from the check polynomial with a chance of a half.
    """
    d, generator = len(leaders), np.random.default_rng(0)
    while ring.degree(ring.gcd(word[None], 1)) < d - m:
        idempotent = from_bits(ring, d, generator.integers(2, size=d, dtype=np.uint8)[leaders])
        if (multiple := ring.mul(word, idempotent, 1)).any():
            word = multiple
    return word


def _recurrence(series: int, m: int) -> int:
    """Return the denominator, of degree m, of a fraction whose power series starts with 2m terms.

    This is Euclid's algorithm on x^(2m) and the series, stopped half way. Bit i stands for x^i.
    """
    a, b, u, v = 1 << 2 * m, series, 0, 1
    while b.bit_length() > m:
        while (distance := a.bit_length() - b.bit_length()) >= 0:
            a ^= b << distance
            u ^= v << distance
        a, b, u, v = b, a, v, u
    return v
