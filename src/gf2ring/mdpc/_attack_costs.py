"""The work of information-set decoding, from the `cryptographic-estimators` package."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

from gf2ring._util.checks import MAX_R, choice, integer
from gf2ring._util.extras import require

# The package's name for each algorithm.
_ALGORITHMS = {
    "prange": "Prange",
    "stern": "Stern",
    "dumer": "Dumer",
    "ball_collision": "BallCollision",
    "bjmm": "BJMM",
    "may_ozerov": "MayOzerov",
    "both_may": "BothMay",
}


class AttackCosts(NamedTuple):
    """Estimates of log2 of the bit operations that two attacks take.

    Attributes:
        key: To find a row of the sparse parity-check matrix.
        message: To find the error from its syndrome.
    """

    key: float
    message: float


def attack_costs(
    r: int, d: int, t: int, blocks: int = 2, *, algorithm: str | Sequence[str] = "stern"
) -> AttackCosts:
    """Estimate log2 of the work to recover a key or a message by information-set decoding.

    The estimates are those of the `cryptographic-estimators` package, for a classical computer
    with unlimited memory that costs nothing to reach. The key attack looks for any of the r rows
    of weight ``blocks * d`` in the dual code. The message attack gains a factor of sqrt(r) from
    the shifts of the syndrome. Other algorithms can be a few bits cheaper than Stern's, and attacks
    on an r that is not prime are left out. So this is no proof of security.

    Args:
        r: The size of a block.
        d: The weight of each block of the key.
        t: The weight of the error.
        blocks: The number of blocks.
        algorithm: "stern", "prange", "dumer" or "ball_collision", which take about a second, or
            "bjmm", "may_ozerov" or "both_may", which can take minutes. Of a list, the cheapest
            counts for each attack.

    Examples:
        >>> costs = attack_costs(12323, 71, 134)
        >>> round(costs.key, 1), round(costs.message, 1)
        (147.1, 146.1)
    """
    r, blocks = integer("r", r, 4, MAX_R), integer("blocks", blocks, 2, 64)
    # Gaussian elimination alone finds words whose weight is half of the redundancy.
    d, t = integer("d", d, 1, (blocks - 1) * r // (2 * blocks)), integer("t", t, 1, r // 2)
    listed = algorithm if isinstance(algorithm, list | tuple) and algorithm else [algorithm]
    names = [_ALGORITHMS[choice("algorithm", name, _ALGORITHMS)] for name in listed]
    require("mdpc.attack_costs", "cryptographic_estimators")
    n, shifts = blocks * r, math.log2(r)
    return AttackCosts(
        key=min(_work(name, n, r, blocks * d, shifts) for name in names),
        message=min(_work(name, n, n - r, t, shifts / 2) for name in names),
    )


@functools.lru_cache(maxsize=1024)
def _work(name: str, n: int, k: int, w: int, log_solutions: float) -> float:
    """Return log2 of the work to find any of the words of weight w in an [n, k] code."""
    from cryptographic_estimators.base_algorithm import BaseAlgorithm
    from cryptographic_estimators.SDEstimator import SDAlgorithms, SDProblem

    problem = SDProblem(n, k, w)
    # Past the Gilbert-Varshamov distance, chance gives more solutions than the shifts do.
    problem.nsolutions = max(problem.nsolutions, log_solutions)

    def estimate(name: str, table_bits: int) -> float:
        estimator = getattr(SDAlgorithms, name)(problem)
        # The subclass's method would also freeze the ranges of the other parameters.
        BaseAlgorithm.set_parameters(estimator, {"r": table_bits})
        return float(estimator.time_complexity())

    try:
        # The package would try every size of table for its elimination, in time quadratic in n.
        table_bits = min(range(min(n - k, 32)), key=lambda bits: estimate("Prange", bits))
        work = estimate(name, table_bits)
    except (ValueError, ArithmeticError):
        work = math.inf
    if not math.isfinite(work):
        raise ValueError(
            f"cryptographic-estimators has no estimate of {name}'s algorithm for the weight {w} in "
            f"a [{n}, {k}] code"
        )
    return work
