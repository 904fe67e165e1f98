"""What a decoder sees before it flips anything: the syndrome's weight, and the counters."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from gf2ring._util.chances import Floats, log_binomial, log_choose, log_overlaps
from gf2ring._util.checks import integer
from gf2ring.mdpc.models._code import checked

_CHUNK = 256  # weights worked on at once
_NEGLIGIBLE = 800  # e to the minus this is zero as a double
_STEEPEST = 60.0  # the largest |ln z| tried for a saddle point


def syndrome_weight(r: int, d: int, t: int, blocks: int = 2) -> Floats:
    """Return the probabilities of the syndrome's weight, indexed by that weight from 0 to r.

    The numbers of errors in the checks are taken to be independent, given that they sum to d t.
    So only weights of the parity of d t occur. The mean is slightly too high (by 0.2 at
    r = 491, d = 15, t = 18). Near-codewords, which give the lowest weights, are left out.

    r is the block size, d the weight of each of the `blocks` blocks of the key, and t the weight
    of the error.

    Examples:
        >>> chances = syndrome_weight(491, 15, 18)
        >>> round(float(chances[168]), 5), float(chances[169])
        (0.08924, 0.0)
    """
    from scipy.special import softmax

    code, t = checked(r, d, t, blocks)
    r, meetings = code.r, code.d * t
    rho = log_overlaps(code.n, code.w, t)
    possible = np.flatnonzero(np.isfinite(rho))
    logs = np.full(r + 1, -np.inf)
    if possible.size == 1:
        return np.eye(1, r + 1, r * (possible[0] % 2), np.float64)[0, :]

    # A check meets l = 2i or 2i + 1 errors. The i of all checks add up to (d t - S) / 2.
    weights = np.arange(meetings % 2, min(r, meetings) + 1, 2)
    checks, pairs = np.stack([r - weights, weights]), (meetings - weights) // 2
    halves = [possible[possible % 2 == parity] // 2 for parity in (0, 1)]
    fewest, most = (np.array([half[end] for half in halves]) @ checks for end in (0, -1))
    weights = weights[(fewest <= pairs) & (pairs <= most)]

    # Work outwards from the mean, and stop where the probabilities underflow a double.
    middle = int(np.searchsorted(weights, r * np.exp(rho[1::2]).sum()))
    for side in (weights[middle:], weights[:middle][::-1]):
        for start in range(0, side.size, _CHUNK):
            s = side[start : start + _CHUNK]
            logs[s] = log_choose(r, s) + _log_coefficient(
                [rho[0::2], rho[1::2]], [r - s, s], (meetings - s) // 2
            )
            if logs[s].max() < logs.max() - _NEGLIGIBLE:
                break
    return np.asarray(softmax(logs), np.float64)


def _log_coefficient(
    factors: list[Floats], powers: list[NDArray[np.int64]], degree: NDArray[np.int64]
) -> Floats:
    """Return ln of the coefficient of z^degree in a product of powers of polynomials.

    The polynomials are given by the logarithms of their coefficients. Cauchy's integral is taken
    on the circle through the saddle point, where nothing cancels, even far out in a tail.
    """
    from scipy.special import logsumexp, softmax

    def tilted(factor: Floats, slope: Floats) -> Floats:
        return factor + slope[:, None] * np.arange(factor.size)

    def moments(slope: Floats) -> tuple[Floats, Floats]:
        mean, variance = np.zeros((2, degree.size))
        for factor, power in zip(factors, powers, strict=True):
            law, i = softmax(tilted(factor, slope), axis=1), np.arange(factor.size)
            mean += power * (law @ i)
            variance += power * (law @ i**2 - (law @ i) ** 2)
        return mean, variance

    slope = np.zeros(degree.size)
    for halvings in range(1, 22):
        slope += np.where(moments(slope)[0] < degree, _STEEPEST, -_STEEPEST) / 2**halvings

    # With this many points, only coefficients 12 standard deviations away alias onto this one.
    # By conjugate symmetry, half of the circle is enough.
    points = 2 * int(6 * np.sqrt(max(moments(slope)[1].max(), 0)) + 32) + 1
    angles = 2 * np.pi / points * np.arange(1, points // 2 + 1)
    scale, exponent = -slope * degree, -1j * np.outer(degree, angles)
    for factor, power in zip(factors, powers, strict=True):
        terms = tilted(factor, slope)
        scale += power * logsumexp(terms, axis=1)
        values = softmax(terms, axis=1) @ np.exp(1j * np.outer(np.arange(factor.size), angles))
        sizes = np.log(np.maximum(np.abs(values), 1e-300))
        exponent += power[:, None] * (sizes + 1j * np.angle(values))
    integral = (1 + 2 * np.exp(exponent).real.sum(axis=1)) / points
    return np.asarray(scale + np.log(integral), np.float64)


def counters(r: int, d: int, t: int, blocks: int = 2, *, weight: int | None = None) -> Floats:
    """Return the probabilities of a first counter: row 0 at a correct bit, row 1 at an error.

    Each row is binomial over 0 to d, as if a position's checks were independent. Without the
    syndrome's `weight` the means are exact. Columns that share checks make the true upper tail of
    row 0 and lower tail of row 1 heavier, so the model is optimistic.

    r is the block size, d the weight of each of the `blocks` blocks of the key, and t the weight
    of the error.

    Examples:
        >>> (counters(12323, 71, 134) @ np.arange(72)).round(2).tolist()
        [27.97, 43.12]
    """
    code, t = checked(r, d, t, blocks)
    if weight is None:
        return np.exp(log_binomial(code.d, code.chances(t)))
    weight = integer("weight", weight, 0, min(code.r, code.d * t))
    excess, odd = code.excess(t)
    chances = code.chances_given(t, weight, weight * excess / odd if odd else 0)
    return np.exp(log_binomial(code.d, chances))
