"""Merge the result files of an experiment, print their table, and plot it.

It also takes another program's counts: CSV files with the columns r, trials and failures.

examples:
  gf2ring plot dfr.csv 'part-*.csv' --extrapolate 12323 --out dfr.pdf
  gf2ring plot dfr.csv --extrapolate 2^-128
"""

from __future__ import annotations

import argparse
import io
import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gf2ring._cli._tables import add_format, print_results, rate
from gf2ring._util.checks import MAX_R
from gf2ring._util.extras import require
from gf2ring._util.files import atomic_write, read_text

if TYPE_CHECKING:
    import pandas as pd


def _target(text: str) -> dict[str, Any]:
    """Read a block size or a rate, as the argument of `experiments.extrapolate` that takes it."""
    try:
        return {"r": int(text)} if text.isdigit() else {"dfr": rate(text)}
    except (ValueError, argparse.ArgumentTypeError):
        raise argparse.ArgumentTypeError(
            f"expected a block size such as 12323, or a rate such as 2^-128 or 1e-20, not {text!r}"
        ) from None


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

    table = _load(args.files)
    if table.empty:
        raise ValueError(f"There are no results yet in {', '.join(args.files)}.")
    if table.attrs["kind"] == "sweep" and "failures" not in table:  # nothing that we can draw
        return print_results(table, args.format)
    figure = Figure(figsize=(6.4, 4.0), dpi=200, layout="constrained")
    look, line = _given(args, "x", "label"), _given(args, "points", "min_failures")
    searched, timed = table.attrs["kind"] in ("rare", "floor"), table.attrs["kind"] == "timing"
    if searched and (args.label or args.extrapolate):
        raise ValueError("--label and --extrapolate apply to counted rates, not to estimates.")
    if timed and (look or args.extrapolate):
        raise ValueError("-x, --label and --extrapolate apply to failure rates, not to timings.")
    if line and args.extrapolate is None:
        raise ValueError("--points and --min-failures apply only with --extrapolate.")
    estimate = None
    if args.extrapolate is not None:
        estimate = experiments.extrapolate(table, **args.extrapolate, **line)
        last = min(int(estimate["r"].max()), MAX_R)
        with warnings.catch_warnings():  # extrapolate has already given the same ones
            warnings.simplefilter("ignore")
            explore.plot_dfr(table, figure.subplots(), extrapolate_to=last, **look, **line)
    else:
        plot: Any = explore.plot_rare if searched else explore.plot_dfr
        (explore.plot_timing if timed else plot)(table, figure.subplots(), **look)

    out = args.out or _default_name(args.files[0])
    with atomic_write(out) as file:
        figure.savefig(file, format=out.suffix[1:])
    if estimate is None or args.format == "table":
        print_results(table, args.format)
    if estimate is not None:
        if args.format == "table":
            print("\nAn estimate, which holds only above the error floor:")
        print_results(estimate, args.format)
    if args.format == "table":
        print(f"\nWrote {out}")


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _load(files: list[str]) -> pd.DataFrame:
    """Merge our own files, or else read plain tables of counts."""
    import pandas as pd

    from gf2ring.experiments._analysis._curves import with_rates
    from gf2ring.experiments._load import expand, load
    from gf2ring.experiments._results._reader import ForeignFile

    try:
        return load(files)
    except ForeignFile as foreign:
        tables = []
        for path in expand(files):
            text = re.sub(r"(?m)^#.*", "", read_text(path)).strip()
            header = text.partition("\n")[0].lower()
            if "gf2ring_format" in header or "trials" not in header or "failures" not in header:
                raise ValueError(
                    f"{foreign} Another program's counts need the columns trials and failures, "
                    "and a call of their own."
                ) from None
            mark = max([r"\s+", ",", ";", "\t"], key=header.count)
            table = pd.read_csv(io.StringIO(text), sep=mark, skipinitialspace=True)
            tables.append(table.dropna(how="all").rename(columns=lambda name: name.strip().lower()))
    table = with_rates(pd.concat(tables, ignore_index=True))
    table.attrs = {"kind": "counts", "settings": ()}
    return table


def _default_name(first: str) -> Path:
    """Beside the first file, or ``plot.png`` for a pattern or a pipe."""
    path = Path(first)
    plain = path.is_file() and not path.is_relative_to("/dev") and path.suffix != ".png"
    return path.with_suffix(".png") if plain else Path("plot.png")
