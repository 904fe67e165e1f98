"""Estimate the error floor that near-codewords cause. With --out, the same command resumes.

It prints a term for each overlap. Their sum is a lower estimate of the failure rate.

example:
  gf2ring floor -r 12323 -d 71 -t 134 --algorithm bike_flip --threshold level1 --keys fixed \\
      --trials 1e4 --lowest 26 --seed 1 --out floor.csv
"""

import argparse

from gf2ring._cli import _runs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--trials", type=_runs.count, required=True, help="for each overlap")
    parser.add_argument("--lowest", type=int, metavar="L", help="the last overlap")
    parser.add_argument(
        "--no-descent", dest="descend", action="store_false", help="only count and bound"
    )
    _runs.add_search(parser)


def run(args: argparse.Namespace) -> None:
    _runs.run("error_floor", args, "replicas", "population", "trials", "lowest", "descend")
