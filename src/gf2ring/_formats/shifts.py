"""A quasi-cyclic matrix by its shifts: k stands for the block x^k, and -1 for a block of zeros."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from gf2ring._formats import elements
from gf2ring._formats.elements import Words
from gf2ring._formats.request import Request
from gf2ring._formats.source import Source

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
# The tables of IEEE 802.11 have a bare dash for -1.
_TOKEN = re.compile(
    r"""[ \t]*(?:(?P<quote>"?)(?P<shift>-?\d{1,10}(?:\.0*)?(?:[eE]\+?0+)?|-)(?P=quote)(?![\w.+"-])
       |(?P<mark>[,;|\n()\[\]{}]))?""",
    re.ASCII | re.VERBOSE,
)


class _Row(NamedTuple):
    offset: int
    shifts: list[int]
    offsets: list[int]


def read(source: Source, request: Request) -> Words:
    r = request.r
    rows = _rows(source, r)
    if source.text[0] not in _CLOSERS:
        rows = _without_header(source, rows, r)
    width = len(rows[0].shifts)
    for row in rows:
        if len(row.shifts) != width:
            cause = f"the first row has {width} entries, but this one has {len(row.shifts)}"
            raise source.error(row.offset, cause)
        for shift, offset in zip(row.shifts, row.offsets, strict=True):
            if not -1 <= shift < r:
                cause = f"the shift {shift} is not from 0 to {r - 1}, nor -1 for a zero block"
                raise source.outside_ring(offset, cause)
    values = (0 if shift < 0 else 1 << shift for row in rows for shift in row.shifts)
    return elements.to_words(values, r).reshape(len(rows), width, -1)


def _rows(source: Source, r: int) -> list[_Row]:
    """A row ends at its bracket. If it has none, it ends at a line break or MATLAB's semicolon."""
    text = source.text
    is_nested = re.match(r"[(\[{]\s*[(\[{]|[(\[{][^)\]}]*[)\]}][\s,;]*[(\[{]", text) is not None
    is_csv = text[0] not in _CLOSERS and not re.search(r"[-\d][ \t]*,|[-\d][ \t]+[-\d]", text)
    row_ends = ")]}" if is_nested else "\n" if is_csv else "\n;"
    rows: list[_Row] = []
    brackets: list[int] = []
    is_open, marks, count = False, 0, 0
    for token in _TOKEN.finditer(text):
        mark, offset = token["mark"], token.end() - 1
        if token["shift"]:
            offset = token.start("shift")
            if marks > is_open:
                raise source.error(offset, "an entry is missing before this one")
            if not brackets and text[0] in _CLOSERS:
                raise source.error(offset, "this entry stands outside the brackets")
            if (count := count + 1) > elements.most_elements(r) + 3:
                raise source.error(offset, elements.too_many(r))
            if not is_open:
                rows.append(_Row(offset, [], []))
            digits = re.split("[.eE]", token["shift"])[0]
            rows[-1].shifts.append(-1 if digits == "-" else int(digits))
            rows[-1].offsets.append(offset)
            is_open, marks = True, 0
        elif not mark:
            if token.end() < len(text):
                raise source.unexpected(token.end(), "a shift")
        elif mark in _CLOSERS:
            if is_open or len(brackets) == 2 or (rows and not is_nested):
                raise source.error(offset, "a matrix of shifts has two axes, but here is a third")
            brackets.append(offset)
            marks = 0
        else:
            if mark in ")]}" and (not brackets or _CLOSERS[text[brackets.pop()]] != mark):
                raise source.error(offset, f"this {mark!r} closes no bracket of its kind")
            if mark in row_ends:
                is_open, marks = False, 0
            elif mark in ",;":
                marks += 1
    if brackets:
        raise source.error(brackets[-1], "this bracket is never closed")
    if not rows:
        raise source.unexpected(len(text), "a shift")
    return rows


def _has_header_shape(rows: list[list[int]]) -> bool:
    """AFF3CT starts with the columns, the rows and r, and may end with the columns to puncture."""
    if len(rows) < 2 or len(rows[0]) != 3:
        return False
    columns, count, size = rows[0]
    is_punctured = len(rows) == count + 2 and set(rows[-1]) <= {0, 1}
    return (
        len(rows[1]) == len(rows[-1]) == columns
        and (len(rows) == count + 1 or is_punctured)
        and size > max(1, *map(max, rows[1:]))
    )


def _without_header(source: Source, rows: list[_Row], r: int) -> list[_Row]:
    first = rows[0]
    is_header = _has_header_shape([row.shifts for row in rows])
    if len(first.shifts) != 3 or not (is_header or first.shifts[2] == r) or len(rows) == 1:
        return rows
    columns, count, size = first.shifts
    if size != r:
        cause = f"this header is for r={size}, but this ring has r={r}"
        if size < r and columns == 3:
            cause += "; if it is a row of shifts, put brackets around the matrix"
        raise source.error(first.offsets[2], cause)
    body = rows[1:]
    if len(body) == count + 1 > 1 and len(body[-1].shifts) == columns:
        body = body[:-1] if set(body[-1].shifts) <= {0, 1} else body
    if (len(body), len(body[0].shifts)) != (count, columns):
        raise source.error(
            first.offset,
            f"this header announces {columns} columns and {count} rows, "
            f"but there are {len(body[0].shifts)} and {len(body)}",
        )
    return body


def write(words: Words, r: int) -> str:
    shifts = []
    for index, value in enumerate(elements.to_ints(words)):
        if value & (value - 1):
            raise ValueError(
                f"'shifts' holds only zero and powers of x, but the element at "
                f"{divmod(index, words.shape[1])} has weight {value.bit_count()}; use 'alist'"
            )
        shifts.append(value.bit_length() - 1)
    rows = np.reshape(shifts, words.shape[:2]).tolist()
    if _has_header_shape(rows):  # a true header keeps the first row from being taken for one
        rows.insert(0, [words.shape[1], words.shape[0], r])
    return "\n".join(" ".join(map(str, row)) for row in rows)
