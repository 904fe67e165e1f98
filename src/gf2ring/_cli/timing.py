"""Time ring operations over r, backends and methods.

example:
  gf2ring timing -r 11779 12323 --operations mul inverse --backends avx2 portable
"""

import argparse

from gf2ring._cli._tables import add_format, add_result_file, add_sizes, print_results, sizes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_sizes(parser)
    parser.add_argument(
        "--operations",
        nargs="+",
        default=["mul", "inverse"],
        help="of add, mul, mul_sparse, square, ksquare, inverse, keygen (default: mul inverse)",
    )
    parser.add_argument("--backends", nargs="+", help="default: the best one")
    parser.add_argument("--methods", nargs="+", default="auto", help="see `gf2ring info`")
    parser.add_argument("--rounds", type=int, default=25, help="slices for each case")
    add_result_file(parser)
    add_format(parser)


def run(args: argparse.Namespace) -> None:
    from gf2ring import experiments

    table = experiments.timing(
        sizes(args),
        args.operations,
        out=args.out,
        backends=args.backends,
        methods=args.methods,
        rounds=args.rounds,
    )
    print_results(table, args.format)
