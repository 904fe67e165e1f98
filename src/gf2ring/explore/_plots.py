"""Plots of costs, timings, failure rates and decoder traces."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from gf2ring._util.extras import require
from gf2ring.explore._sizes import worth_choosing

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MARKERS = "osD^vPX*"
_MOST_LABELS = 8
_MOST_TICKS = 9
_R_LABEL = "block size $r$"


def _axes(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    require("Plotting", "matplotlib")
    from matplotlib.ticker import MaxNLocator

    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(6.4, 4.0), layout="constrained")[1]
    ax.set(xlabel=xlabel, ylabel=ylabel, axisbelow=True)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="0.9", linewidth=0.6)
    return ax


def _check_table(table: pd.DataFrame, columns: Sequence[str], source: str) -> None:
    if not set(columns) <= set(getattr(table, "columns", ())) or table.empty:
        raise ValueError(
            f"Expected a table from {source}: at least one row, with the columns "
            f"{', '.join(columns)}."
        )


def _labels(settings: Sequence[Mapping[str, Any]], always: Sequence[str]) -> list[str]:
    """Name each curve by the settings in which the curves differ."""
    import pandas as pd

    def shown(name: str, value: Any) -> str:
        text = str(value).replace("$", r"\$")
        return text if isinstance(value, str) else f"{name.replace('_', ' ')} = {text}"

    differ = {name for name in settings[0] if len({str(s[name]) for s in settings}) > 1}
    names = [name for name in settings[0] if name in differ or name in always]
    return [
        ", ".join(shown(name, s[name]) for name in names if pd.isna(s[name]) is not True)
        for s in settings
    ]


def plot_cost(sizes: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Plot the predicted time of an inverse against r, coloured by wt(r - 2).

    The sizes worth choosing, as `recommend` means it, are circled.

    Args:
        sizes: A table from `block_sizes`.
        ax: The axes to draw on; by default, new ones.
    """
    _check_table(sizes, ["r", "wt", "predicted_microseconds"], "explore.block_sizes")
    ax = _axes(ax, _R_LABEL, "predicted time of an inverse (µs)")
    from matplotlib import colormaps
    from matplotlib.ticker import MaxNLocator

    least, most = sizes["wt"].min(), sizes["wt"].max()
    points = ax.scatter(
        sizes["r"],
        sizes["predicted_microseconds"],
        c=sizes["wt"],
        s=np.clip(6000 / len(sizes), 3, 28),
        cmap=colormaps["viridis"].resampled(most - least + 1),
        vmin=least - 0.5,
        vmax=most + 0.5,
        linewidths=0,
    )
    ticks = MaxNLocator(integer=True, min_n_ticks=1)
    ax.figure.colorbar(points, ax=ax, label=r"$\mathrm{wt}(r - 2)$", ticks=ticks)
    best = worth_choosing(sizes)
    r, cost = best["r"], best["predicted_microseconds"]
    ax.plot(r, cost, "o", ms=10, mfc="none", color="crimson", label="none is smaller and faster")
    ax.margins(x=0.17, y=0.12)
    _name_points(ax, r.tolist(), cost.tolist())
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False, borderaxespad=0)
    return ax


def _name_points(ax: Axes, sizes: list[int], costs: list[float]) -> None:
    """Write r beside each point of a falling front, from the last, where there is room."""
    room = 0.035 * np.ptp(ax.get_ylim())
    floor = -np.inf
    for r, cost in list(zip(sizes, costs, strict=True))[::-1][:_MOST_LABELS]:
        if cost >= floor + room:
            place: dict[str, Any] = {
                "xytext": (-7, -7),
                "textcoords": "offset points",
                "ha": "right",
                "va": "center",
            }
            ax.annotate(str(r), (r, cost), fontsize="small", color="crimson", **place)
            floor = cost


