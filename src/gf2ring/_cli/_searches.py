"""What the commands `rare` and `floor` share."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING

from gf2ring._cli import _runs
from gf2ring._cli._tables import add_format, add_result_file, print_table

if TYPE_CHECKING:
    import pandas as pd

_FOR_SCRIPTS: tuple[str, ...] = ("log2_density", "log2_rate", "spread", "acceptance", "families")
_FOR_SCRIPTS += ("log2_by_weight", "log2_by_overlap")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _runs.add_code(parser, keys="fresh, fixed, fixed:SEED or filtered:M", errors=False)
    parser.add_argument("--replicas", type=int, help="independent runs (default: 8)")
    parser.add_argument("--population", type=int, help="the chains in each (default: 128)")
    parser.add_argument("--confidence", type=float, help="of the intervals (default: 0.95)")
    add_result_file(parser)
    add_format(parser)
    _runs.add_decoder(parser)
    _runs.add_place(parser)


def run(experiment: Callable[..., pd.DataFrame], args: argparse.Namespace, *others: str) -> None:
    with _runs.own_tracebacks(args):
        options = _runs.options(args, "replicas", "population", "confidence", "out", *others)
        with _runs.executor(args) as executor:
            table = experiment(**options, executor=executor)
    print_estimates(table, args.format)


def print_estimates(table: pd.DataFrame, format: str) -> None:
    """Print a table of `rare_dfr` or `error_floor`."""
    from gf2ring.experiments._rare._error_floor import Floors
    from gf2ring.experiments._settings import setting_columns

    table = table.drop(columns="examples", errors="ignore")
    names = (*setting_columns(), "decoder_t", "seed", "replicas", *Floors.design)
    shared = [name for name in names if name in table]
    if format == "table" and not table.empty:
        rest = [name for name in table if name not in (*shared, *_FOR_SCRIPTS, "doubt")]
        table = table[[*shared, *rest, *["doubt"] * (not table["reliable"].all())]].round(2)
    print_table(table, format, shared)
