"""Estimating failure rates too small to observe."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gf2ring._util.checks import block_size, integer
from gf2ring._util.extras import require
from gf2ring.experiments._analysis._curves import check_rates, curves, labels_of
from gf2ring.experiments._dfr._intervals import clopper_pearson
from gf2ring.experiments._dfr._settings import SHOWN_COLUMNS
from gf2ring.experiments._engine._settings import arranged, check_confidence, several, sizes_of
from gf2ring.mdpc._table import OPTIONS

if TYPE_CHECKING:
    import pandas as pd


class NoLine(ValueError):
    """A curve has no two points to draw a falling line through."""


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
    points: Iterable[int] | None = None,
    min_failures: int = 1,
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
        points: The two sizes to draw the line through, in place of the largest.
        min_failures: Pass over sizes with fewer failures than this.
        confidence: The level of the two measured intervals.

    Returns:
        A row for each curve, that is for each setting apart from r. It has the setting, the sizes
        ``r1`` and ``r2`` used, ``r``, ``dfr``, ``log2_dfr`` and ``kind="estimate"``. The interval
        is ``low``, ``high``, ``log2_low`` and ``log2_high`` around a rate, or ``r_low`` and
        ``r_high`` around a size; ``r_high`` is infinite if the two intervals overlap.

    Warns:
        UserWarning: If a measured interval refutes a line, or if some curves have no line and are
            left out. If none has one, that is a ValueError.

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
    sizes = [] if r is None else sizes_of(r)
    min_failures = integer("min_failures", min_failures, 1)
    if points is not None and len(points := sorted(several("points", points, _point))) != 2:
        raise ValueError(f"'points' must be two different block sizes; got {points}.")
    check_rates(results)
    settings, tables = zip(*curves(results), strict=True)
    rows, problems = [], []
    for setting, curve, name in zip(settings, tables, labels_of(settings), strict=True):
        named = f"For the curve '{name}': " if name else ""
        try:
            lines = _lines(_two_points(curve, points, min_failures), confidence)
        except NoLine as problem:
            problems.append(f"{named}{problem}")
            continue
        if refutation := _refutation(lines[0], curve, sizes, confidence):
            warnings.warn(named + refutation, stacklevel=2)
        used = {**setting, "r1": lines[0].r1, "r2": lines[0].r2}
        if dfr is None:
            rows += [{**used, **_rate_at(lines, size)} for size in sizes]
        else:
            rows.append({**used, **_size_for(lines, float(dfr))})
    if not rows:
        raise NoLine(" ".join(problems))
    for message in problems:
        warnings.warn(f"{message} It is left out.", stacklevel=2)
    table = pd.DataFrame(rows).assign(kind="estimate")
    for name in ("r_low", "r_high"):
        if name in table and table[name].dtype.kind != "i":  # keep the finite ones integers
            table[name] = pd.Series([row[name] for row in rows], dtype=object)
    found = [
        name for name in table.columns if name == "r" or name not in (*SHOWN_COLUMNS, "r1", "r2")
    ]
    return arranged(table, "estimate", SHOWN_COLUMNS[1:], found, ["steps", *OPTIONS])


def _point(r: object) -> int:
    return block_size(r, "points")


def _two_points(curve: pd.DataFrame, sizes: Iterable[int] | None, least: int) -> pd.DataFrame:
    """Return the two rows that the line goes through."""
    repeated = curve["r"][curve["r"].duplicated()]
    if len(repeated):
        raise ValueError(
            f"Several rows of one curve have r={repeated.iloc[0]}. Keep one of them, or pool "
            "different seeds with experiments.load."
        )
    if sizes is not None:
        curve = curve[curve["r"].isin(sizes)]
    points = curve[curve["failures"] >= least].tail(2)
    if len(points) < 2:
        failures = "failures" if least == 1 else f"{least} failures or more"
        where = "two values of r" if sizes is None else f"both of r={sizes}"
        raise NoLine(
            f"Extrapolation needs {failures} at {where}, and has them at {len(points)}. "
            "Run more trials, or smaller sizes."
        )
    return points


def _lines(points: pd.DataFrame, confidence: float) -> list[_Line]:
    """Return the line through the two rates, then those through the ends of their intervals."""
    r1, r2 = points["r"].tolist()
    rate = np.log2((points["failures"] / points["trials"]).to_numpy(np.float64))
    if rate[1] >= rate[0]:
        raise NoLine(
            f"The failure rate does not fall from r={r1} to r={r2}, so there is no line to "
            "extend. Run more trials, or sizes further apart."
        )
    low, high = np.log2(clopper_pearson(points["failures"], points["trials"], confidence))
    ends = [_Line(r1, y1, r2, y2) for y1 in (low[0], high[0]) for y2 in (low[1], high[1])]
    return [_Line(r1, rate[0], r2, rate[1]), *ends]


def _refutation(line: _Line, curve: pd.DataFrame, asked: list[int], confidence: float) -> str:
    """Say where the line misses a measured interval: past its points, or at a size asked for."""
    rows = curve[(curve["r"] > line.r2) | curve["r"].isin(asked)]
    lows, highs = clopper_pearson(rows["failures"], rows["trials"], confidence)
    for row, low, high in list(zip(rows.itertuples(), lows, highs, strict=True))[::-1]:
        rate = 2.0 ** line.at(row.r)  # type: ignore[arg-type]
        if not low <= rate <= high and row.r not in (line.r1, line.r2):
            bound = f"at most {high:.2g}" if rate > high else f"at least {low:.2g}"
            return (
                f"The measurements refute the line through r={line.r1} and r={line.r2}: it gives "
                f"{rate:.2g} at r={row.r}, where {row.failures} failures in {row.trials} trials "
                f"show {bound}. Run more trials, or choose with 'points' or 'min_failures'."
            )
    return ""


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