def plot_timing(timings: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Plot measured times against r, with a curve for each operation, backend and method.

    Args:
        timings: A table from `experiments.timing`.
        ax: The axes to draw on; by default, new ones.
    """
    names = ["operation", "backend", "method", "cpu", "version"]
    _check_table(timings, ["r", "microseconds", *names], "experiments.timing")
    ax = _axes(ax, _R_LABEL, "time of a call (µs)")
    groups = [
        group for _, group in timings.sort_values("r", kind="stable").groupby(names, sort=False)
    ]
    labels = _labels([dict(group[names].iloc[0]) for group in groups], always=names[:2])
    for group, label, marker in zip(groups, labels, cycle(_MARKERS)):
        ax.plot(group["r"], group["microseconds"], marker=marker, ms=4, lw=1, label=label)
    if timings["microseconds"].max() > 10 * timings["microseconds"].min():
        ax.set_yscale("log")
    if timings["cpu"].nunique() == 1:
        ax.set_title(timings["cpu"].iloc[0], fontsize="medium")
    ax.legend(frameon=False, fontsize="small")
    return ax


def plot_dfr(
    results: pd.DataFrame, ax: Axes | None = None, *, extrapolate_to: int | None = None
) -> Axes:
    """Plot failure rates against r on a log scale, with intervals, and a curve for each setting.

    Where no trial failed, a triangle marks the upper end of the interval.

    Args:
        results: A table from `experiments.dfr` or `experiments.load`.
        ax: The axes to draw on; by default, new ones.
        extrapolate_to: Also draw the estimate of `experiments.extrapolate`, out to this r.
    """
    from gf2ring.experiments._extrapolate import curves

    _check_table(results, ["r", "trials", "failures", "dfr", "low", "high"], "experiments.dfr")
    ax = _axes(ax, _R_LABEL, "decoding failure rate")
    _scale_by_powers_of_two(ax)
    settings, tables = zip(*curves(results), strict=True)
    labels = _labels(settings, always=["d", "t", "algorithm", "threshold"])
    for curve, label, marker in zip(tables, labels, cycle(_MARKERS.replace("v", ""))):
        seen, unseen = curve[curve["failures"] > 0], curve[curve["failures"] == 0]
        (line,) = ax.plot(
            seen["r"], seen["dfr"], marker=marker, ms=4, lw=1, label=label or "measured"
        )
        colour = line.get_color()
        spread = [seen["dfr"] - seen["low"], seen["high"] - seen["dfr"]]
        ax.errorbar(seen["r"], seen["dfr"], spread, fmt="none", ecolor=colour, lw=1, capsize=2)
        ax.plot(unseen["r"], unseen["high"], "v", mfc="none", color=colour)
        if extrapolate_to is not None:
            _draw_estimate(ax, curve, extrapolate_to, colour)
    if (results["failures"] == 0).any():
        ax.plot([], [], "v", mfc="none", color="0.3", label="no failure: upper bound")
    if extrapolate_to is not None:
        ax.plot([], [], "--", lw=1, color="0.3", label="estimate, by extrapolation")
    ax.set_ylim(top=min(ax.get_ylim()[1], 2.0))
    ax.legend(frameon=False, fontsize="small")
    return ax


def _scale_by_powers_of_two(ax: Axes) -> None:
    """Give the rates a log scale whose ticks, at any zoom, have exponents such as -64 and -128."""
    from matplotlib.ticker import Locator

    class RoundExponents(Locator):
        def __call__(self) -> Sequence[float]:
            low, high = np.log2(sorted(ax.get_ylim()))
            step = 2 ** np.ceil(np.log2((high - low) / _MOST_TICKS))
            exponents = step * np.arange(np.ceil(low / step), min(high, 0) // step + 1)
            return list(2**exponents)

    ax.set_yscale("log", base=2)
    ax.yaxis.set_major_locator(RoundExponents())
    ax.yaxis.set_major_formatter(lambda rate, _: f"$2^{{{np.log2(rate):.4g}}}$")


def _draw_estimate(ax: Axes, curve: pd.DataFrame, r: int, colour: Any) -> None:
    from gf2ring.experiments import extrapolate

    start = int(extrapolate(curve, r=r)["r2"].iloc[0])
    line = extrapolate(curve, r=[start, r])
    ax.plot(line["r"], line["dfr"], "--", lw=1, color=colour)
    ax.fill_between(line["r"], line["low"], line["high"], color=colour, alpha=0.15, lw=0)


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
    ax = _axes(ax, "step", "weight of the syndrome after the step")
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
