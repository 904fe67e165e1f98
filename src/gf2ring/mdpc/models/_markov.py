"""The step-by-step decoder as a Markov chain.

After Sendrier and Vasseur, "On the Decoding Failure Rate of QC-MDPC Bit-Flipping Decoders".
"""

import math

import numpy as np
from numpy.typing import NDArray

from gf2ring._util.chances import Floats, log_choose
from gf2ring._util.checks import integer
from gf2ring.mdpc.models._code import Code, checked
from gf2ring.mdpc.models._first_step import syndrome_weight

_MOST_STATES = 2**26


def markov(
    r: int, d: int, t: int, blocks: int = 2, *, low: int | None = None, high: int | None = None
) -> float:
    """Return log2 of a model of the step-by-step decoder's failure rate. d must be odd.

    The state is the number of errors left and the syndrome's weight. Counters are independent
    binomials, drawn afresh after each flip. It can be too high or too low: it gives 0.12 where
    0.025 is counted (r = 491, d = 15, t = 18), and 0.30 where 0.34 is (r = 9001, d = 71, t = 134).

    Args:
        r: The block size.
        d: The weight of each block of the key.
        t: The weight of the error.
        blocks: The number of blocks.
        low: Decoding counts as a success once this few errors are left, which hides the error
            floor. By default t // 8, and at most 5.
        high: It counts as a failure once there are this many. By default t + 16.

    Examples:
        >>> round(2 ** markov(491, 15, 18, low=2, high=30), 4)
        0.1199
    """
    code, t = checked(r, d, t, blocks)
    if code.d % 2 == 0 or code.d < 3:
        raise ValueError(f"'d' must be odd and at least 3 for this chain, but is {code.d}")
    low = min(5, t // 8) if low is None else integer("low", low, 0, t - 1)
    high = min(t + 16, code.n) if high is None else integer("high", high, t + 1, code.n)
    if high * min(code.r, code.d * t) > _MOST_STATES:
        raise ValueError(
            f"the chain would have {high} * {min(code.r, code.d * t)} states (errors left times "
            f"syndrome weights), but may have {_MOST_STATES}"
        )
    start = syndrome_weight(r, d, t, blocks)
    heaviest = int(np.flatnonzero(start)[-1])
    rate = float(start[: heaviest + 1] @ failure_chances(code, low, high, heaviest)[t])
    if rate == 0:
        raise OverflowError("the model's rate is below 2^-1074, the least that a double holds")
    return math.log2(min(rate, 1))


def failure_chances(code: Code, low: int, high: int, heaviest: int) -> Floats:
    """Return the chance of failing from each number of errors, and each weight to `heaviest`."""
    d = code.d
    chances = np.ones((high + 1, heaviest + 1))
    chances[: low + 1] = 0
    errors = np.arange(low + 1, high)
    excess, odd = np.zeros((2, high))
    excess[errors], odd[errors] = np.transpose([code.excess(int(u)) for u in errors])
    counter = np.arange(d + 1)
    ways = log_choose(d, counter)
    least = (d + 1) // 2 + 1  # the lowest threshold
    flipped = counter[least:]

    def law(p: Floats, allowed: NDArray[np.bool_]) -> Floats:
        """Binomial(d, p) on the allowed counters; NaN if those have no chance."""
        logs = ways + counter * np.log(p / (1 - p))[:, None]
        logs[p == 0] = np.where(counter == 0, 0, -np.inf)
        logs[p == 1] = np.where(counter == d, 0, -np.inf)
        logs[~allowed] = -np.inf
        values = np.exp(logs - logs.max(axis=1, keepdims=True))
        return np.asarray(values / values.sum(axis=1, keepdims=True), np.float64)

    # A flip lowers the weight by 3 or more, so three weights can be filled in at once.
    for first in range(1, heaviest + 1, 3):
        u, s = np.meshgrid(errors, np.arange(first, min(first + 3, heaviest + 1)))
        occurs = ((u + s) % 2 == 0) & (s <= d * u)
        u, s = u[occurs], s[occurs]
        after = s[:, None] + d - 2 * counter
        allowed = (counter <= s[:, None]) & (after >= 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            p0, p1 = code.chances_given(u, s, s * excess[u] / odd[u])
            right, wrong = law(p0, allowed), law(p1, allowed & (after <= d * (u[:, None] - 1)))
            # The threshold uses the mean excess over all syndromes, not that at this weight.
            p0, p1 = code.chances_given(u, s, code.r * excess[u])
            q = np.log((1 - p0) / (1 - p1))
            theta = (np.log((code.n - u) / u) + d * q) / (np.log(p1 / p0) + q)
            threshold = np.where((p1 < 1) & (p0 < p1), np.clip(np.ceil(theta), least, d), d)
            reached = counter >= threshold[:, None]
            stuck = np.exp(u * _log_none(wrong, reached) + (code.n - u) * _log_none(right, reached))
            drawn = flipped * reached[:, least:]
            good_flips = u[:, None] * drawn * wrong[:, least:]
            bad_flips = (code.n - u)[:, None] * drawn * right[:, least:]
            next_weight = np.maximum(after[:, least:], 0)
            later = (
                good_flips * chances[u[:, None] - 1, next_weight]
                + bad_flips * chances[u[:, None] + 1, next_weight]
            )
            value = stuck + (1 - stuck) * later.sum(axis=1) / (good_flips + bad_flips).sum(axis=1)
        chances[u, s] = np.where(np.isnan(value), 1, value)
    return chances


def _log_none(law: Floats, reached: NDArray[np.bool_]) -> Floats:
    """Return ln of the chance to stay below the threshold, from whichever tail is the smaller."""
    above, below = np.einsum("ij,ij->i", law, reached), np.einsum("ij,ij->i", law, ~reached)
    return np.asarray(np.where(above < below, np.log1p(-above), np.log(below)), np.float64)
