"""An element as the positions of its ones, and when a list can be nothing else."""

import re

import numpy as np

from gf2ring._formats import elements
from gf2ring._formats.elements import Positions, Request
from gf2ring._formats.readers.tables import Row

_PADDED = re.compile(r"0(?<![\w.+-]0)[\dxXbBo]")


def read(row: Row, request: Request) -> int:
    return from_positions(row, row.integers(request.r), request.r)


def from_positions(row: Row, positions: Positions, r: int) -> int:
    """Return the element with the positions that the row's cells stand for."""
    if np.count_nonzero(is_outside := positions.view(np.uint64) >= r):  # negative ones too
        raise row.error(int(is_outside.argmax()), f"this position is not from 0 to {r - 1}")
    value = elements.sum_of_powers(positions.tolist() if len(positions) < 50 else positions)
    if value.bit_count() < len(positions):
        firsts = np.unique(positions, return_index=True)[1]
        index = int(np.setdiff1d(np.arange(len(positions)), firsts)[0])
        raise row.error(index, f"position {positions[index]} is repeated")
    return value


def write(value: int, r: int) -> str:
    return str(elements.positions_to_write(value))


def is_sorted(row: Row, r: int) -> bool:
    steps = np.diff(row.integers(r))
    return bool((steps > 0).all() or (steps < 0).all())


def is_detected(rows: list[Row], r: int) -> bool:
    """Whether these rows can only be positions, and not bits, bytes, words or shifts."""
    are_sorted = [is_sorted(row, r) for row in rows]  # first, as it names a cell that is no number
    is_table = len(rows) > 1 and len({len(row.cells) for row in rows}) == 1
    if (is_table and not all(are_sorted)) or any(_PADDED.search(row.line) for row in rows):
        return False
    return any(_is_plain(row, r) for row in rows)


def _is_plain(row: Row, r: int) -> bool:
    positions = row.integers(r)
    if len(positions) < 2 or positions.max() < 2:
        return False
    return bool(row.bracket) or row.separator != " " or not _fills_element(row.cells, r)


def _fills_element(cells: list[str], r: int) -> bool:
    """Whether decimal numbers are also all the bytes, or all the words, of an element."""
    if not all(map(str.isdecimal, cells)):
        return False
    lengths, last, spare = set(map(len, cells)), int(cells[-1], 16), 4 * sum(map(len, cells)) - r
    width = 4 * len(cells[-1])
    if len(lengths) == 1 and 0 <= spare < width and not last >> width - spare:
        return True
    is_bytes = 0 <= spare < 8 and not any(length % 2 for length in lengths)
    return is_bytes and (not (last & 255) >> 8 - spare or not last % (1 << spare))
