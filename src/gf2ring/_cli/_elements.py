"""The arguments, the input and the output that `convert` and `invert` share."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator

from gf2ring import Poly, Ring, _formats, stack
from gf2ring._formats.table import NAMES
from gf2ring._util.files import atomic_write


def add_element_arguments(parser: argparse.ArgumentParser, default_output: str) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="default, or -: standard input")
    parser.add_argument("-r", "--r", type=int, required=True, help="the ring is modulo x^r - 1")
    parser.add_argument(
        "--from",
        dest="source",
        choices=NAMES,
        metavar="FORMAT",
        help=f"{', '.join(NAMES)} (default: detected, where it can be)",
    )
    parser.add_argument(
        "--to", dest="target", choices=NAMES, metavar="FORMAT", help=f"default: {default_output}"
    )
    parser.add_argument("--word-bits", type=int, metavar="N", help="the width of a memory to write")
    parser.add_argument("-o", "--out", metavar="FILE", help="default: standard output")


def read_elements(args: argparse.Namespace) -> Iterator[tuple[str, Poly]]:
    """Yield the name of each input, and its element or batch."""
    ring = Ring(args.r)
    for path in args.files or ["-"]:
        name = "standard input" if path == "-" else path
        try:
            if path == "-":
                yield name, _formats.read(ring, sys.stdin.buffer, args.source, name)
            else:
                yield name, ring.load(path, args.source)
        except ValueError as error:
            raise _in_terms_of_options(error) from None


def write_elements(args: argparse.Namespace, inputs: list[Poly], format: str) -> None:
    """Write the elements one after another, or as one batch in an archive."""
    elements = [element for poly in inputs for element in poly.reshape(-1)]
    try:
        if format == "npz":
            if args.out in (None, "-"):
                raise ValueError("an npz archive needs a file: pass --out")
            poly = inputs[0] if len(inputs) == 1 else stack(elements)
            poly.save(args.out, format, args.word_bits)
            return
        text = "".join(f"{element.format(format, args.word_bits)}\n" for element in elements)
    except ValueError as error:
        raise _in_terms_of_options(error) from None
    if args.out in (None, "-"):
        sys.stdout.write(text)
    else:
        with atomic_write(args.out) as file:
            file.write(text.encode())


def _in_terms_of_options(error: ValueError) -> ValueError:
    return ValueError(str(error).replace("format=", "--from ").replace("word_bits", "--word-bits"))
