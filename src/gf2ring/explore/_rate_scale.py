"""The axis of failure rates. This module needs matplotlib, and pickled figures name it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import Locator

_MOST_TICKS = 9


class RoundExponents(Locator):
    """Ticks at powers of two whose exponents, at any zoom, are such as -64 and -128."""

    def __call__(self) -> Sequence[float]:
        assert self.axis is not None
        low, high = np.log2(sorted(self.axis.get_view_interval()))
        step = 2 ** np.ceil(np.log2((high - low) / _MOST_TICKS))
        exponents = step * np.arange(np.ceil(low / step), min(high, 0) // step + 1)
        return list(2**exponents)


def power_of_two(rate: float, _: Any) -> str:
    """Return the label of a tick."""
    return f"$2^{{{np.log2(rate):.4g}}}$"
