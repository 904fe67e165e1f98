"""Confidence intervals of counted rates."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_TOLERANCE = 1e-9  # relative, of a quantile


def clopper_pearson(
    failures: ArrayLike, trials: ArrayLike, confidence: float
) -> tuple[Floats, Floats]:
    """Return the ends of the exact two-sided interval for each binomial rate."""
    bad = np.asarray(failures, np.float64)
    good = np.asarray(trials, np.float64) - bad
    tail = (1 - confidence) / 2
    low = np.where(bad > 0, _beta_quantile(np.maximum(bad, 1), good + 1, tail), 0.0)
    high = np.where(good > 0, _beta_quantile(bad + 1, np.maximum(good, 1), 1 - tail), 1.0)
    return low, high


def _beta_quantile(a: Floats, b: Floats, p: float) -> Floats:
    """Return the x with ``betainc(a, b, x) == p``.

    scipy's inverse can be far off, as it is in 1.17 for a = 1000 and large b. So each value is
    checked against the forward function, and found by bisection if it fails.
    """
    from scipy.special import betainc, betaincinv

    a, b = np.broadcast_arrays(a, b)
    x = np.array(betaincinv(a, b, p), np.float64)
    below, above = x * (1 - _TOLERANCE), np.minimum(x * (1 + _TOLERANCE), 1)
    wrong = ~((betainc(a, b, below) <= p) & (p <= betainc(a, b, above)))
    if wrong.any():
        # Positive doubles are ordered as their bits are, so this finds one bit after another.
        bits = np.zeros(wrong.sum(), np.int64)
        for place in reversed(range(62)):
            tried = bits | 1 << place
            too_low = betainc(a[wrong], b[wrong], np.minimum(tried.view(np.float64), 1)) < p
            bits = np.where(too_low, tried, bits)
        x[wrong] = bits.view(np.float64)
    return x
