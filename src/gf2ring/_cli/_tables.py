"""What the subcommands that print tables share."""

from __future__ import annotations

import argparse
import json
import math
import re
import sys
from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from gf2ring._util.checks import block_size

if TYPE_CHECKING:
    import pandas as pd


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=("table", "csv", "json"),
        default="table",
        help="a table for people (the default), or every column for scripts",
    )


def add_result_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--out", type=_result_file, help="a result file to write, resume or extend"
    )


def _result_file(text: str) -> str:
    if text == "-":
        raise argparse.ArgumentTypeError("expected a file; for standard output, pass --format csv")
    return text


def add_sizes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-r",
        "--r",
        type=_sizes,
        nargs="+",
        required=True,
        help="block sizes: numbers, or FIRST:LAST:STEP with both ends included",
    )


def sizes(args: argparse.Namespace) -> list[int]:
    """Return the block sizes that ``add_sizes`` asked for."""
    return list(chain.from_iterable(args.r))


def _sizes(text: str) -> list[int]:
    found: list[int] = []
    for item in filter(None, text.split(",")):
        try:
            first, *rest = map(int, item.split(":"))
            last, step = (*rest, 1)[:2] if rest else (first, 1)
            if last < first or step < 1 or len(rest) > 2:
                raise ValueError("a range is FIRST:LAST or FIRST:LAST:STEP, in rising order")
            found += range(block_size(first), block_size(last) + 1, step)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"cannot read {item!r}: {error}") from None
    return found


def print_table(table: pd.DataFrame, format: str, shared: Sequence[str] = ()) -> None:
    """Print a table. For people, ``shared`` columns with a single value go in a line above it."""
    if format == "csv":
        text = table.select_dtypes(exclude=["number", "bool"]).columns
        safe = table.assign(**{name: table[name].map(_no_formula) for name in text})
        safe.to_csv(sys.stdout, index=False, lineterminator="\n")
    elif format == "json":
        rows = [{name: _plain(v) for name, v in row.items()} for row in table.to_dict("records")]
        print(json.dumps(rows, indent=2))
    elif table.empty:
        print("(no rows)")
    else:
        same = [name for name in shared if len(set(map(str, table[name]))) == 1]
        heading = [f"{name}={table[name].iloc[0]}" for name in same if table[name].notna().all()]
        if heading:
            print(*heading, sep="  ")
        print(table.drop(columns=same).to_string(index=False, float_format="{:.5g}".format))


def _no_formula(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run, even one that splits at ``;``."""
    if not isinstance(value, str):
        return value
    return re.sub(r"""(?:^|(?<=;))(?=[\s"]*[-=+@])""", "'", value)


def _plain(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_rates(rates: pd.DataFrame, format: str) -> None:
    """Print a table of failure rates."""
    from gf2ring.experiments._records import Setting

    if format == "table" and not (rates["density"] < 1).any():
        rates = rates.drop(columns=["density", "weighted_dfr", "weighted_low", "weighted_high"])
    print_table(rates, format, [*Setting._fields[1:], "seed"])


def print_timings(timings: pd.DataFrame, format: str) -> None:
    """Print a table of timings."""
    print_table(timings, format, ["rounds", "cpu", "version"])
