"""Plots of costs, timings and decoder traces."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from gf2ring.experiments._analysis._curves import labels_of
from gf2ring.explore._axes import MARKERS, R_LABEL, new_axes, place_legend, plain
from gf2ring.explore._sizes import worth_choosing

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

_LABEL_POINTS = 11  # the height of a line of small text
_FRONT = "worth choosing"  # marks the circles and their labels
# For each inverse: its marker, the column that decides its time, a name for that, and its colours.
_LOOKS = {
    "fermat": ("s", "wt", r"$\mathrm{wt}(r - 2)$", "copper"),
    "subfield": ("o", "method_products", "half-size products", "viridis"),
    "bernstein_yang": ("^", "", "", ""),
}


def _check_table(table: pd.DataFrame, columns: Sequence[str], source: str) -> None:
    if not set(columns) <= set(getattr(table, "columns", ())) or table.empty:
        raise ValueError(
            f"Expected a table from {source}: at least one row, with the columns "
            f"{', '.join(columns)}."
        )


def plot_cost(sizes: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Plot the predicted time of an inverse against r, coloured by what decides that time.

    That is wt(r - 2) for the method "fermat", and the number of products for "subfield". Points are
    grey if the table lacks that column. The sizes worth choosing, as `recommend` means it, are
    circled, and a line leads from each to its r.

    Args:
        sizes: A table from `block_sizes`. To overlay two methods, join their tables with
            ``pd.concat``, or draw the second on the axes of the first.
        ax: The axes to draw on; by default, new ones.
    """
    _check_table(sizes, ["r", "method", "predicted_microseconds"], "explore.block_sizes")
    ax = new_axes(ax, R_LABEL, "predicted time of an inverse (µs)")
    sizes = sizes.reset_index(drop=True)
    # Recommend sizes within each method; or across methods if each r occurs once, as with "auto".
    tables = [part for _, part in sizes.groupby("method", sort=False)]
    for rows in tables:
        _scatter_costs(ax, rows)
    for table in [sizes] if sizes["r"].is_unique else tables:
        best = worth_choosing(table)
        style: dict[str, Any] = {"ms": 10, "mfc": "none", "color": "crimson", "gid": _FRONT}
        ax.plot(best["r"], best["predicted_microseconds"], "o", **style)
    fronts = [line for line in ax.lines if line.get_gid() == _FRONT]
    _name_points(ax, np.concatenate([np.asarray(line.get_xydata()) for line in fronts]))
    from matplotlib.lines import Line2D

    methods = dict.fromkeys(points.get_gid() or "" for points in ax.collections)
    keys = {
        method: Line2D([], [], ls="", marker=_LOOKS[method][0], ms=5, color="0.3")
        for method in methods
        if method in _LOOKS
    } | {"none is smaller and faster": fronts[0]}
    place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0}
    place |= {"ncols": 3, "columnspacing": 0.8, "handletextpad": 0.1, "fontsize": "small"}
    ax.legend(keys.values(), keys, frameon=False, **place)
    return ax


def _scatter_costs(ax: Axes, rows: pd.DataFrame) -> None:
    from matplotlib import colormaps
    from matplotlib.ticker import MaxNLocator

    method = rows["method"].iloc[0]
    marker, column, label, colours = _LOOKS[method]
    style: dict[str, Any] = {"color": "0.4"}
    if coloured := column in rows:
        least, most = rows[column].min(), rows[column].max()
        style = {"c": rows[column], "vmin": least - 0.5, "vmax": most + 0.5}
        style["cmap"] = colormaps[colours].resampled(most - least + 1)
    style |= {"s": np.clip(6000 / len(rows), 3, 28), "marker": marker, "gid": method}
    points = ax.scatter(rows["r"], rows["predicted_microseconds"], linewidths=0, **style)
    if coloured:
        ticks = MaxNLocator(integer=True, min_n_ticks=1)
        ax.figure.colorbar(points, ax=ax, label=f"{method}: {label}", ticks=ticks)


def _unless_negative(value: float, _: Any) -> str:
    """Return a tick's label, or none in the margin below zero. Pickled figures name this."""
    return f"{value:.8g}" if value >= 0 else ""


