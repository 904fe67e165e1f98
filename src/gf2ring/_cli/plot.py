"""Merge result files of `dfr`, `rare`, `floor` or `timing`, print their table, and plot it.

examples:
  gf2ring plot dfr.csv 'part-*.csv' --extrapolate 12323 --out dfr.pdf
  gf2ring plot dfr.csv --extrapolate 2^-128
"""

from __future__ import annotations

import argparse
import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gf2ring._cli._searches import print_estimates
from gf2ring._cli._tables import add_format, print_rates, print_table, print_timings
from gf2ring._util.checks import MAX_R
from gf2ring._util.extras import require
from gf2ring._util.files import atomic_write

if TYPE_CHECKING:
    import pandas as pd


def _target(text: str) -> dict[str, Any]:
    """Read a block size or a rate, as the argument of `experiments.extrapolate` that takes it."""
    try:
        if text.isdigit():
            return {"r": int(text)}
        power = re.fullmatch(r"2(?:\^|\*\*)(-.+)", text)
        rate = 2.0 ** float(power[1]) if power else float(text)
        if 0 < rate < 1:
            return {"dfr": rate}
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        f"expected a block size such as 12323, or a rate such as 2^-128 or 1e-20, not {text!r}"
    )


def _picture(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".pdf", ".svg"):
        raise argparse.ArgumentTypeError(f"expected a .png, .pdf or .svg file, not {text!r}")
    return Path(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", help="result files, or patterns")
    parser.add_argument(
        "-o",
        "--out",
        type=_picture,
        help="a .png, .pdf or .svg file (default: the first file, as .png)",
    )
    parser.add_argument(
        "--extrapolate",
        type=_target,
        metavar="R|RATE",
        help="estimate the rate at this r, or the r for this rate; csv and json give only that",
    )
    parser.add_argument(
        "--points", type=int, nargs=2, metavar="R", help="extrapolate from these two sizes"
    )
    parser.add_argument(
        "--min-failures", type=int, metavar="N", help="extrapolate from sizes with this many"
    )
    parser.add_argument("-x", metavar="COLUMN", help="plot rates against this (default: r)")
    parser.add_argument("--label", help="a column, or a text such as '{algorithm}, t = {t}'")
    add_format(parser)


def run(args: argparse.Namespace) -> None:
    require("gf2ring plot", "pandas", "scipy", "matplotlib")
    from matplotlib.figure import Figure

    from gf2ring import experiments, explore

    table = experiments.load(args.files)
    if table.empty:
        raise ValueError(f"There are no results yet in {', '.join(args.files)}.")
    figure = Figure(figsize=(6.4, 4.0), dpi=200, layout="constrained")
    look, line = _given(args, "x", "label"), _given(args, "points", "min_failures")
    searched = "reliable" in table
    if searched and (args.label or args.extrapolate):
        raise ValueError("--label and --extrapolate apply to counted rates, not to estimates.")
    if "dfr" not in table and not searched and (look or args.extrapolate):
        raise ValueError("-x, --label and --extrapolate apply to failure rates, not to timings.")
    if line and args.extrapolate is None:
        raise ValueError("--points and --min-failures apply only with --extrapolate.")
    estimate = None
    if args.extrapolate is not None:
        estimate = experiments.extrapolate(table, **args.extrapolate, **line)
        last = min(int(estimate["r"].max()), MAX_R)
        with warnings.catch_warnings():  # it would repeat those of the line above
            warnings.simplefilter("ignore")
            explore.plot_dfr(table, figure.subplots(), extrapolate_to=last, **look, **line)
    elif "dfr" in table:
        explore.plot_dfr(table, figure.subplots(), **look)
    elif searched:
        explore.plot_rare(table, figure.subplots(), **look)
    else:
        explore.plot_timing(table, figure.subplots())

    out = args.out or _default_name(args.files[0])
    with atomic_write(out) as file:
        figure.savefig(file, format=out.suffix[1:])
    if searched:
        print_estimates(table, args.format)
    elif estimate is None or args.format == "table":
        (print_rates if "dfr" in table else print_timings)(table, args.format)
    if estimate is not None:
        _print_estimate(estimate, args.format)
    if args.format == "table":
        print(f"\nWrote {out}")


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _print_estimate(estimate: pd.DataFrame, format: str) -> None:
    from gf2ring.experiments._settings import setting_columns

    if format == "table":
        print("\nAn estimate, which holds only above the error floor:")
        settings = [name for name in setting_columns()[1:] if name in estimate]
        same = [name for name in settings if len(set(map(str, estimate[name]))) == 1]
        differ = [name for name in settings if name not in same]
        rest = [name for name in estimate if name not in (*settings, "low", "high", "kind")]
        print_table(estimate[[*differ, *rest]], format, differ)
    else:
        print_table(estimate, format)


def _default_name(first: str) -> Path:
    """Beside the first file, or ``plot.png`` for a pattern or a pipe."""
    path = Path(first)
    plain = path.is_file() and not path.is_relative_to("/dev") and path.suffix != ".png"
    return path.with_suffix(".png") if plain else Path("plot.png")
