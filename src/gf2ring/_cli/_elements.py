"""The arguments, the input and the output that `convert` and `invert` share."""

from __future__ import annotations

import argparse
import contextlib
import re
import sys
from collections.abc import Iterator

import numpy as np

from gf2ring import Poly, Ring
from gf2ring._formats import NAMES, format_for_name
from gf2ring._formats.registry import FORMATS, Matrix
from gf2ring._ring.text import read
from gf2ring._util.files import atomic_write

# The library's messages name its arguments, and these are the options for them.
_INPUT_OPTIONS = {
    "format=": "--from ",
    "word_bits": "--input-word-bits",
    "addresses=range(first, last + 1)": "--input-addresses FIRST:LAST",
    "addresses is for": "--input-addresses is for",
    "call parse_many or load_many": "pass --many",
    "call parse or load": "leave out --many",
}
_OUTPUT_OPTIONS = {"word_bits": "--word-bits", "address is for": "--address is for"}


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
        "--many", action="store_true", help="each input is a batch, even if it could be one element"
    )
    parser.add_argument(
        "--input-word-bits", type=int, metavar="N", help="the width of a memory to read"
    )
    parser.add_argument(
        "--input-addresses",
        type=_addresses,
        metavar="FIRST:LAST",
        help="the words of a memory to read, ends included",
    )
    parser.add_argument(
        "--to",
        dest="target",
        choices=NAMES,
        metavar="FORMAT",
        help=f"default: npz for an output named *.npz, or else {default_output}",
    )
    parser.add_argument("--word-bits", type=int, metavar="N", help="the width of a memory to write")
    parser.add_argument(
        "--address", type=_address, metavar="N", help="where a memory to write starts"
    )
    parser.add_argument("-o", "--out", metavar="FILE", help="default: standard output")


def _address(text: str) -> int:
    if not re.fullmatch(r"0|[1-9][0-9]{0,9}|0[xX][0-9a-fA-F]{1,8}", text):
        raise argparse.ArgumentTypeError(f"an address is like 386 or 0x182, not {text!r}")
    return int(text, 0)


def _addresses(text: str) -> range:
    first, colon, last = text.partition(":")
    if not colon or _address(first) > _address(last):
        raise argparse.ArgumentTypeError(f"expected FIRST:LAST, such as 0:385, not {text!r}")
    return range(_address(first), _address(last) + 1)


def read_elements(args: argparse.Namespace) -> Iterator[tuple[str, Poly]]:
    """Yield the name of each input, and its element or batch."""
    ring = Ring(args.r)
    options = args.source, args.input_word_bits, args.input_addresses, args.many or None
    for path in args.files or ["-"]:
        name = "standard input" if path == "-" else path
        with contextlib.ExitStack() as stack:
            file = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            try:
                poly = ring.from_words(read(ring._native, ring.r, file, *options))
            except ValueError as error:
                raise ValueError(f"{name}: {_reworded(error, _INPUT_OPTIONS)}") from None
        yield name, poly


def write_elements(args: argparse.Namespace, inputs: list[Poly], default_format: str) -> None:
    """Write the inputs one after another. The rows of several matrices make one matrix."""
    to_file = args.out not in (None, "-")
    format = args.target or (to_file and format_for_name(args.out)) or default_format
    if format == "npz" and not to_file:
        raise ValueError("an npz archive needs a file: pass --out")
    poly = inputs[0] if len(inputs) == 1 else _joined(inputs, format)
    try:
        if format == "npz":
            poly.save(args.out, format, args.word_bits, address=args.address)
            return
        if format.endswith("_support") and not any(each.shape for each in inputs):
            # Single elements make one plain memory, without the marks of a batch.
            starts = [args.address] + [None] * (len(inputs) - 1)
            texts = [
                each.format(format, args.word_bits, address=start)
                for each, start in zip(inputs, starts, strict=True)
            ]
        else:
            texts = [poly.format(format, args.word_bits, address=args.address)] * bool(
                poly.words.size
            )
    except ValueError as error:
        raise ValueError(_reworded(error, _OUTPUT_OPTIONS)) from None
    text = "".join(f"{each}\n" for each in texts)
    if to_file:
        with atomic_write(args.out) as file:
            file.write(text.encode())
    else:
        sys.stdout.write(text)


def _joined(inputs: list[Poly], format: str) -> Poly:
    if isinstance(FORMATS.get(format), Matrix) and any(len(poly.shape) > 1 for poly in inputs):
        if len({poly.shape[1:] for poly in inputs}) > 1:
            shapes = " and ".join(str(poly.shape) for poly in inputs)
            raise ValueError(f"inputs of the shapes {shapes} are not the rows of one matrix")
    else:
        inputs = [poly.reshape(-1) for poly in inputs]
    return inputs[0].ring.from_words(np.concatenate([poly.words for poly in inputs]))


def _reworded(error: ValueError, options: dict[str, str]) -> str:
    message = str(error)
    for argument, option in options.items():
        message = message.replace(argument, option)
    return message
