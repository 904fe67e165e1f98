"""The sizes of a code, and the probabilities that follow from them alone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gf2ring._util.chances import Floats, log_overlaps, odd_overlap
from gf2ring._util.checks import block_size, integer
from gf2ring._util.extras import require


class Code(NamedTuple):
    r: int
    d: int
    n: int  # the code's length
    w: int  # the row weight

    def excess(self, errors: int) -> tuple[float, float]:
        """Return the sums of (l - 1) rho_l and of rho_l over odd l.

        rho_l is the probability that a parity check involves exactly l of the errors.
        """
        odd = np.exp(log_overlaps(self.n, self.w, errors)[1::2])
        return float(odd @ (2 * np.arange(odd.size))), float(odd.sum())

    def chances(self, errors: int) -> tuple[float, float]:
        """Return Pr(a check is unsatisfied), at a correct position and at an error."""
        right = odd_overlap(self.n - 1, self.w - 1, min(errors, self.n - 1))
        return right, 1 - odd_overlap(self.n - 1, self.w - 1, errors - 1)

    def chances_given(
        self, errors: ArrayLike, weight: ArrayLike, excess: ArrayLike
    ) -> tuple[Floats, Floats]:
        """As `chances`, given a syndrome `weight`; the errors' counters sum to that + `excess`."""
        u, s, x = (np.asarray(value, np.float64) for value in (errors, weight, excess))
        right = ((self.w - 1) * s - x) / ((self.n - u) * self.d)
        return np.clip(right, 0, 1), np.clip((s + x) / (u * self.d), 0, 1)


def checked(r: int, d: int, t: int, blocks: int) -> tuple[Code, int]:
    """Return the code and t."""
    require("A model", "scipy")
    r, blocks = block_size(r), integer("blocks", blocks, 1, 2**10)
    d = integer("d", d, 1, r)
    return Code(r, d, blocks * r, blocks * d), integer("t", t, 1, blocks * r - 1)
