"""Laws of random overlaps, which the failure-rate models share. They need scipy."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def log_choose(n: ArrayLike, k: ArrayLike) -> Floats:
    """Return ln C(n, k), which is -inf unless 0 <= k <= n."""
    from scipy.special import betaln

    top, bottom = np.broadcast_arrays(np.asarray(n, np.float64), np.asarray(k, np.float64))
    inside = (bottom >= 0) & (bottom <= top)
    top, bottom = np.where(inside, top, 0), np.where(inside, bottom, 0)
    return np.where(inside, -np.log1p(top) - betaln(top - bottom + 1, bottom + 1), -np.inf)


def log_overlaps(n: int, a: int, b: int) -> Floats:
    """Return ln Pr(uniform sets of a and of b positions among n share l), for l to min(a, b)."""
    from scipy.special import logsumexp

    # Successive ratios keep the digits that differences of large log-gammas would lose.
    least = max(0, a + b - n)
    shared = np.arange(least, min(a, b), dtype=np.float64)
    ratios = (a - shared) * (b - shared) / ((shared + 1) * (n - a - b + shared + 1))
    logs = np.concatenate([np.full(least, -np.inf), [0], np.cumsum(np.log(ratios))])
    return np.asarray(logs - logsumexp(logs), np.float64)


def odd_overlap(n: int, a: int, b: int) -> float:
    """Return the chance that uniform sets of a and of b positions among n share an odd number."""
    return min(1.0, float(np.exp(log_overlaps(n, a, b)[1::2]).sum()))


def log_binomial(trials: int, p: ArrayLike) -> Floats:
    """Return the logarithms of Binomial(trials, p)'s probabilities, along a new last axis."""
    from scipy.special import xlog1py, xlogy

    hits, chance = np.arange(trials + 1), np.asarray(p, np.float64)[..., None]
    return log_choose(trials, hits) + xlogy(hits, chance) + xlog1py(trials - hits, -chance)
