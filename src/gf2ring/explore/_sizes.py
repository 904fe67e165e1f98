"""Which block sizes there are, and which are worth choosing."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gf2ring._core.plans import inverse_costs
from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring.ring import Ring
from gf2ring._util.backends import resolve_backend
from gf2ring._util.checks import MAX_R, block_size, choice, integer
from gf2ring._util.extras import require
from gf2ring.explore._primes import factored, primitive_primes

if TYPE_CHECKING:
    import pandas as pd

_VECTOR_BITS = 512


def block_sizes(
    low: int, high: int, *, backend: str | None = None, method: str = "auto"
) -> pd.DataFrame:
    """List every prime r from ``low`` to ``high``, both included, at which 2 is primitive.

    In these rings every element of odd weight below r has an inverse, which is what BIKE needs.

    Returns:
        A row for each r, with ``wt``, the number of ones in r - 2; the ``multiplications`` and
        ``ksquarings`` of DGK's inversion, which also takes one squaring; the ``key_bytes`` of an
        element; ``padding``, the bits from r up to a multiple of 512; the ``method`` that
        ``inverse(method)`` takes on ``backend``; ``predicted_microseconds``, the cost model's time
        for it; and the prime ``factors`` of r - 1, as text. The weight matters to ``"fermat"``.
        The usual method is ``"subfield"``, to which the factors matter more.
        Predictions may change between releases.

    Examples:
        >>> block_sizes(12300, 12350)[["r", "wt", "multiplications", "key_bytes"]]
               r  wt  multiplications  key_bytes
        0  12301   5               17       1538
        1  12323   4               16       1541
        2  12347   6               18       1544
    """
    require("explore.block_sizes", "pandas")
    import pandas as pd

    low, high = integer("low", low, 0, MAX_R), integer("high", high, 0, MAX_R)
    if low > high:
        raise ValueError(f"'low' must be at most 'high', but they are {low} and {high}.")
    backend = resolve_backend(backend)
    modelled = ("auto", *inverse_costs(Ring(3, backend=backend)._native))
    choice("method", method, modelled)
    sizes = primitive_primes(low, high)
    r = np.array(sizes, np.int64)
    wt = np.array([(size - 2).bit_count() for size in sizes], np.int64)
    doublings = np.array([(size - 2).bit_length() - 1 for size in sizes], np.int64)
    rings = (Ring(size, backend=backend)._native for size in sizes)
    predictions = [_predict(ring, method) for ring in rings]
    return pd.DataFrame(
        {
            "r": r,
            "wt": wt,
            "multiplications": doublings + wt - 1,
            "ksquarings": doublings + wt - 1,
            "key_bytes": (r + 7) // 8,
            "padding": -r % _VECTOR_BITS,
            "method": pd.Series([name for name, _ in predictions], dtype=str),
            "predicted_microseconds": np.array([cost for _, cost in predictions], np.float64),
            "factors": pd.Series([factored(size - 1) for size in sizes], dtype=str),
        }
    )


def _predict(ring: NativeRing, method: str) -> tuple[str, float]:
    costs = inverse_costs(ring)
    if method == "auto":
        method = min(costs, key=costs.__getitem__)
    return method, costs[method] / 1000


def worth_choosing(sizes: pd.DataFrame) -> pd.DataFrame:
    """Return the rows whose inverse is predicted to be faster than at every smaller r."""
    sizes = sizes.sort_values("r")
    cost = sizes["predicted_microseconds"]
    return sizes[cost < cost.cummin().shift(fill_value=np.inf)].reset_index(drop=True)


def recommend(
    min_r: int,
    max_r: int | None = None,
    *,
    measure: bool = False,
    backend: str | None = None,
    method: str = "auto",
) -> pd.DataFrame:
    """List the block sizes worth choosing: those for which no other is both smaller and faster.

    Args:
        min_r: The least r that meets your failure rate and security level.
        max_r: The largest to consider. By default 1.5 times ``min_r``, since the growth of a
            product outweighs any shorter chain beyond that.
        measure: Also time an inverse at each size, as ``measured_microseconds``.
        backend: The backend to predict and measure for.
        method: The inverse to predict and measure. DGK's is ``"fermat"``.

    Returns:
        Rows of `block_sizes`, from the smallest r to the fastest, each with its ``reason``.
        Recommendations may change between releases.

    Examples:
        >>> recommend(12000).r.tolist()[0]
        12011
    """
    min_r = block_size(min_r, "min_r")
    if max_r is None:
        max_r = min(min_r + max(min_r // 2, 10), MAX_R)
    max_r = integer("max_r", max_r, min_r, MAX_R)
    best = worth_choosing(block_sizes(min_r, max_r, backend=backend, method=method))
    if best.empty:
        raise ValueError(f"No prime from {min_r} to {max_r} has 2 primitive. Widen the range.")
    if measure:
        from gf2ring.experiments import timing

        times = timing(best["r"].tolist(), "inverse", backends=backend, methods=method)
        best["measured_microseconds"] = times["microseconds"]
    best["reason"] = [_reason(best, row) for row in range(len(best))]
    best["factors"] = best.pop("factors")  # last, since scripts may read the others by position
    return best


def _reason(best: pd.DataFrame, row: int) -> str:
    last = row == len(best) - 1
    if row == 0:
        return "the smallest, and the fastest too" if last else "the smallest"
    before, this = best.iloc[row - 1], best.iloc[row]
    saving = 1 - this["predicted_microseconds"] / before["predicted_microseconds"]
    weights = f"wt(r - 2) is {this['wt']}, against {before['wt']}"
    if this["method"] == "subfield":
        weights = f"r - 1 is {this['factors']}, and {weights}"
    extra = int(this["key_bytes"] - before["key_bytes"])
    price = f"{extra} more byte{'s' * (extra != 1)}"
    return f"{'the fastest, ' * last}{saving:.1%} quicker than {before['r']} for {price}; {weights}"
