"""Measure decoding failure rates. With --out, the same command resumes a run.

Each setting takes several values, and every combination is run.

examples:
  gf2ring dfr -r 9501:9901:100 -d 71 -t 134 --threshold level1 --trials 1e5 --seed 1 --out dfr.csv
  gf2ring dfr -r 491 -d 15 -t 16:20 --blocks 3 --algorithm bgf bf_max mine.py:top_k \\
      --threshold model --trials 1e4 --seed 1
"""

import argparse

from gf2ring._cli import _runs
from gf2ring._cli._tables import add_format, add_result_file, print_rates


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _runs.add_code(parser)
    parser.add_argument("--trials", type=_runs.count, required=True, help="for each setting")
    parser.add_argument("--max-failures", type=_runs.count, help="stop each at this failure")
    parser.add_argument("--confidence", type=float, help="of the intervals (default: 0.95)")
    parser.add_argument("--histogram", action="store_true", help="count the steps needed too")
    add_result_file(parser)
    add_format(parser)
    _runs.add_decoder(parser)
    _runs.add_place(parser)


def run(args: argparse.Namespace) -> None:
    from gf2ring import experiments

    with _runs.own_tracebacks(args):
        options = _runs.options(args, "trials", "max_failures", "confidence", "histogram", "out")
        with _runs.executor(args) as executor:
            table = experiments.dfr(**options, executor=executor)
    print_rates(table, args.format)
