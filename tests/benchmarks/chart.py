"""Draws the README's chart: python -m benchmarks.chart results.json chart.svg"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

from .table import Row, duration, number

# The rows to draw, a panel each: (what, case, title).
PANELS = (
    ("product", "r = 12323", "Product, r = 12323"),
    ("inverse", "r = 12323", "Inverse, r = 12323"),
)
OURS, THEIRS = "#0b6bcb", "#a9b1ba"


def draw_panel(axes, rows):
    """One bar for each of our backends, and one for each peer, compared with the best backend."""
    best = [row for row in rows if row.backend == rows[0].backend]
    ours = {f"gf2ring, {row.backend}": row.seconds for row in rows}
    theirs = {row.peer: row.peer_seconds for row in best}
    labels = [duration(seconds) for seconds in ours.values()]
    labels += [
        f"{duration(row.peer_seconds)} ({number(row.value)}\N{MULTIPLICATION SIGN})" for row in best
    ]
    times = ours | theirs
    colours = [OURS] * len(ours) + [THEIRS] * len(theirs)
    bars = axes.barh(list(times), list(times.values()), color=colours, log=True)
    axes.bar_label(bars, labels, padding=4, fontsize=9)
    shortest, longest = min(times.values()), max(times.values())
    axes.set_xlim(shortest / 3, longest * (3 * longest / shortest) ** 0.55)
    axes.invert_yaxis()
    axes.xaxis.set_visible(False)
    axes.tick_params(length=0)
    axes.spines[["top", "right", "bottom"]].set_visible(False)


def draw(results):
    rows = [Row(**row) for row in results["rows"]]
    figure = Figure(figsize=(9, 3), layout="constrained")
    for axes, (what, case, title) in zip(figure.subplots(1, len(PANELS)), PANELS, strict=True):
        draw_panel(axes, [row for row in rows if (row.what, row.case) == (what, case)])
        axes.set_title(title, loc="left", fontweight="bold", fontsize=11)
    note = "Time on a log scale; shorter is better. One core of {cpu}, {compiler}."
    figure.supxlabel(note.format(**results["machine"]), fontsize=9, color="#555555")
    return figure


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    draw(json.loads(source.read_text(encoding="utf-8"))).savefig(target, metadata={"Date": None})
