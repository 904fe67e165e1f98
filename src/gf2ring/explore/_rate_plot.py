"""The plot of counted failure rates."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from gf2ring._util.checks import block_size
from gf2ring._util.extras import require
from gf2ring.experiments._analysis._curves import (
    check_rates,
    curves,
    describe,
    labels_of,
    with_rates,
)
from gf2ring.experiments._analysis._extrapolate import NoLine, extrapolate
from gf2ring.experiments._dfr._experiment import OUTCOME_COLUMNS
from gf2ring.explore._axes import (
    MARKERS,
    R_LABEL,
    new_axes,
    place_legend,
    plain,
    scale_by_powers_of_two,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Label = str | Callable[[Any], str] | None

_X_LABELS = {"r": R_LABEL, "d": "weight $d$ of a block of the key", "t": "error weight $t$"}
_MAIN_SETTINGS = ("r", "d", "t", "algorithm", "threshold")
_USUAL = {"blocks": 2, "keys": "fresh", "errors": "uniform"}
_FIELD = re.compile(r"\{(\w+)(?::([^{}]*))?\}")  # {column}, or {column:.2f}
_CURVE = "gf2ring-curve"
_BOUND, _ESTIMATE = "no failure: upper bound", "estimate, by extrapolation"


def plot_dfr(
    results: pd.DataFrame | Mapping[str, Any] | list[Mapping[str, Any]],
    ax: Axes | None = None,
    *,
    x: str = "r",
    label: Label = None,
    extrapolate_to: int | None = None,
    points: Sequence[int] | None = None,
    min_failures: int = 1,
) -> Axes:
    """Plot failure rates on a log scale, with intervals, and a curve for each setting.

    Where no trial failed, a hollow triangle marks the upper end of the interval.

    Args:
        results: A table from `experiments.dfr` or `experiments.load`, or any with ``trials``,
            ``failures`` and the column ``x``: a DataFrame, a dict of columns or a list of dicts.
            Missing intervals are computed, at 95%.
        ax: The axes to draw on; by default, new ones.
        x: The column along the horizontal axis, such as ``"t"``, ``"iterations"`` or ``"errors"``.
        label: Each curve's name: a column; a text, in which ``{column}`` is filled in; or a
            function of the curve's first row. By default, what differs between the curves.
        extrapolate_to: Also draw the estimate of `experiments.extrapolate`, out to this r.
        points: For that estimate, as `experiments.extrapolate` takes it.
        min_failures: Likewise.
    """
    require("explore.plot_dfr", "pandas", "scipy")
    import pandas as pd

    results = pd.DataFrame(results) if isinstance(results, Mapping | list) else results
    check_rates(results, x)
    if not (label is None or isinstance(label, str) or callable(label)):
        raise TypeError(f"'label' must be a str or a function, not {type(label).__name__}.")
    if extrapolate_to is not None and x != "r":
        raise ValueError(f"'extrapolate_to' needs x='r', but x is {x!r}.")
    last_r = None if extrapolate_to is None else block_size(extrapolate_to, "extrapolate_to")
    table, categories = _with_rates(results, x)
    if isinstance(label, str) and label in table:
        label = f"{{{label}}}"
    settings, parts = zip(*_split(table, x, label), strict=True)

    ax = new_axes(ax, _X_LABELS.get(x, plain(x.replace("_", " "))), "decoding failure rate")
    earlier = sum(line.get_gid() == _CURVE for line in ax.lines)
    names, title = _names(settings, parts, label, in_full=earlier > 0 or len(parts) == 1)
    scale_by_powers_of_two(ax)
    _set_ticks(ax, table[x], categories)
    estimated = False
    for number, (curve, name) in enumerate(zip(parts, names, strict=True)):
        if categories:  # offset the curves, since no line joins their points
            curve = curve.assign(**{x: curve[x] + 0.5 * ((number + 0.5) / len(parts) - 0.5)})
        marker = MARKERS[(earlier + number) % len(MARKERS)]
        colour = _draw_curve(ax, curve, x, name, marker, joined=not categories)
        if last_r is not None:
            estimated |= _draw_estimate(
                ax, curve, name, last_r, colour, points=points, min_failures=min_failures
            )
    keyed = ax.get_legend_handles_labels()[1]
    if (table["failures"] == 0).any() and _BOUND not in keyed:
        ax.plot([], [], "v", mfc="none", color="0.3", label=_BOUND)
    if estimated and _ESTIMATE not in keyed:
        ax.plot([], [], "--", lw=1, color="0.3", label=_ESTIMATE)
    ax.set_ylim(top=min(ax.get_ylim()[1], 2.0), auto=None)
    place_legend(ax, title)
    return ax


def _with_rates(results: pd.DataFrame, x: str) -> tuple[pd.DataFrame, list[str]]:
    """Add rates and intervals. If ``x`` holds no numbers, number its values, and return them."""
    import pandas as pd

    table = results[(results["trials"] > 0) & results[x].notna()].reset_index(drop=True)
    if table.empty:
        raise ValueError(f"No row has both trials and a value of {x}.")
    table = with_rates(table)
    table[x] = table[x].infer_objects()
    if table[x].dtype.kind in "iuf":
        return table, []
    table[x], values = pd.factorize(table[x].map(str))
    return table, list(values)


def _split(table: pd.DataFrame, x: str, label: Label) -> list[tuple[dict[str, Any], pd.DataFrame]]:
    """Split by setting and label, and then by other columns while a curve repeats an x."""
    also = [
        name for name, _ in _FIELD.findall(label if type(label) is str else "") if name in table
    ]
    found = list(curves(table, x, also))
    others = [name for name in table.columns if name not in (x, *OUTCOME_COLUMNS, *found[0][0])]
    for name in sorted(others, key=lambda name: table[name].map(str).nunique()):
        if _repeats(found, x) > _repeats(finer := list(curves(table, x, [*also, name])), x):
            found, also = finer, [*also, name]
    return found


def _repeats(found: Sequence[tuple[Any, pd.DataFrame]], x: str) -> int:
    return sum(int(curve[x].duplicated().sum()) for _, curve in found)


def _names(
    settings: Sequence[Mapping[str, Any]],
    parts: Sequence[pd.DataFrame],
    label: Label,
    in_full: bool,
) -> tuple[list[str], str]:
    """Return the names of the curves, and a title that says what they have in common."""
    rows = [part.astype(object).iloc[0] for part in parts]
    if callable(label):
        return [str(label(row)) for row in rows], ""
    if label is not None:
        return [_filled(label, row) for row in rows], ""
    first = settings[0]
    main = [n for n in first if n in _MAIN_SETTINGS or (n in _USUAL and first[n] != _USUAL[n])]
    if in_full:
        return [plain(name) or "measured" for name in labels_of(settings, main)], ""
    shared = [name for name in main if len({str(setting[name]) for setting in settings}) == 1]
    names = [plain(name) or "default" for name in labels_of(settings)]
    return names, plain(describe(first, shared))


def _filled(label: str, row: pd.Series[Any]) -> str:
    def fill(field: re.Match[str]) -> str:
        name, style = field.groups()
        if name not in row:  # the braces may be LaTeX's
            return field[0]
        try:
            return plain(format(row[name], style) if style else str(row[name]))
        except (TypeError, ValueError):
            raise ValueError(f"{field[0]} in 'label' cannot show {row[name]!r}.") from None

    return _FIELD.sub(fill, label)


def _set_ticks(ax: Axes, values: pd.Series[Any], categories: Sequence[str]) -> None:
    from matplotlib.ticker import AutoLocator

    if categories:
        slanted: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
        crowded = len(categories) * max(map(len, categories)) > 40
        names = [plain(name) for name in categories]
        ax.set_xticks(range(len(names)), names, **(slanted if crowded else {}))
        ax.set_xlim(-0.5, len(names) - 0.5)
    elif (values % 1 != 0).any():
        ax.xaxis.set_major_locator(AutoLocator())


def _draw_curve(ax: Axes, curve: pd.DataFrame, x: str, name: str, marker: str, joined: bool) -> Any:
    seen, unseen = curve[curve["failures"] > 0], curve[curve["failures"] == 0]
    style: dict[str, Any] = {"marker": marker, "ms": 4, "lw": 1, "ls": "-" if joined else ""}
    (line,) = ax.plot(seen[x], seen["dfr"], label=name, gid=_CURVE, **style)
    colour = line.get_color()
    at, rate, low, high = seen[[x, "dfr", "low", "high"]].to_numpy(float).T
    ax.errorbar(at, rate, [rate - low, high - rate], fmt="none", ecolor=colour, lw=1, capsize=2)
    ax.plot(unseen[x], unseen["high"], "v", mfc="none", color=colour)
    return colour


def _draw_estimate(
    ax: Axes, curve: pd.DataFrame, name: str, r: int, colour: Any, **choice: Any
) -> bool:
    try:
        start = int(extrapolate(curve, r=r, **choice)["r2"].iloc[0])
    except NoLine as problem:
        warnings.warn(f"The curve '{name}' has no estimate. {problem}", stacklevel=3)
        return False
    with warnings.catch_warnings():  # the caller has already issued these warnings
        warnings.simplefilter("ignore")
        line = extrapolate(curve, r=[start, r], **choice)
    ax.plot(line["r"], line["dfr"], "--", lw=1, color=colour)
    ax.fill_between(*line[["r", "low", "high"]].to_numpy(float).T, color=colour, alpha=0.15, lw=0)
    return True
