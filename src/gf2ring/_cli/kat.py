"""Write and check known-answer files of BIKE, HQC and LEDAcrypt.

examples:
  gf2ring kat write hqc --level 1 --version 5.0 --out HQC_1.rsp
  gf2ring kat write leda --preset category1-n2-dfr64 --version 3.0 --out LEDA.rsp
  gf2ring kat write bike --version 5.2 -r 1019 -d 15 -t 18 --threshold model \\
      --folder vectors --format readmemh --word-bits 32
  gf2ring kat check HQC_1.rsp BIKE_L3.kat
  gf2ring kat check HQC_1.rsp --scheme hqc --level 1 --version 5.0
"""

import argparse
import sys
import warnings
from typing import Any

from gf2ring import kat
from gf2ring._cli._kems import SELECTORS, VERSIONS, add_parameters, given_parameters
from gf2ring._formats import NAMES
from gf2ring._util.files import read_limited
from gf2ring.kat._answers import values_of
from gf2ring.kat._schemes import SCHEMES, AnyKEM, is_published, official_title, scheme_of, words_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    write = actions.add_parser("write", help="write a file, as the official ones are written")
    write.add_argument("scheme", type=str.lower, choices=SCHEMES)
    write.add_argument("--version", required=True, help=VERSIONS)
    add_parameters(write)
    write.add_argument("--count", type=int, help="records (default: 100, or 1 with --folder)")
    write.add_argument(
        "--short-keys",
        action="store_true",
        help="BIKE's secret keys as in NIST's files, not liboqs'",
    )
    write.add_argument(
        "-o", "--out", help="the file (default: standard output, or answers.rsp in --folder)"
    )
    values = write.add_argument_group("intermediate values")
    values.add_argument("--folder", help="a new folder, for a file of each value of each record")
    values.add_argument("--format", choices=NAMES, help="of those files (default: hex)")
    values.add_argument("--word-bits", type=int, help="the width of the memory, for memory files")

    check = actions.add_parser("check", help="find each file's scheme, and recompute its records")
    check.add_argument("files", nargs="+", metavar="FILE", help="or - for standard input")
    check.add_argument("--scheme", type=str.lower, choices=SCHEMES, help="insist on this scheme")
    check.add_argument("--version", help=f"insist on this version: {VERSIONS}")
    add_parameters(check)


def run(args: argparse.Namespace) -> None:
    if args.action == "write":
        _write(args)
    else:
        for path in args.files:
            _check(path, args)


def _write(args: argparse.Namespace) -> None:
    plain = args.folder is not None
    if not plain and (args.format or args.word_bits is not None):
        raise ValueError("--format and --word-bits are for the files of --folder")
    kem: Any = SCHEMES[args.scheme].make(args.version, given_parameters(args), plain)
    count = args.count if args.count is not None else 1 if plain else 100
    records = kat.generate(kem, count, short_keys=args.short_keys)
    if not is_published(kem):  # parameters of the user's own may decode badly
        failed = [
            record.count for record in records if kem.decaps(record.sk, record.ct) != record.ss
        ]
        if failed:
            warnings.warn(
                f"{len(failed)} of {count} records fail to decode, the first being record "
                f"{failed[0]}: decapsulation gives the rejection secret there, and not 'ss'",
                stacklevel=1,
            )
    out = args.out
    if plain:
        values = {f"record{record.count}": values_of(kem, record) for record in records}
        kat.write_values(args.folder, values, args.format or "hex", args.word_bits)
        out = out or f"{args.folder}/answers.rsp"
    if out in (None, "-"):
        sys.stdout.buffer.write(kat.format(records, official_title(kem)).encode())
    else:
        kat.write(out, records, official_title(kem))


def _check(path: str, args: argparse.Namespace) -> None:
    records = kat.parse(bytes(read_limited(sys.stdin.buffer))) if path == "-" else kat.read(path)
    try:
        kem = _wanted_kem(records, args)
        kat.check(kem, records)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    matched = "1 record matches" if len(records) == 1 else f"{len(records)} records match"
    print(f"{path}: {matched} {kem._title}")


def _wanted_kem(records: list[kat.Record], args: argparse.Namespace) -> AnyKEM:
    """Return the KEM that the options name. What they leave open comes from the records."""
    name, version, given = args.scheme, args.version, given_parameters(args)
    if given.keys() - SELECTORS and None in (name, version):
        raise ValueError("parameters of your own also need --scheme and --version")
    if None in (name, version) or not given:
        found = kat.identify(records)
        same = scheme_of(found).name, found.version, words_of(found)
        name, version, given = name or same[0], version or same[1], given or same[2] or {}
        if (name, version, given) == same:
            return found
    return SCHEMES[name].make(version, given)
