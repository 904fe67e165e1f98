"""A decoder of the user's that the tests and the benchmarks share."""

import numpy as np


def black_gray_flip(trials):
    """BIKE's decoder at level 1, with its threshold in integers."""
    masked = (trials.d + 1) // 2 + 1

    def threshold():
        line = (69722 * trials.weight + 135300000) // 10**7
        return np.maximum(line, masked - 1).astype(np.uint8)[:, None, None]

    counters, first = trials.counters(), threshold()
    black = counters >= first
    gray = (counters >= first - 3) ^ black
    trials.flip(black)
    for marked in (black, gray):
        trials.flip(marked & (trials.counters() >= masked))
    for _ in range(4):
        if trials.done.all():
            return
        trials.flip(trials.counters() >= threshold())
