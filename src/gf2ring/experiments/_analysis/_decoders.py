"""What the searches for r and for a threshold share: one decoder at any size, and its counts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from gf2ring import mdpc
from gf2ring.experiments._dfr._cases import check_names
from gf2ring.mdpc._table import ALGORITHMS


def check_options(options: Mapping[str, Any], function: Callable[..., Any]) -> None:
    check_names(options, function)
    for name, value in options.items():
        if isinstance(value, list | range) and name != "lifetime":
            raise TypeError(
                f"{function.__name__}() takes one decoder, so it takes no list as '{name}'. "
                "Call it for each."
            )


def uses_threshold(options: Mapping[str, Any]) -> bool:
    algorithm = options.get("algorithm", "bgf")
    row = ALGORITHMS.get(algorithm) if isinstance(algorithm, str) else None
    return row is not None and row.uses_threshold


def completed(r: int, d: int, t: int, options: Mapping[str, Any]) -> dict[str, Any]:
    """Return a decoder's options, with the threshold and the delta of BIKE's method if missing."""
    options = {name: value for name, value in options.items() if value is not None}
    if uses_threshold(options) and "threshold" not in options:
        options["threshold"] = mdpc.Threshold.fitted(r, d, t, options.get("blocks", 2))
    if options.get("algorithm") == "bike_flip" and not isinstance(options["threshold"], str):
        options.setdefault("delta", max(1, round(d / 22)))  # 3, 5 and 6 at BIKE's levels
    return options


def least_where(holds: Callable[[int], bool], low: int, high: int, growth: float) -> int | None:
    """Return the least n from low to high at which a rising condition holds, or None.

    n grows by the factor `growth` until it holds, and bisection ends the search.
    """
    below, n = low - 1, low
    while not holds(n):
        if n >= high:
            return None
        below, n = n, min(high, max(n + 1, int(n * growth)))
    while n - below > 1:
        middle = (below + n) // 2
        below, n = (below, middle) if holds(middle) else (middle, n)
    return n
