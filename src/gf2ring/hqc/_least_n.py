"""The shortest HQC that meets a failure rate."""

import bisect
import math
import numbers
from typing import NamedTuple

from gf2ring._core.ring import order_of_two
from gf2ring._util.checks import MAX_R, integer, show
from gf2ring._util.extras import require
from gf2ring.hqc._failure_rate import bit_chance, log2_rate, log_symbol_bound

_MAX_N1, _MAX_N2 = 255, 4096


class Lengths(NamedTuple):
    """The result of `least_n`: a ring, and a code that fits in it.

    Attributes:
        n: The ring's degree.
        n1: The number of blocks, which is the length of the Reed-Solomon code.
        n2: The bits in a block.
    """

    n: int
    n1: int
    n2: int


def least_n(*, w: int, wr: int, k: int, dfr: float, we: int | None = None) -> Lengths:
    """Return the least n, with its n1 and n2, at which `failure_rate` meets a target.

    n is a prime at which 2 is primitive, as HQC needs. The search covers every code that fits, with
    blocks of up to 4096 bits, and returns the one with the lowest rate. The result rests on the
    assumptions of `failure_rate`, and says nothing of how hard the weights make an attack.

    Args:
        w: The weight of x and of y.
        wr: The weight of r1 and of r2.
        k: The bytes in a message.
        dfr: The highest failure rate allowed, such as ``2**-128``.
        we: The weight of e. By default it is `wr`.

    Raises:
        ValueError: If no n up to 2^22 will do.

    Examples:
        >>> least_n(w=66, wr=75, k=16, dfr=2**-128)
        Lengths(n=17573, n1=34, n2=512)
    """
    require("A model", "scipy")
    w, wr = integer("w", w, 1, MAX_R // 4), integer("wr", wr, 1, MAX_R // 4)
    we, k = wr if we is None else integer("we", we, 0, MAX_R // 4), integer("k", k, 1, _MAX_N1)
    if not isinstance(dfr, numbers.Real) or not 0 < dfr < 1:
        raise ValueError(
            f"'dfr' must be a rate between 0 and 1, such as 2**-128, but is {show(dfr)}"
        )
    target = math.log2(dfr)

    def best_code(n: int) -> tuple[float, int, int]:
        """Return the lowest log2 rate at n, with its n1 and n2."""
        p, codes = bit_chance(n, w, wr, we), []
        for n2 in range(128, min(n // k, _MAX_N2) + 1, 128):
            # An odd number of check symbols corrects no more errors than the even number below it.
            n1 = k + (min(n // n2, _MAX_N1) - k) // 2 * 2
            codes.append((log2_rate(log_symbol_bound(p, n2), n1, k), n1, n2))
        return min(codes)

    # A larger n has less noise and fits more codes, so the best rate only falls.
    low = high = max(128 * k, 2 * max(w, wr, we))
    while (rate := best_code(high)[0]) > target and high < MAX_R:
        low, high = high, min(2 * high, MAX_R)
    if rate <= target:
        start = bisect.bisect_left(range(high), True, low, key=lambda n: best_code(n)[0] <= target)
        for n in range(start | 1, MAX_R, 2):
            if order_of_two(n) == n - 1:
                return Lengths(n, *best_code(n)[1:])
    raise ValueError(
        f"no n up to 2^22 reaches 2^{target:.1f} with these weights: the best rate is "
        f"2^{rate:.1f}. Lower 'w' or 'wr'"
    )
