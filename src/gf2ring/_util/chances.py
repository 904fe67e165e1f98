"""Distributions of random overlaps, which the failure-rate models share. They need scipy."""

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
    from scipy.stats import hypergeom

    return np.asarray(hypergeom.logpmf(np.arange(min(a, b) + 1), n, a, b), np.float64)


def odd_overlap(n: int, a: int, b: int) -> float:
    """Return the chance that uniform sets of a and of b positions among n share an odd number."""
    return min(1.0, float(np.exp(log_overlaps(n, a, b)[1::2]).sum()))


def log_binomial(trials: int, p: ArrayLike) -> Floats:
    """Return the logarithms of Binomial(trials, p)'s probabilities, along a new last axis."""
    from scipy.stats import binom

    chances = np.asarray(p, np.float64)[..., None]
    return np.asarray(binom.logpmf(np.arange(trials + 1), trials, chances), np.float64)