def _name_points(ax: Axes, points: NDArray[np.float64]) -> None:
    """Label the recommended sizes in a column at the left, with a line from each to its point.

    Their cost falls as r grows. A label is level with its point, or just below the previous label,
    so the lines cross neither each other nor the data. Earlier labels are replaced.
    """
    for text in [text for text in ax.texts if text.get_gid() == _FRONT]:
        text.remove()
    sizes, costs = points[np.argsort(-points[:, 1], kind="stable")].T
    ax.autoscale()
    ax.margins(x=0.05, y=0.08)
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    height = ax.get_window_extent().height * 72 / ax.figure.dpi
    step = min(_LABEL_POINTS / height, 0.8 / len(sizes))  # as a share of the height
    room = step * np.arange(len(sizes), 0, -1)  # what the labels need below each point
    bottom = min(bottom, *(costs - room * top) / (1 - room))
    ax.set(xlim=(left - 0.22 * (right - left), right), ylim=(bottom, top))
    ax.locator_params("x", nbins=6)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(_unless_negative)
    line = {"arrowstyle": "-", "color": "crimson", "lw": 0.6, "relpos": (1, 0.5), "shrinkB": 5}
    style: dict[str, Any] = {"ha": "right", "va": "center", "size": "small", "color": "crimson"}
    level = np.inf
    for r, cost in zip(sizes, costs, strict=True):
        level = min(cost, level - step * (top - bottom))
        place = left - 0.05 * (right - left), level
        ax.annotate(str(int(r)), (r, cost), place, arrowprops=line, gid=_FRONT, **style)


def plot_timing(timings: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Plot measured times against r, with a curve for each operation, backend and method.

    Args:
        timings: A table from `experiments.timing`.
        ax: The axes to draw on; by default, new ones.
    """
    names = ["operation", "backend", "method", "cpu", "version"]
    _check_table(timings, ["r", "microseconds", *names], "experiments.timing")
    ax = new_axes(ax, R_LABEL, "time of a call (µs)")
    groups = [
        group for _, group in timings.sort_values("r", kind="stable").groupby(names, sort=False)
    ]
    labels = labels_of([dict(group[names].iloc[0]) for group in groups], always=names[:2])
    for group, label, marker in zip(groups, labels, cycle(MARKERS)):
        ax.plot(group["r"], group["microseconds"], marker=marker, ms=4, lw=1, label=plain(label))
    for column, set_scale in (("r", ax.set_xscale), ("microseconds", ax.set_yscale)):
        if timings[column].max() > 10 * timings[column].min():
            set_scale("log")
    if timings["cpu"].nunique() == 1:
        ax.set_title(timings["cpu"].iloc[0], fontsize="medium")
    place_legend(ax)
    return ax


def plot_trace(trace: Any, ax: Axes | None = None, *, initial_weight: int | None = None) -> Axes:
    """Plot the syndrome's weight after each step of a decoder, with its threshold and its flips.

    Args:
        trace: The ``trace`` of one decoding, from ``Decoder.decode(..., trace=True)``.
        ax: The axes to draw on; by default, new ones.
        initial_weight: The weight of the syndrome at the start, which then begins the curve.
    """
    if getattr(trace, "ndim", None) != 1 or "syndrome_weight" not in (trace.dtype.names or ()):
        raise ValueError(
            "Expected the trace of one decoding: decoder.decode(..., trace=True).trace, "
            "or trace[i] for a batch."
        )
    ax = new_axes(ax, "step", "weight of the syndrome after the step")
    done = np.flatnonzero(trace["syndrome_weight"] == 0)
    rows = trace[: done[0] + 1] if len(done) else trace
    steps, weights = rows["step"].tolist(), rows["syndrome_weight"].tolist()
    names = [f"{row['step']}\n{row['kind']}" for row in rows]
    if initial_weight is not None:
        steps, weights, names = [-1, *steps], [initial_weight, *weights], ["start", *names]
    ax.plot(steps, weights, "o-", clip_on=False)
    if len(rows) <= 12:
        ax.set_xticks(steps, names)
        rises = np.diff(rows["syndrome_weight"], append=0) > 0
        for row, rising in zip(rows, rises, strict=True):
            note = f"T = {row['threshold']}\n{row['flips']} flip{'s' * int(row['flips'] != 1)}"
            point = row["step"], row["syndrome_weight"]
            offset, side = ((0, 9), "center") if rising else ((4, 6), "left")
            ax.annotate(note, point, offset, textcoords="offset points", ha=side, size="small")
    ax.set(xlim=(steps[0] - 0.3, steps[-1] + 0.8), ylim=(0, 1.2 * max(*weights, 1)))
    return ax
