"""Write elements in another format.

    echo 'x^9 + x^4 + x + 1' | gf2ring convert -r 11 --to hex
    gf2ring convert -r 12323 h0.txt --to readmemh --word-bits 32 -o h0.mem
    gf2ring convert -r 27 base.qc --from shifts --to alist -o H.alist

A file holds one element or a batch. Pass --many for a batch that could also be one element, such as
rows of bare numbers or a memory. Several inputs are written one after another.
"""

from __future__ import annotations

import argparse

from gf2ring._cli._elements import add_element_arguments, read_elements, write_elements


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_element_arguments(parser, default_output="algebraic")


def run(args: argparse.Namespace) -> None:
    write_elements(args, [poly for _, poly in read_elements(args)], "algebraic")
