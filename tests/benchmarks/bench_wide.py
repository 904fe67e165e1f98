"""The wide table of wide.py, the command line beside Python's start, and some calls in products."""

import subprocess
import sys
import timeit

import numpy as np
import pytest

from gf2ring import Ring

from . import wide
from .table import number
from .timing import Side

WORST_ROWS = 30


def race_statements(bench, statements, names, per=1):
    timers = {text: timeit.Timer(text, globals=names) for text in statements}
    return bench.race({text: Side(timer.timeit, per) for text, timer in timers.items()}, 0.05)


def test_wide_table(bench):
    """Each operation's worst size. A gap with a reason has no target."""
    worst = {}
    gaps = [
        gap for r in wide.SIZES for gap in wide.measure(r, lambda sides: bench.race(sides, 0.01))
    ]
    gaps.sort(key=lambda gap: -gap.ratio)
    for gap in gaps:
        worst.setdefault((gap.operation.statement, gap.interface), gap)
    lines = [
        f"| `{g.operation.statement}` | {g.interface} | {g.r} | {number(g.seconds * 1e9)} "
        f"| {g.ratio:.1f} | {g.reason} |"
        for g in gaps
    ]
    head = [
        "| Operation | Interface | r | ns an element | Over its floor | Reason |",
        "|---" * 6 + "|",
    ]
    (bench.folder / "wide.md").write_text("\n".join([*head, *lines, ""]), encoding="utf-8")
    for place, gap in enumerate(worst.values()):
        if place < WORST_ROWS or (gap.ratio > wide.ALLOWED_GAP and not gap.reason):
            case = f"`{gap.operation.statement}`, {gap.interface}, r = {gap.r}"
            limit = None if gap.reason else wide.ALLOWED_GAP
            bench.record("over its floor", case, gap.ratio, "x", seconds=gap.seconds, at_most=limit)


@pytest.mark.parametrize("r", [47, 14011, 400009])
@pytest.mark.parametrize("command", ["convert", "invert"])
def test_command_line(bench, tmp_path, command, r):
    path = tmp_path / "units.txt"
    Ring(r).random(wide.side(r) ** 2, unit=True, seed=1).save(path, "hex")
    ours = ["-m", "gf2ring", command, "-r", str(r), "--from", "hex", "--to", "hex", "--many", path]
    sides = {
        name: lambda arguments=arguments: subprocess.run(
            [sys.executable, *arguments], check=True, capture_output=True
        )
        for name, arguments in {"ours": ours, "floor": ["-c", "import numpy"]}.items()
    }
    times = bench.race(sides, 0.5)
    gap = times["ours"] / times["floor"]
    bench.record(
        "over importing numpy",
        f"gf2ring {command}, r = {r}",
        gap,
        "x",
        seconds=times["ours"],
        at_most=wide.ALLOWED_GAP,
    )


@pytest.mark.parametrize(
    ("statement", "r", "unit", "most"),
    [
        *(
            (call, 31, "a * b", 2)
            for call in (
                "a.square()",
                "a.shift(5)",
                "a.conjugate()",
                "a == b",
                "a == 0",
                "a.weight",
                "R.from_words(words)",
            )
        ),
        ("a.gcd()", 12323, "a * b", 1),
        ("a.is_unit()", 12288, "a * b", 2),
        ("a.is_unit()", 65535, "a * b", 10),
        ("R.from_bits(bits)", 12323, "a.bits()", 2),
        *(("a.correlate(b)", r, "a * b", 120) for r in (49156, 82000, 229_377, 328_000, 10**6)),
    ],
)
def test_one_call(bench, statement, r, unit, most):
    R = Ring(r)
    a, b = R.random(2, seed=1)
    names = {"R": R, "a": a, "b": b, "words": a.words.copy(), "bits": a.bits()}
    times = race_statements(bench, [statement, unit], names)
    ratio = times[statement] / times[unit]
    bench.record(
        "one call",
        f"`{statement}` over `{unit}`, r = {r}",
        ratio,
        "x",
        seconds=times[statement],
        at_most=most,
    )


@pytest.mark.parametrize("k", [3, 5000])
def test_one_substitution(bench, k):
    a = Ring(12323).random(64, seed=1)
    one, many = race_statements(
        bench, ["one.substitute(k)", "a.substitute(k)"], {"a": a, "one": a[0], "k": k}
    ).values()
    bench.record(
        "one call",
        f"`substitute({k})` over its time in a batch",
        one / (many / 64),
        "x",
        seconds=one,
        at_most=2,
    )


def by_rolling(bits, shifts):
    out = np.zeros((len(bits), shifts.shape[1], bits.shape[2]), np.uint8)
    for row, column in np.argwhere(shifts >= 0).tolist():
        out[:, column] ^= np.roll(bits[:, row], shifts[row, column], -1)
    return out


@pytest.mark.parametrize(("r", "count"), [(27, 1000), (384, 1), (384, 200), (4001, 20)])
def test_products_with_monomials(bench, r, count):
    R, generator = Ring(r), np.random.default_rng(1)
    shifts = np.where(generator.random((22, 46)) < 0.2, generator.integers(r, size=(22, 46)), -1)
    u, G = R.random((count, 22), seed=1), R.from_shifts(shifts)
    names = {"u": u, "G": G, "bits": u.bits(), "shifts": shifts, "by_rolling": by_rolling}
    assert np.array_equal(u.matmul_vartime(G).bits(), by_rolling(u.bits(), shifts))
    roll, *ours = statements = ["by_rolling(bits, shifts)", "u.matmul_vartime(G)", "u @ G"]
    times = race_statements(bench, statements, names)
    for statement, least in zip(ours, (1, None), strict=True):
        case = f"`{statement}`, {count} by 22 by 46 blocks, r = {r}"
        bench.record(
            "a fifth of the blocks monomials",
            case,
            times[roll] / times[statement],
            "x",
            seconds=times[statement],
            peer="np.roll",
            peer_seconds=times[roll],
            at_least=least,
        )
