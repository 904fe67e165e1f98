"""List the primes r with 2 primitive, with the cost of an inverse at each.

examples:
  gf2ring sizes 12000 12500
  gf2ring sizes 12000 --recommend --measure
  gf2ring sizes 24659 --cost shortest_chain
"""

import argparse

from gf2ring._cli._tables import add_format, print_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("low", type=int, help="the least r")
    parser.add_argument("high", type=int, nargs="?", help="the largest; without it, --recommend")
    parser.add_argument(
        "--recommend", action="store_true", help="only those for which none is smaller and faster"
    )
    parser.add_argument("--measure", action="store_true", help="--recommend, and time them")
    parser.add_argument("--cost", metavar="COLUMN", help="--recommend, by this column, not by time")
    parser.add_argument("--backend", help="the backend to predict for")
    parser.add_argument("--method", default="auto", help="the inverse to predict, such as fermat")
    add_format(parser)


def run(args: argparse.Namespace) -> None:
    from gf2ring import explore

    options = {"backend": args.backend, "method": args.method}
    if args.recommend or args.measure or args.cost or args.high is None:
        options["cost"] = args.cost or "predicted_microseconds"
        table = explore.recommend(args.low, args.high, measure=args.measure, **options)
    else:
        table = explore.block_sizes(args.low, args.high, **options)
    print_table(table, args.format)
