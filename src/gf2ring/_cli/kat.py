"""Write and check known-answer files of BIKE and HQC.

examples:
  gf2ring kat write hqc --level 1 --version 5.1 --out HQC_1.rsp
  gf2ring kat check HQC_1.rsp BIKE_L3.kat
  gf2ring kat check HQC_1.rsp --scheme hqc --level 1 --version 5.1
"""

import argparse
import sys
from typing import Any

from gf2ring._util.files import read_limited

_SCHEMES = ("bike", "hqc")
_VERSIONS = "5.1 for BIKE; 5.1, 5.0 or 2026-02 for HQC"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    write = actions.add_parser("write", help="write a file, as the official ones are written")
    write.add_argument("scheme", type=str.lower, choices=_SCHEMES)
    write.add_argument("--level", type=int, required=True, help="1, 3 or 5")
    write.add_argument("--version", required=True, help=_VERSIONS)
    write.add_argument("--count", type=int, default=100, help="records (default: 100)")
    write.add_argument("-o", "--out", default="-", help="the file (default: standard output)")

    check = actions.add_parser("check", help="find each file's scheme, and recompute its records")
    check.add_argument("files", nargs="+", metavar="FILE", help="or - for standard input")
    check.add_argument("--scheme", type=str.lower, choices=_SCHEMES, help="insist on this scheme")
    check.add_argument("--level", type=int, help="insist on this level")
    check.add_argument("--version", help=f"insist on this version: {_VERSIONS}")


def run(args: argparse.Namespace) -> None:
    if args.action == "write":
        _write(args)
    else:
        for path in args.files:
            _check(path, args)


def _write(args: argparse.Namespace) -> None:
    from gf2ring import kat
    from gf2ring.kat._answers import SCHEMES, official_title

    kem = SCHEMES[args.scheme](args.level, version=args.version)
    records = kat.generate(kem, args.count)
    if args.out == "-":
        sys.stdout.buffer.write(kat.format(records, official_title(kem)).encode())
    else:
        kat.write(args.out, records, official_title(kem))


def _check(path: str, args: argparse.Namespace) -> None:
    from gf2ring import kat

    records = kat.parse(bytes(read_limited(sys.stdin.buffer))) if path == "-" else kat.read(path)
    try:
        kem = _wanted_kem(records, args)
        kat.check(kem, records)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    matched = "1 record matches" if len(records) == 1 else f"{len(records)} records match"
    print(f"{path}: {matched} {kem._title}")


def _wanted_kem(records: Any, args: argparse.Namespace) -> Any:
    """Return the KEM that the options name. What they leave open comes from the records."""
    from gf2ring import kat
    from gf2ring.kat._answers import SCHEMES

    scheme, level, version = args.scheme, args.level, args.version
    if None in (scheme, level, version):
        found = kat.identify(records)
        scheme = scheme or found._scheme.lower()
        level = found.level if level is None else level
        version = found.version if version is None else version
    return SCHEMES[scheme](level, version=version)
