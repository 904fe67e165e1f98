"""Invert elements modulo x^r - 1.

    echo 'x^3 + x + 1' | gf2ring invert -r 11
    gf2ring invert -r 12323 h0.mem --from readmemh --word-bits 32 -o inverse.mem

A file holds one element or a batch. Pass --many for a batch that could also be one element, such as
rows of bare numbers or a memory. Several inputs are written one after another.
"""

from __future__ import annotations

import argparse

from gf2ring import NotInvertibleError
from gf2ring._cli._elements import add_element_arguments, read_elements, write_elements


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_element_arguments(parser, default_output="as --from, or else algebraic")
    parser.add_argument("--method", default="auto", help="see `gf2ring info`")


def run(args: argparse.Namespace) -> None:
    inverses = []
    for name, poly in read_elements(args):
        try:
            inverses.append(poly.inverse(method=args.method))
        except NotInvertibleError as error:
            raise ValueError(f"{name}: {error}") from None
    write_elements(args, inverses, args.source or "algebraic")
