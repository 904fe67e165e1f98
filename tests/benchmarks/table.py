"""The rows that benchmarks record, and the Markdown table of them."""

from dataclasses import dataclass


@dataclass
class Row:
    """A measured value beside its target. With a peer, it is how many times faster we are."""

    what: str
    case: str
    backend: str | None
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    seconds: float | None = None
    peer: str | None = None
    peer_seconds: float | None = None

    def met(self):
        """Whether the target is met, or None without one."""
        if self.at_most is not None:
            return self.value <= self.at_most
        if self.at_least is None:
            return None
        return self.value >= self.at_least


def number(value):
    """Three significant digits, without an exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:.0f}" if abs(rounded) >= 100 else f"{rounded:g}"


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{number(seconds / size)} {unit}"
    return f"{number(seconds * 1e6)} µs"


def _quantity(value, unit):
    if unit == "s":
        return duration(value)
    return number(value) + (unit if unit in ("x", "%") else f" {unit}")


def _cells(row):
    target = ""
    if row.at_most is not None:
        target = f"≤ {_quantity(row.at_most, row.unit)}"
    elif row.at_least is not None:
        target = f"≥ {_quantity(row.at_least, row.unit)}"
    return [
        row.what,
        row.case,
        row.backend or "",
        duration(row.seconds) if row.seconds else "",
        f"{row.peer}: {duration(row.peer_seconds)}" if row.peer else "",
        _quantity(row.value, row.unit),
        target,
        {True: "yes", False: "**no**", None: ""}[row.met()],
    ]


def markdown(rows, machine):
    """The table, with the rows of one `what` together, under a line that names the machine."""
    order = list(dict.fromkeys(row.what for row in rows))
    cells = [["What", "Case", "Backend", "gf2ring", "Peer", "Measured", "Target", "Met"]]
    cells += [_cells(row) for row in sorted(rows, key=lambda row: order.index(row.what))]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    heading = "{cpu} (family {family}), {compiler}, Python {python}, gf2ring {version}."
    lines = ["| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in cells]
    return "\n".join([heading.format(**machine), "", *lines])
