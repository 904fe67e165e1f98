"""What the plots share: their frame, their scale of rates, and a legend that hides nothing."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

from gf2ring._util.extras import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MARKERS = "osD^PX*<>ph"  # not "v", which marks an upper bound
R_LABEL = "block size $r$"

_LABEL_WIDTH, _LABEL_LINES = 36, 3
_LINES_INSIDE, _LINES_BESIDE, _LINES_A_COLUMN = 6, 18, 27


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
    from gf2ring.explore._rate_scale import RoundExponents, power_of_two

    ax.set_yscale("log", base=2)
    ax.yaxis.set_major_locator(RoundExponents())
    ax.yaxis.set_major_formatter(power_of_two)


def place_legend(ax: Axes, title: str = "") -> None:
    """Put a short legend where it covers the least, and a long one beside the axes."""
    handles, labels = ax.get_legend_handles_labels()
    labels, title = [_wrapped(label) for label in labels], _wrapped(title)
    lines = len("\n".join([title, *labels]).strip().splitlines())
    style: dict[str, Any] = {"frameon": False, "fontsize": "small", "title_fontsize": "small"}
    if lines > _LINES_INSIDE:
        style |= {"loc": "upper left", "bbox_to_anchor": (1.02, 1), "borderaxespad": 0}
    if lines > _LINES_BESIDE:
        style |= {
            "fontsize": "x-small",
            "labelspacing": 0.25,
            "ncols": 1 + lines // _LINES_A_COLUMN,
        }
    legend = ax.legend(handles, labels, title=title or None, alignment="left", **style)
    figure: Any = ax.figure.figure  # the whole one, from a subfigure too
    if lines > _LINES_INSIDE and figure.get_layout_engine() is None:  # nothing else will make room
        share = legend.get_window_extent().width / ax.get_window_extent().width
        left, bottom, across, up = ax.get_position(original=True).bounds
        ax.set_position((left, bottom, across * max(0.2, 0.98 - share), up))


def _wrapped(label: str) -> str:
    if "$" in label.replace(r"\$", "") or "\n" in label:
        return label  # its author has laid it out
    unbroken = label.replace(" = ", "\0=\0")
    lines = textwrap.wrap(unbroken, _LABEL_WIDTH, break_on_hyphens=False)
    if len(lines) > 2 * _LABEL_LINES:
        lines = [*lines[:_LABEL_LINES], "...", lines[-1]]
    return "\n".join(lines).replace("\0", " ")
