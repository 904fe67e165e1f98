"""Time ring operations over r, backends and methods, or time a KEM.

examples:
  gf2ring timing -r 11779 12323 --operations mul inverse --backends avx2 portable
  gf2ring timing --scheme hqc --version 5.0 --level 1
  gf2ring timing --scheme bike --version 5.2 -r 24659 24821 -d 103 -t 199 \\
      --algorithm bike_flip --threshold level3
"""

import argparse
from typing import Any

from gf2ring._cli._kems import VERSIONS, add_parameters, given_parameters
from gf2ring._cli._tables import add_format, add_result_file, add_sizes, print_results, sizes
from gf2ring.kat._schemes import SCHEMES

_OF_RINGS, _OF_KEMS = ["mul", "inverse"], ["keygen", "encaps", "decaps"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_sizes(parser, required=False)
    parser.add_argument(
        "--operations",
        nargs="+",
        help="of add, mul, mul_sparse, square, ksquare, inverse, keygen (default: mul inverse); "
        "with --scheme, of keygen, encaps, decaps, decode (default: the first three)",
    )
    parser.add_argument("--backends", nargs="+", help="default: the best one")
    parser.add_argument("--methods", nargs="+", default="auto", help="see `gf2ring info`")
    parser.add_argument("--rounds", type=int, default=25, help="measurements of each row")
    add_result_file(parser)
    add_format(parser)
    parser.add_argument("--scheme", type=str.lower, choices=SCHEMES, help="time this KEM")
    parser.add_argument("--version", help=VERSIONS)
    add_parameters(parser, without="r")


def run(args: argparse.Namespace) -> None:
    from gf2ring import experiments

    table = experiments.timing(
        _subjects(args),
        args.operations or (_OF_KEMS if args.scheme else _OF_RINGS),
        out=args.out,
        backends=args.backends,
        methods=args.methods,
        rounds=args.rounds,
    )
    print_results(table, args.format)


def _subjects(args: argparse.Namespace) -> list[Any]:
    """Return the block sizes, or else the KEM, once for each block size if there are any."""
    words = given_parameters(args)
    if args.scheme and args.version:
        each = [{"r": str(r)} for r in sizes(args)] if args.r else [{}]
        return [SCHEMES[args.scheme].make(args.version, words | size) for size in each]
    if args.scheme or args.version or words.keys() != {"r"}:
        raise ValueError("give -r for a ring, or --scheme, --version and the parameters of a KEM")
    return sizes(args)
