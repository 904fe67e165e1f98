"""Estimate failure rates too small to count. With --out, the same command resumes a run.

It prints a row for each error weight down to t. Trust only those that are marked reliable.

example:
  gf2ring rare -r 12323 -d 71 -t 134 --threshold level1 --keys fixed --seed 1 --out rare.csv
"""

import argparse

from gf2ring._cli import _runs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _runs.add_search(parser)


def run(args: argparse.Namespace) -> None:
    _runs.run("rare_dfr", args, "replicas", "population")
