"""Write and check known-answer files of BIKE, HQC and LEDAcrypt.

examples:
  gf2ring kat write hqc --level 1 --version 5.1 --out HQC_1.rsp
  gf2ring kat write leda --preset category1-n2-dfr64 --version 3.0 --out LEDA.rsp
  gf2ring kat write bike --version 5.1 -r 1019 -d 15 -t 18 --threshold model \\
      --folder vectors --format readmemh --word-bits 32
  gf2ring kat check HQC_1.rsp BIKE_L3.kat
  gf2ring kat check HQC_1.rsp --scheme hqc --level 1 --version 5.1
"""

import argparse
import sys
import warnings
from typing import Any

from gf2ring._formats.table import NAMES
from gf2ring._util.files import read_limited

_VERSIONS = "BIKE 5.1, 4.2 or 4.1; HQC 5.1, 5.0, 2026-02, 2024-10 or 2023-04; LEDAcrypt 3.0"
# The options that belong to each scheme.
_OPTIONS = {
    "bike": ("level", "r", "d", "t", "threshold", "algorithm", "iterations"),
    "hqc": ("level", "n", "w", "wr", "k", "n1", "n2"),
    "leda": ("preset",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    write = actions.add_parser("write", help="write a file, as the official ones are written")
    write.add_argument("scheme", type=str.lower, choices=_OPTIONS)
    write.add_argument("--version", required=True, help=_VERSIONS)
    _add_parameters(write)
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
    check.add_argument("--scheme", type=str.lower, choices=_OPTIONS, help="insist on this scheme")
    check.add_argument("--version", help=f"insist on this version: {_VERSIONS}")
    _add_parameters(check)


def _add_parameters(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--level", type=int, help="of BIKE or HQC: 1, 3 or 5")
    parser.add_argument("--preset", help="of LEDAcrypt, such as category1-n2-ephemeral")
    bike = parser.add_argument_group("a BIKE of your own, in place of --level")
    bike.add_argument("-r", type=int, help="the block size")
    bike.add_argument("-d", type=int, help="the odd weight of h0 and of h1")
    bike.add_argument("-t", type=int, help="the weight of the error")
    bike.add_argument(
        "--threshold",
        help="the decoder's rule: model, level1, level3, level5, or A,B,MINIMUM for "
        "max(floor(A S + B), MINIMUM)",
    )
    bike.add_argument("--algorithm", help="the decoder (default: bgf)")
    bike.add_argument("--iterations", type=int, help="the decoder's iterations")
    hqc = parser.add_argument_group("an HQC of your own; --level gives those left out")
    hqc.add_argument("-n", type=int, help="the ring's degree")
    hqc.add_argument("-w", type=int, help="the weight of x and y")
    hqc.add_argument("--wr", type=int, help="the weight of r1, r2 and e")
    hqc.add_argument("-k", type=int, help="the bytes in a message")
    hqc.add_argument("--n1", type=int, help="the length of the outer code")
    hqc.add_argument("--n2", type=int, help="the length of the inner code")


def run(args: argparse.Namespace) -> None:
    if args.action == "write":
        _write(args)
    else:
        for path in args.files:
            _check(path, args)


def _given(args: argparse.Namespace) -> dict[str, Any]:
    names = (name for options in _OPTIONS.values() for name in options)
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def _flag(name: str) -> str:
    return f"{'-' * min(len(name), 2)}{name}"


def _kem(scheme: str, version: str, given: dict[str, Any], plain: bool = False) -> Any:
    """Return the KEM with these options: the native one, if there is one and `plain` is false."""
    from gf2ring.kat._schemes import SCHEMES, fastest

    if foreign := [name for name in given if name not in _OPTIONS[scheme]]:
        raise ValueError(f"{_flag(foreign[0])} is no option of {scheme}")
    first = _OPTIONS[scheme][0]
    if not given:
        raise ValueError(
            f"{scheme} needs {_flag(first)}{', or its parameters' * (first == 'level')}"
        )
    if set(given) == {first} and not plain:
        return fastest(scheme, given[first], version)
    if scheme == "bike" and set(given) != {first}:
        given = {"decoder": _decoder(given)}
    return SCHEMES[scheme][1](version=version, **given)


def _decoder(given: dict[str, Any]) -> Any:
    from gf2ring import mdpc

    if "level" in given or not {"r", "d", "t"} <= set(given):
        raise ValueError("give either --level, or -r, -d and -t with the decoder's options")
    if "," in (rule := given.get("threshold", "")):
        try:
            a, b, minimum = rule.split(",")
            line = float(a), float(b), int(minimum)
        except ValueError:
            raise ValueError(
                f"--threshold needs A,B,MINIMUM, as in 0.0069722,13.53,36, not {rule!r}"
            ) from None
        given = given | {"threshold": mdpc.Threshold.affine(*line)}
    return mdpc.Decoder(**given)


def _write(args: argparse.Namespace) -> None:
    from gf2ring import kat
    from gf2ring.kat._schemes import official_title

    plain = args.folder is not None
    if not plain and (args.format or args.word_bits is not None):
        raise ValueError("--format and --word-bits are for the files of --folder")
    kem = _kem(args.scheme, args.version, _given(args), plain)
    count = args.count if args.count is not None else 1 if plain else 100
    records = kat.generate(kem, count, short_keys=args.short_keys)
    if getattr(kem, "level", 0) is None:  # parameters of the user's own may decode badly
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
        from gf2ring.kat._answers import values_of

        values = {f"record{record.count}": values_of(kem, record) for record in records}
        kat.write_values(args.folder, values, args.format or "hex", args.word_bits)
        out = out or f"{args.folder}/answers.rsp"
    if out in (None, "-"):
        sys.stdout.buffer.write(kat.format(records, official_title(kem)).encode())
    else:
        kat.write(out, records, official_title(kem))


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

    scheme, version, given = args.scheme, args.version, _given(args)
    if set(given) - {"level", "preset"} and None in (scheme, version):
        raise ValueError("parameters of your own also need --scheme and --version")
    if None in (scheme, version) or not given:
        found: Any = kat.identify(records)
        found_scheme = found._scheme.lower().removesuffix("crypt")
        first = _OPTIONS[found_scheme][0]
        same = (found_scheme, found.version, {first: getattr(found, first)})
        scheme, version, given = scheme or same[0], version or same[1], given or same[2]
        if (scheme, version, given) == same:
            return found
    return _kem(scheme, version, given)
