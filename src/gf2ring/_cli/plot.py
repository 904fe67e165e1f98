"""Merge result files of `dfr` or `timing`, print their table, and plot it.

example:
  gf2ring plot dfr.csv 'part-*.csv' --extrapolate 12323 --out dfr.pdf
"""

import argparse
from pathlib import Path

from gf2ring._cli._tables import add_format, print_rates, print_table, print_timings
from gf2ring._extras import require
from gf2ring._files import atomic_write


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", help="result files, or patterns")
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        help="a .png, .pdf or .svg file (default: the first file, as .png)",
    )
    parser.add_argument("--extrapolate", type=int, metavar="R", help="estimate the rate at this r")
    add_format(parser)


def run(args: argparse.Namespace) -> None:
    require("gf2ring plot", "pandas", "scipy", "matplotlib")
    from matplotlib.figure import Figure

    from gf2ring import experiments, explore

    table = experiments.load(args.files)
    if table.empty:
        raise ValueError(f"There are no results yet in {', '.join(args.files)}.")
    figure = Figure(figsize=(6.4, 4.0), dpi=200, layout="constrained")
    if "dfr" in table:
        explore.plot_dfr(table, figure.subplots(), extrapolate_to=args.extrapolate)
    elif args.extrapolate is None:
        explore.plot_timing(table, figure.subplots())
    else:
        raise ValueError("--extrapolate applies to failure rates, and these files hold timings.")

    out = args.out or _default_name(args.files[0])
    with atomic_write(out) as file:
        figure.savefig(file, format=out.suffix[1:] or "png")
    (print_rates if "dfr" in table else print_timings)(table, args.format)
    if args.format != "table":
        return
    if args.extrapolate is not None:
        estimate = experiments.extrapolate(table, r=args.extrapolate)
        print("\nAn estimate, which holds only above the error floor:")
        settings = estimate.columns[: estimate.columns.get_loc("r1")]
        same = [name for name in settings if estimate[name].astype(str).nunique() <= 1]
        print_table(estimate.drop(columns=[*same, "low", "high", "kind"]), "table")
    print(f"\nWrote {out}")


def _default_name(first: str) -> Path:
    """Beside the first file, or ``plot.png`` for a pattern."""
    path = Path(first)
    return path.with_suffix(".png") if path.exists() and path.suffix != ".png" else Path("plot.png")
