"""What the subcommands that print tables share."""

from __future__ import annotations

import argparse
import json
import math
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any

from gf2ring._util.checks import MAX_R, block_size

if TYPE_CHECKING:
    import pandas as pd

# Columns that `--format table` leaves out, each with the condition for doing so.
_OMITTED: dict[str, Callable[[pd.DataFrame], Any]] = {
    "blocks": lambda table: (table["blocks"] == 2).all(),
    "cause": lambda table: table.attrs["kind"] == "rare",
    "doubt": lambda table: table["reliable"].all(),
    **dict.fromkeys(
        ["density", "weighted_dfr", "weighted_low", "weighted_high"],
        lambda table: table.attrs["kind"] == "dfr" and not (table["density"] < 1).any(),
    ),
    **dict.fromkeys(
        ["log2_density", "log2_rate", "log2_by_weight", "log2_by_tilt", "log2_by_overlap"],
        lambda table: True,
    ),
    **dict.fromkeys(["spread", "acceptance", "families"], lambda table: "reliable" in table),
    **dict.fromkeys(["low", "high", "kind"], lambda table: table.attrs["kind"] == "estimate"),
}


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


def add_sizes(parser: argparse.ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "-r",
        "--r",
        type=_sizes,
        nargs="+",
        required=required,
        help="block sizes: numbers, or FIRST:LAST:STEP with both ends included",
    )


def sizes(args: argparse.Namespace) -> list[int]:
    """Return the block sizes that ``add_sizes`` asked for."""
    return list(chain.from_iterable(args.r))


def _sizes(text: str) -> list[int]:
    return integers(text, block_size)


def integers(text: str, check: Callable[[int], int] = int) -> list[int]:
    """Read numbers, and ranges FIRST:LAST:STEP with both ends included, between commas."""
    found: list[int] = []
    for item in filter(None, text.split(",")):
        try:
            first, *rest = map(int, item.split(":"))
            last, step = (*rest, 1)[:2] if rest else (first, 1)
            if last < first or step < 1 or len(rest) > 2:
                raise ValueError("a range is FIRST:LAST or FIRST:LAST:STEP, in rising order")
            if (check(last) - check(first)) // step > MAX_R:
                raise ValueError(f"a range has at most {MAX_R} values")
            found += range(first, last + 1, step)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"cannot read {item!r}: {error}") from None
    return found


def rate(text: str) -> float:
    """Read a probability, which may be written as a power of 2."""
    power = re.fullmatch(r"2(?:\^|\*\*)(-.+)", text)
    with suppress(ValueError):
        if 0 < (value := math.pow(2, float(power[1])) if power else float(text)) < 1:
            return value
    raise argparse.ArgumentTypeError(f"expected a rate such as 2^-128 or 1e-20, not {text!r}")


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
        table = table.drop(columns=same)
        for name in set(shared) - set(same):  # an option that only some of the decoders have
            table[name] = table[name].astype(object).where(table[name].notna(), "-")
        print(table.to_string(index=False, float_format="{:.5g}".format))


def _no_formula(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run, even one that splits at ``;``."""
    if not isinstance(value, str):
        return value
    return re.sub(r"""(?:^|(?<=;))(?=[\s"]*[-=+@])""", "'", value)


def _plain(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _terms(terms: Sequence[Any]) -> str:
    """Return the causes of failure that were met, each with log2 of its term."""
    return ", ".join(f"{x.cause} {x.log2_term:.1f}" for x in terms if not math.isnan(x.log2_term))


def print_results(table: pd.DataFrame, format: str) -> None:
    """Print a table of any experiment. For people, leave out the columns that say little."""
    settings = table.attrs["settings"]
    table = table.drop(columns="examples", errors="ignore")
    if table.attrs["kind"] == "rare":
        table["causes"] = table["causes"].map(_terms)
    if table.attrs["kind"] == "sweep":  # in full, where numpy would print an ellipsis
        table = table.map(lambda value: value.tolist() if hasattr(value, "shape") else value)
    elif format == "table":
        omitted = [name for name, omits in _OMITTED.items() if name in table and omits(table)]
        table = table.drop(columns=omitted)
        table = table.round({name: 2 for name in table.columns if name.startswith("log2_")})
        table = table[sorted(table, key=lambda name: (name == "doubt") - (name == "r"))]
        if table.attrs["kind"] in ("dfr", "timing", "estimate"):  # r stays a column in these
            settings = [name for name in settings if name != "r"]
    print_table(table, format, [name for name in settings if name in table])
