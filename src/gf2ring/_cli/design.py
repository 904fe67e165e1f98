"""Choose d, t, a threshold and r for a security level. With --out, the same command resumes.

It prints sizes, attack costs, failure rates and times for the least r, and for the best primes
above it for software and for hardware. The result rests on estimates, and is no proof.

example:
  gf2ring design --security 128 --dfr 2^-64 --seed 1 --out design.csv
"""

import argparse

from gf2ring._cli import _runs
from gf2ring._cli._tables import add_format, add_result_file, print_table, rate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--security", type=int, required=True, help="in bits, such as 128")
    parser.add_argument("--dfr", type=rate, required=True, help="such as 2^-64 or 1e-9")
    parser.add_argument("--seed", type=int, required=True, help="fixes the estimates")
    parser.add_argument("--algorithm", help="a constant-time decoder (default: bike_flip)")
    parser.add_argument("--iterations", type=int, help="by default, the decoder's usual number")
    add_result_file(parser)
    add_format(parser)
    _runs.add_workers(parser)


def run(args: argparse.Namespace) -> None:
    from gf2ring import explore

    names = ("security", "dfr", "seed", "algorithm", "iterations", "out", "workers")
    given = {name: value for name in names if (value := getattr(args, name)) is not None}
    with _runs.executor_of(args) as executor:
        found = explore.design(**given, executor=executor)
    if args.format == "table":
        print(found)
    else:
        print_table(found.table.T.infer_objects().reset_index(names="choice"), args.format)
