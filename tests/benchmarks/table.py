"""The rows that benchmarks record, and the Markdown table of them."""

from dataclasses import dataclass

# Zen 4 runs a 512-bit instruction in two halves, which slows wide code more than the peers.
ZEN_4_FAMILY = 25
ZEN_4_SHARE = 0.8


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

    def met(self, machine):
        """Whether the target is met, or None without one."""
        if self.at_most is not None:
            return self.value <= self.at_most
        if self.at_least is None:
            return None
        eased = self.peer and self.backend == "avx512" and _is_zen_4(machine)
        return self.value >= self.at_least * (ZEN_4_SHARE if eased else 1)


def _is_zen_4(machine):
    return (
        machine["vendor"] == "AuthenticAMD"
        and machine["family"] == ZEN_4_FAMILY
        and machine["avx512"]
    )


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


def _cells(row, machine):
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
        {True: "yes", False: "**no**", None: ""}[row.met(machine)],
    ]


def markdown(rows, machine):
    """The table, with the rows of one `what` together, under a line that names the machine."""
    order = list(dict.fromkeys(row.what for row in rows))
    cells = [["What", "Case", "Backend", "gf2ring", "Peer", "Measured", "Target", "Met"]]
    cells += [_cells(row, machine) for row in sorted(rows, key=lambda row: order.index(row.what))]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    heading = (
        "{cpu} (family {family}), {compiler}, Python {python}, gf2ring {version}. "
        "Targets are set for AMD Zen 5."
    ).format(**machine)
    if _is_zen_4(machine):
        heading += " On this CPU, four fifths of an avx512 ratio to a peer counts as met."
    lines = ["| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in cells]
    return "\n".join([heading, "", *lines])
