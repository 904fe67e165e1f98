"""What the plots share: their frame, their scale of rates, and a legend that hides nothing."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gf2ring._util.extras import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.transforms import Bbox

MARKERS = "osD^PX*<>ph"  # not "v", which marks an upper bound
R_LABEL = "block size $r$"

_MOST_TICKS = 9
_LABEL_WIDTH, _LABEL_LINES = 36, 3
_INSIDE = ("upper right", "lower left", "upper left", "lower right")
_CLEARANCE_POINTS = 4


def new_axes(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    """Label these axes, or new ones, and give them the look of all our plots."""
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


def plain(text: str) -> str:
    """Keep matplotlib from reading a name as mathematics, or as one to leave out of the legend."""
    return "\u200b" * text.startswith("_") + text.replace("$", r"\$")


def scale_by_powers_of_two(ax: Axes) -> None:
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


def place_legend(ax: Axes, title: str = "") -> None:
    """Put the legend in a corner that is free of data, or else beside the axes."""
    handles, labels = ax.get_legend_handles_labels()
    labels = [_wrapped(label) for label in labels]
    style: dict[str, Any] = {"frameon": False, "fontsize": "small", "title_fontsize": "small"}
    style |= {"title": _wrapped(title) or None, "alignment": "left"}
    ax.autoscale_view()
    if ax.legend_:
        ax.legend_.remove()
    figure: Any = ax.figure.figure  # the whole one, from a subfigure too
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    frame = ax.get_window_extent()
    for corner in _INSIDE:
        box = ax.legend(handles, labels, loc=corner, **style).get_window_extent()  # type: ignore[call-overload]
        if box.width < frame.width and box.height < frame.height and not _covers_data(ax, box):
            return
    style |= {"loc": "upper left", "bbox_to_anchor": (1.02, 1), "borderaxespad": 0}
    if box.height > frame.height:
        style |= {"fontsize": "x-small", "labelspacing": 0.25}
        style["ncols"] = 1 + int(
            ax.legend(handles, labels, **style).get_window_extent().height / frame.height / 1.1
        )
    width = ax.legend(handles, labels, **style).get_window_extent().width
    if engine is None:  # nothing else will make room
        left, bottom, across, up = ax.get_position(original=True).bounds
        ax.set_position((left, bottom, across * max(0.2, 0.98 - width / frame.width), up))


def _wrapped(label: str) -> str:
    if "$" in label.replace(r"\$", "") or "\n" in label:
        return label  # its author has laid it out
    unbroken = label.replace(" = ", "\0=\0")
    lines = textwrap.wrap(unbroken, _LABEL_WIDTH, break_on_hyphens=False)
    if len(lines) > 2 * _LABEL_LINES:
        lines = [*lines[:_LABEL_LINES], "...", lines[-1]]
    return "\n".join(lines).replace("\0", " ")


def _covers_data(ax: Axes, box: Bbox) -> bool:
    box = box.padded(_CLEARANCE_POINTS * ax.figure.dpi / 72)
    drawn: list[Any] = [*ax.lines, *ax.patches]
    paths = [artist.get_transform().transform_path(artist.get_path()) for artist in drawn]
    for group in ax.collections:
        paths += map(group.get_transform().transform_path, group.get_paths())
    return any(
        box.count_contains(path.vertices) or path.intersects_bbox(box, filled=False)
        for path in paths
        if len(path.vertices)
    )
