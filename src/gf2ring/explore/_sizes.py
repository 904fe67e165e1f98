"""Which block sizes there are, and which are worth choosing."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from gf2ring._core.chains import subfield_chain
from gf2ring._core.plans import inverse_costs
from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring import chains
from gf2ring._ring.primes import factored, primitive_primes
from gf2ring._ring.ring import Ring
from gf2ring._util.backends import resolve_backend
from gf2ring._util.checks import MAX_R, block_size, choice, integer
from gf2ring._util.extras import require

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike

_VECTOR_BITS = 512
_TIME = "predicted_microseconds"


def block_sizes(
    low: int, high: int, *, backend: str | None = None, method: str = "auto"
) -> pd.DataFrame:
    """List every prime r from ``low`` to ``high``, both included, at which 2 is primitive.

    In these rings every element of odd weight below r has an inverse, which is what BIKE needs.

    Args:
        low: The least r.
        high: The largest r, up to 2^22.
        backend: The backend to predict for, as for `Ring`.
        method: The inverse to predict: "auto", "fermat", "subfield" or "bernstein_yang".

    Returns:
        A row for each r. Predictions and chains may change between releases.

        - ``wt``: the number of ones in r - 2.
        - ``multiplications``, ``ksquarings``: those of Drucker, Gueron and Kostic's inversion,
          without its final squaring.
        - ``key_bytes``: the size of an element.
        - ``padding``: the bits from r up to a multiple of 512.
        - ``method``: the inverse that is predicted.
        - ``predicted_microseconds``: the cost model's time for it.
        - ``factors``: the prime factors of r - 1, as text.
        - ``method_products``: the products in that method's chain. Those of "subfield" have half
          the size, and "bernstein_yang" has none.
        - ``shortest_chain``: the products of the shortest addition chain found for r - 2.

    Examples:
        >>> block_sizes(12100, 12160)[["r", "wt", "multiplications", "shortest_chain"]].tail(1)
               r  wt  multiplications  shortest_chain
        2  12157  11               23              17
    """
    return _with_shortest_chain(_sizes(low, high, backend, method))


def _sizes(low: int, high: int, backend: str | None, method: str) -> pd.DataFrame:
    """Return every column but ``shortest_chain``, whose search is slow."""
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
    rows = [_predict(Ring(size, backend=backend)._native, size, method) for size in sizes]
    binary = np.array([_binary_chain(size) for size in sizes], np.int64)
    return pd.DataFrame(
        {
            "r": r,
            "wt": np.array([(size - 2).bit_count() for size in sizes], np.int64),
            "multiplications": binary,
            "ksquarings": binary,
            "key_bytes": (r + 7) // 8,
            "padding": -r % _VECTOR_BITS,
            "method": pd.Series([name for name, _, _ in rows], dtype=str),
            _TIME: np.array([time for _, time, _ in rows], np.float64),
            "factors": pd.Series([factored(size - 1) for size in sizes], dtype=str),
            "method_products": np.array([products for _, _, products in rows], np.int64),
        }
    )


def _with_shortest_chain(sizes: pd.DataFrame) -> pd.DataFrame:
    lengths = [len(chains.shortest(r - 2)) - 1 for r in sizes["r"].tolist()]
    return sizes.assign(shortest_chain=np.array(lengths, np.int64))


def _binary_chain(r: int) -> int:
    return (r - 2).bit_length() + (r - 2).bit_count() - 2


def _predict(ring: NativeRing, r: int, method: str) -> tuple[str, float, int]:
    """Return the method, its microseconds, and the products in its chain."""
    costs = inverse_costs(ring)
    if method == "auto":
        method = min(costs, key=costs.__getitem__)
    products = _binary_chain(r) if method == "fermat" else 0
    if method == "subfield":
        s, addends = subfield_chain(ring)
        products = len(addends) + 2 * (1 < s < r // 2)  # to enter the small field, and to leave it
    return method, costs[method] / 1000, products


def worth_choosing(sizes: pd.DataFrame, column: str = _TIME) -> pd.DataFrame:
    """Return the rows that cost less than at every smaller r. A cost of NaN rules a row out."""
    sizes = sizes.dropna(subset=column).sort_values("r")
    cost = sizes[column].astype(float)
    return sizes[cost < cost.cummin().shift(fill_value=np.inf)].reset_index(drop=True)


def recommend(
    min_r: int,
    max_r: int | None = None,
    *,
    cost: str | Callable[[pd.DataFrame], ArrayLike] = _TIME,
    measure: bool = False,
    backend: str | None = None,
    method: str = "auto",
) -> pd.DataFrame:
    """List the block sizes worth choosing: those for which no other is both smaller and cheaper.

    Args:
        min_r: The least r that meets your failure rate and security level.
        max_r: The largest to consider. By default 1.5 times ``min_r``, since the growth of a
            product outweighs any shorter chain beyond that.
        cost: What to rank by: "predicted_microseconds", "multiplications", "shortest_chain" or
            another numeric column of `block_sizes`. Or a function that takes that table and returns
            a number for each row, which becomes the column ``cost``. NaN or infinity drops a size.
        measure: Also time an inverse at each size, as ``measured_microseconds``.
        backend: The backend to predict and measure for, as for `Ring`.
        method: The inverse to predict and measure: "auto", "subfield", "bernstein_yang", or
            "fermat", which is that of Drucker, Gueron and Kostic.

    Returns:
        Rows of `block_sizes`, from the smallest r to the cheapest, each with its ``reason``.
        Recommendations may change between releases.

    Examples:
        >>> recommend(12000).r.tolist()[0]
        12011
        >>> recommend(24659, 26000, cost="multiplications").r.tolist()
        [24659, 25603]
    """
    min_r = block_size(min_r, "min_r")
    if max_r is None:
        max_r = min(min_r + max(min_r // 2, 10), MAX_R)
    max_r = integer("max_r", max_r, min_r, MAX_R)
    if not callable(cost):
        choice("cost", cost, block_sizes(0, 0).select_dtypes("number").columns.tolist())
    sizes = _sizes(min_r, max_r, backend, method)
    if sizes.empty:
        raise ValueError(f"No prime from {min_r} to {max_r} has 2 primitive. Widen the range.")
    if callable(cost) or cost == "shortest_chain":
        sizes = _with_shortest_chain(sizes)
    if callable(cost):
        sizes["cost"], cost = _own_cost(sizes, cost), "cost"
    best = _with_shortest_chain(worth_choosing(sizes, cost))
    if best.empty:
        raise ValueError(f"'cost' rules out every size from {min_r} to {max_r}. Widen the range.")
    later = best.columns[best.columns.get_loc("factors") :]
    if measure:
        from gf2ring.experiments import timing

        times = timing(best["r"].tolist(), "inverse", backends=backend, methods=method)
        best["measured_microseconds"] = times["microseconds"]
    best["reason"] = [_reason(best, row, cost, backend) for row in range(len(best))]
    # Scripts may read the first columns by position, so newer ones go last.
    return best[[*best.columns.drop(later), *later]]


def _own_cost(sizes: pd.DataFrame, function: Callable[[pd.DataFrame], ArrayLike]) -> Any:
    import pandas as pd

    found = function(sizes.copy())
    values = np.asarray(found.reindex(sizes.index) if isinstance(found, pd.Series) else found)
    if values.shape != (len(sizes),) or values.dtype.kind not in "iuf":
        raise ValueError(
            f"'cost' must return a number for each of the {len(sizes)} rows of its table, but "
            f"returned {values.dtype} of the shape {values.shape}."
        )
    return values


def _reason(best: pd.DataFrame, row: int, column: str, backend: str | None) -> str:
    last, most = row == len(best) - 1, "the fastest" if column == _TIME else "the cheapest"
    if row == 0:
        return f"the smallest, and {most} too" if last else "the smallest"
    before, this = best.iloc[row - 1], best.iloc[row]
    extra = int(this["key_bytes"] - before["key_bytes"])
    price = f"for {extra} more byte{'s' * (extra != 1)}"
    if column == _TIME:
        saving = 1 - this[_TIME] / before[_TIME]
        amount = f"{saving:.1%}" if saving >= 0.0005 else "under 0.1%"
        text = f"{amount} quicker than {before['r']} {price}; {_cause(before, this, backend)}"
    else:
        values = f"{this[column]:.10g}, against {before[column]:.10g}"
        text = f"{column} is {values} at {before['r']}, {price}"
    return f"{most}, " * last + text


def _cause(before: pd.Series, this: pd.Series, backend: str | None) -> str:
    """Name the term of the cost model that makes the larger size the quicker."""
    method, products, earlier = this["method"], this["method_products"], before["method_products"]
    if method != before["method"]:
        return f"its inverse is {method}, not {before['method']}"
    kind = f"{'half-size ' * (method == 'subfield')}product"
    if products < earlier:
        return f"{products} {kind}{'s' * int(products != 1)}, against {earlier}"
    old, new = (Ring(row["r"], backend=backend)._native for row in (before, this))
    if method == "subfield":
        s, old_s = subfield_chain(new)[0], subfield_chain(old)[0]
        if s < old_s:
            field = f"a small field of {s} bits" if s > 1 else "no small field"
            return f"{field}, against one of {old_s}"
    if method == "fermat" and new.mul_cost() >= old.mul_cost():
        return "its k-squarings are cheaper"
    return "its steps suit the kernels better"
