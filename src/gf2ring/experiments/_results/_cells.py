"""How values are written in the cells of a result file.

A spreadsheet rewrites whatever it takes for a number, a date or a formula. So small integers
are the only numbers here, and every other cell starts with a word.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

_WHOLE = re.compile(r"(-?\d+)(?:[.,]0{1,2}|[.,]0{4,})?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:[.,'\u2019\s]\d{3})+(?=(?:[.,]0{1,2})?$)")
_SCIENTIFIC = re.compile(r"-?\d(?:[.,]\d{1,20})?[eE]\+?\d{1,2}")


class Codec(NamedTuple):
    """A value's text, and the way back. ``read`` raises ValueError for any other text."""

    write: Callable[[Any], str]
    read: Callable[[str], Any]


def _read_integer(cell: str) -> int:
    if cell.isdecimal():
        return int(cell)
    if whole := _WHOLE.fullmatch(cell):
        return int(whole[1])
    if grouped := _GROUPED.match(cell):
        return int(re.sub(r"[^-\d]", "", grouped[0]))
    if _SCIENTIFIC.fullmatch(cell):  # if it was rounded, the row's checksum shows it
        value = Decimal(cell.replace(",", "."))
        if value == int(value):
            return int(value)
    raise ValueError(f"{cell!r} is not a whole number")


def _read_pair(cell: str) -> tuple[float, float]:
    first, second = map(float, cell.replace(",", ".").split())
    return first, second


def _read_range(cell: str) -> tuple[int, int]:
    first, last = cell.split("to")
    return int(first), int(last) + 1


def _write_named(values: Iterable[tuple[str, Any]]) -> str:
    return " ".join(name + "=" + quote(repr(value), safe="'()+") for name, value in values)


def _read_named(cell: str) -> tuple[tuple[str, Any], ...]:
    parts = [part.partition("=") for part in cell.replace(",", ".").split()]
    try:
        values = tuple((name, ast.literal_eval(unquote(text))) for name, _, text in parts)
        hash(values)
    except (SyntaxError, TypeError, RecursionError, MemoryError):
        raise ValueError(f"{cell!r} is not a list of name=value") from None
    return values


def optional(codec: Codec) -> Codec:
    """Let an empty cell stand for None."""
    return Codec(
        lambda value: "" if value is None else codec.write(value),
        lambda cell: codec.read(cell) if cell else None,
    )


def labelled(label: str, codec: Codec) -> Codec:
    """Put ``label:`` before the value, so that a spreadsheet keeps it as text."""

    def read(cell: str) -> Any:
        if not cell.startswith(f"{label}:"):
            raise ValueError(f"{cell!r} does not start with '{label}:'")
        return codec.read(cell[len(label) + 1 :])

    return Codec(lambda value: f"{label}:{codec.write(value)}", read)


INTEGER = Codec(str, _read_integer)
WORD = Codec(str, str)
WORDS = Codec(str, lambda cell: " ".join(cell.split()))
TEXT = Codec(lambda text: quote(text, safe="():@"), unquote)
PAIR = Codec(lambda pair: " ".join(repr(float(x)) for x in pair), _read_pair)
RANGE = Codec(lambda span: f"{span[0]} to {span[1] - 1}", _read_range)
# Pairs of a name and a Python literal, as in `alpha=0.5 ties='random'`.
NAMED = Codec(_write_named, _read_named)
# Python refuses to convert very long decimal numbers, so large seeds are hexadecimal.
SEED = labelled("seed", Codec(lambda n: hex(n) if n >> 128 else str(n), lambda s: int(s, 0)))
DIGEST = optional(labelled("digest", WORD))
