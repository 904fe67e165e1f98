"""Estimates, counts, models and extrapolations in one plot, each marked for what it is."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from gf2ring._util.checks import choice
from gf2ring._util.extras import require
from gf2ring.experiments._analysis._curves import curves, labels_of
from gf2ring.experiments._rare._error_floor import FLOOR
from gf2ring.explore._axes import R_LABEL, new_axes, place_legend, plain, scale_by_powers_of_two
from gf2ring.explore._rate_plot import plot_dfr

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_MODEL_POINTS = 9
_MODEL_COLOURS = ("0.35", "tab:brown", "tab:olive", "tab:cyan")
_RATE = "decoding failure rate"


def plot_rare(
    results: pd.DataFrame,
    ax: Axes | None = None,
    *,
    x: str | None = None,
    counts: pd.DataFrame | None = None,
    models: Iterable[Callable[..., float]] = (),
    extrapolate_to: int | None = None,
) -> Axes:
    """Plot the estimates of `experiments.rare_dfr`, or the terms of `experiments.error_floor`.

    Estimates are diamonds, and hollow where they are not reliable. Counts are dots, models are
    dotted lines, and the extrapolation of the counts is dashed.

    Args:
        results: A table of either experiment.
        ax: The axes to draw on; by default, new ones.
        x: ``"t"`` for all weights, or ``"r"`` for the last weight of each block size. By default
            ``"r"`` if there are several.
        counts: A table of `experiments.dfr`, for the same decoder.
        models: Functions of ``(r, d, t, blocks)`` that give log2 of a rate, as in `mdpc.models`.
        extrapolate_to: Extend the line through the last two counts out to this r.
    """
    require("explore.plot_rare", "pandas", "scipy", "matplotlib")
    columns, models = getattr(results, "columns", ()), list(models)
    if not ("decoder_t" in columns or "log2_term" in columns) or results.empty:
        raise ValueError("'results' must be a table from rare_dfr or error_floor, with some rows.")
    if "log2_term" in columns:
        if x is not None or counts is not None or models or extrapolate_to is not None:
            raise ValueError("A table from error_floor is plotted alone, against the overlap.")
        return _plot_terms(results, ax)
    if extrapolate_to is not None and counts is None:
        raise ValueError("'extrapolate_to' extends the line through 'counts', so give those too.")
    if x is None:
        x = "r" if results["r"].nunique() > 1 or extrapolate_to is not None else "t"
    if choice("x", x, ("r", "t")) == "r":
        results = results[results["t"] == results["decoder_t"]]

    if counts is not None:
        ax = plot_dfr(counts, ax, x=x, label="counted", extrapolate_to=extrapolate_to)
    ax = new_axes(ax, R_LABEL if x == "r" else "error weight $t$", _RATE)
    scale_by_powers_of_two(ax)
    settings, parts = zip(*curves(results, x, ["decoder_t", "population"]), strict=True)
    for curve, name in zip(parts, labels_of(settings), strict=True):
        (line,) = ax.plot(curve[x], 2 ** curve["log2_dfr"], lw=0.8, label=plain(name))
        is_count = curve["method"] == "counted"
        _draw_estimates(ax, curve[is_count], x, "log2_dfr", line.get_color(), "o")
        _draw_estimates(ax, curve[~is_count], x, "log2_dfr", line.get_color(), "D")
    for rows, marker, words in (
        (results["method"] == "counted", "o", "counted"),
        (results["method"] != "counted", "D", "an estimate"),
    ):
        if rows.any() and (marker != "o" or counts is None):
            ax.plot([], [], marker, ms=4, color="0.3", label=words)
    _explain_doubts(ax, results["log2_dfr"].notna() & ~results["reliable"])

    ax.set_ylim(_limits(ax))  # a model may fall much further
    along = np.concatenate([results[x], [] if counts is None else counts[x]])
    grid = np.unique(np.linspace(along.min(), along.max(), _MODEL_POINTS).round().astype(int))
    codes = results[[name for name in ("r", "d", "t", "blocks") if name != x]].drop_duplicates()
    for number, model in enumerate(models):
        label = "model: " + plain(getattr(model, "__name__", "your own"))
        for _, code in codes.iterrows():
            sizes = [{**code.to_dict(), x: value} for value in grid.tolist()]
            logs = [model(s["r"], s["d"], s["t"], s["blocks"]) for s in sizes]
            colour = _MODEL_COLOURS[number % len(_MODEL_COLOURS)]
            ax.plot(grid, np.exp2(logs), ":", color=colour, label=label)
            label = ""
    place_legend(ax)
    return ax


def _limits(ax: Axes) -> tuple[float, float]:
    ax.autoscale()
    bottom, top = ax.get_ylim()
    return bottom, min(top, 2.0)


def _draw_estimates(ax: Axes, rows: pd.DataFrame, x: str, y: str, colour: Any, marker: str) -> None:
    rate, low, high = (2 ** rows[name] for name in (y, "log2_low", "log2_high"))
    bounded = low > 0
    ax.vlines(rows[x][bounded], low[bounded], high[bounded], color=colour, lw=1)
    sure = rows["reliable"]
    ax.plot(rows[x][sure], rate[sure], marker, ms=4, color=colour)
    ax.plot(rows[x][~sure], rate[~sure], marker, ms=4, color=colour, mfc="white")


def _explain_doubts(ax: Axes, doubted: pd.Series[bool]) -> None:
    if doubted.any():
        ax.plot([], [], "D", ms=4, color="0.3", mfc="white", label="not reliable")


def _plot_terms(terms: pd.DataFrame, ax: Axes | None) -> Axes:
    ax = new_axes(ax, "overlap $L$ with a near-codeword", f"term of the {_RATE}")
    scale_by_powers_of_two(ax)
    settings, parts = zip(*curves(terms, "overlap", FLOOR.design), strict=True)
    for curve, name in zip(parts, labels_of(settings), strict=True):
        (line,) = ax.plot(curve["overlap"], 2 ** curve["log2_term"], lw=0.8, label=plain(name))
        for method, marker in (("counted", "o"), ("descent", "D")):
            rows = curve[curve["method"] == method]
            _draw_estimates(ax, rows, "overlap", "log2_term", line.get_color(), marker)
        rows = curve[curve["method"] == "bounded"]
        ax.plot(rows["overlap"], 2 ** rows["log2_high"], "v", mfc="none", color=line.get_color())
    keys: dict[str, dict[str, Any]] = {
        "counted": {"marker": "o", "ms": 4, "label": "counted"},
        "descent": {"marker": "D", "ms": 4, "label": "descent (an estimate)"},
        "bounded": {"marker": "v", "mfc": "none", "label": "no failure: upper bound"},
    }
    for method in terms["method"].unique():
        ax.plot([], [], ls="", color="0.3", **keys[method])
    _explain_doubts(ax, ~terms["reliable"])
    place_legend(ax)
    return ax
