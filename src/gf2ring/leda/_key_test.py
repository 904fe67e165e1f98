"""The test that a long-term key must pass. It is variable-time."""

import numpy as np

from gf2ring._ring.poly import Poly


def overlap_bounds(blocks: Poly, tau: int) -> tuple[int, int]:
    """Return (alpha, beta): the most checks that a column shares with tau - 1 others, and with tau.

    Among tau errors, a wrong bit so has a counter of at least v - alpha, and a right one of at most
    beta. If alpha + beta < v, one iteration with the threshold beta + 1 corrects them all.
    """
    p, supports = blocks.r, blocks.support()
    n0, v = supports.shape
    starts = p * np.arange(n0)[:, None, None]
    alpha = beta = 0
    for i, support in enumerate(supports):
        # Entry j p + d: the pairs of a position in block i and one in block j that are d apart.
        differences = support[:, None] - supports[:, None, :]
        overlaps = np.bincount((differences + starts + p * (differences < 0)).ravel())
        overlaps[i * p] = 0  # the column itself
        at_least = np.bincount(overlaps, minlength=v + 1)[:0:-1].cumsum()
        largest = [int(np.count_nonzero(at_least > rank)) for rank in range(tau)]
        shared = sum(largest[:-1])
        # The last overlap alone would be the true bound. This is the authors', which can be higher.
        last = max(largest[-1], largest[-2] - 1) if tau > 1 else largest[-1]
        alpha, beta = max(alpha, shared), max(beta, shared + last)
    return alpha, beta
