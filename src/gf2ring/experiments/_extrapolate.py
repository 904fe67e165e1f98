"""Estimating failure rates too small to observe."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gf2ring._util.extras import require
from gf2ring.experiments._arguments import sizes_of
from gf2ring.experiments._intervals import check_confidence, clopper_pearson
from gf2ring.experiments._records import Setting

if TYPE_CHECKING:
    import pandas as pd

# The digest of a rule, like r, changes along a curve.
_CURVE_COLUMNS = [name for name in Setting._fields if name not in ("r", "threshold_digest")]


class _Line(NamedTuple):
    """The line through (r1, y1) and (r2, y2), where y is log2 of the failure rate."""

    r1: int
    y1: float
    r2: int
    y2: float

    def at(self, r: float) -> float:
        return min(0.0, self.y2 + (self.y2 - self.y1) * (r - self.r2) / (self.r2 - self.r1))

    def reaches(self, y: float) -> float:
        """Return the least block size at which the line is at or below y."""
        if self.y2 >= self.y1:
            return math.inf
        r = self.r2 + (y - self.y2) * (self.r2 - self.r1) / (self.y2 - self.y1)
        return max(2, math.ceil(r - 1e-9))


def extrapolate(
    results: pd.DataFrame,
    *,
    r: int | Iterable[int] | None = None,
    dfr: float | None = None,
    confidence: float = 0.95,
) -> pd.DataFrame:
    """Estimate the failure rate at ``r``, or the r that reaches the rate ``dfr``.

    The line through log(dfr) at the two largest sizes with failures is extended. The interval
    joins opposite ends of their Clopper-Pearson intervals, so it covers sampling error alone.
    **The result is an estimate.** It bounds the true rate only while log(dfr) is concave in r,
    which stops being so at the error floor.

    Args:
        results: A table from `dfr` or `load`, or any with ``r``, ``trials`` and ``failures``.
        r: The block size at which to estimate the rate, or several.
        dfr: The rate for which to estimate the block size, such as ``2**-128``.
        confidence: The level of the two measured intervals.

    Returns:
        A row for each curve, that is for each setting apart from r. It has the setting, the sizes
        ``r1`` and ``r2`` used, ``r``, ``dfr``, ``log2_dfr`` and ``kind="estimate"``. The interval
        is ``low``, ``high``, ``log2_low`` and ``log2_high`` around a rate, or ``r_low`` and
        ``r_high`` around a size; ``r_high`` is infinite if the two intervals overlap.

    Examples:
        >>> import pandas as pd
        >>> measured = pd.DataFrame(
        ...     {"r": [10037, 10253], "failures": [66391, 5], "trials": [3747161784, 1445221866]}
        ... )
        >>> print(f"{extrapolate(measured, r=12323).log2_dfr[0]:.2f}")
        -146.20
    """
    require("experiments.extrapolate", "pandas", "scipy")
    import pandas as pd

    check_confidence(confidence)
    if (r is None) == (dfr is None):
        raise ValueError("Give exactly one of 'r' and 'dfr'; the other is estimated.")
    if dfr is not None and not (isinstance(dfr, Real) and 0 < dfr < 1):
        raise ValueError(f"'dfr' must be a rate between 0 and 1, such as 2**-128; got {dfr!r}.")
    rows = []
    for setting, curve in curves(results):
        lines = _lines(curve, confidence)
        used = {**setting, "r1": lines[0].r1, "r2": lines[0].r2}
        if dfr is None:
            rows += [{**used, **_rate_at(lines, size)} for size in sizes_of(r)]
        else:
            rows.append({**used, **_size_for(lines, float(dfr))})
    return pd.DataFrame(rows).assign(kind="estimate")


def curves(results: pd.DataFrame) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Split a table of failure rates by setting apart from r, and sort each part by r."""
    needed = {"r", "trials", "failures"}
    if not needed <= set(getattr(results, "columns", ())) or results.empty:
        raise ValueError(
            "Expected a table of failure rates, as experiments.dfr and experiments.load give: "
            "at least one row, with the columns r, trials and failures."
        )
    if (results["failures"] > results["trials"]).any():
        raise ValueError("A row has more failures than trials. Are the two columns swapped?")
    names = [name for name in _CURVE_COLUMNS if name in results.columns]
    labels = [repr(values) for values in results[names].to_numpy().tolist()]
    for _, curve in results.groupby(np.array(labels), sort=False):
        if (
            "threshold_digest" in curve
            and (curve.groupby("r").threshold_digest.nunique() > 1).any()
        ):
            raise ValueError(
                f"Different rules share the name {curve['threshold'].iloc[0]!r}, as when one is "
                "edited between runs. Keep the rows of one, by their threshold_digest, and give "
                "each version of a rule a name of its own."
            )
        yield {name: curve[name].iloc[0] for name in names}, curve.sort_values("r")


def _lines(curve: pd.DataFrame, confidence: float) -> list[_Line]:
    """Return the line through the two rates, then those through the ends of their intervals."""
    repeated = curve["r"][curve["r"].duplicated()]
    if len(repeated):
        raise ValueError(
            f"Several rows of one curve have r={repeated.iloc[0]}. Keep one of them, or pool "
            "different seeds with experiments.load."
        )
    points = curve[curve["failures"] > 0].tail(2)
    if len(points) < 2:
        raise ValueError(
            f"Extrapolation needs failures at two values of r, and has them at {len(points)}. "
            "Run more trials, or smaller sizes."
        )
    r1, r2 = points["r"].tolist()
    rate = np.log2((points["failures"] / points["trials"]).to_numpy(np.float64))
    if rate[1] >= rate[0]:
        raise ValueError(
            f"The failure rate does not fall from r={r1} to r={r2}, so there is no line to "
            "extend. Run more trials, or sizes further apart."
        )
    low, high = np.log2(clopper_pearson(points["failures"], points["trials"], confidence))
    ends = [_Line(r1, y1, r2, y2) for y1 in (low[0], high[0]) for y2 in (low[1], high[1])]
    return [_Line(r1, rate[0], r2, rate[1]), *ends]


def _rate_at(lines: list[_Line], r: int) -> dict[str, float]:
    values = [line.at(r) for line in lines]
    logs = {"dfr": values[0], "low": min(values), "high": max(values)}
    rates = {name: 2.0**value for name, value in logs.items()}
    return {"r": r, **rates, **{f"log2_{name}": value for name, value in logs.items()}}


def _size_for(lines: list[_Line], dfr: float) -> dict[str, float]:
    log2_dfr = math.log2(dfr)
    sizes = [line.reaches(log2_dfr) for line in lines]
    interval = {"r_low": min(sizes), "r_high": max(sizes)}
    return {"r": sizes[0], **interval, "dfr": dfr, "log2_dfr": log2_dfr}
