"""Measure decoding failure rates. With --out, the same command resumes a run.

Each setting takes several values, and every combination is run.

examples:
  gf2ring dfr -r 9501:9901:100 -d 71 -t 134 --threshold level1 --trials 1e5 --seed 1 --out dfr.csv
  gf2ring dfr -r 491 -d 15 -t 16:20 --blocks 3 --algorithm bgf bf_max mine.py:top_k \\
      --threshold model --trials 1e4 --seed 1
"""

import argparse

from gf2ring._cli import _runs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--trials", type=_runs.count, required=True, help="for each setting")
    parser.add_argument("--max-failures", type=_runs.count, help="stop a setting at this many")
    parser.add_argument("--histogram", action="store_true", help="count the steps needed too")
    _runs.add_experiment(parser)


def run(args: argparse.Namespace) -> None:
    _runs.run("dfr", args, "trials", "max_failures", "histogram")
