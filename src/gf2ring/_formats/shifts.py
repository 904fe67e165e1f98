"""A quasi-cyclic matrix by its shifts: k stands for the block x^k, and -1 for a block of zeros."""

import re

from gf2ring._formats import elements
from gf2ring._formats.elements import Request, Words
from gf2ring._formats.readers import expressions, headings, numbers
from gf2ring._formats.readers.headings import Headings
from gf2ring._formats.readers.source import Source
from gf2ring._formats.readers.tables import Row

_COUNT = re.compile("[0-9]{1,10}")
_DASHES = {"-", "--"}  # a zero block in IEEE 802.11, and in LaTeX
_SEVERAL = re.compile(r"[0-9]{1,10}(?: *[,&+] *[0-9]{1,10})+")


def read(source: Source, above: Headings, request: Request) -> Words:
    r, rows = request.r, _rows(source, above, request.r)
    width = len(rows[0].cells)
    elements.check_count(source, rows[0].offset, len(rows) * width, r)
    values = []
    for row in rows:
        if len(row.cells) != width or not width:
            cause = f"the first row has {width} entries, but this one has {len(row.cells)}"
            raise row.error(0, cause + "; a zero block is -1")
        if not row.bracket and set(row.cells) <= _DASHES:
            raise row.error(0, "this could be a rule or zero blocks; remove it, or write -1")
        values += [_block(row, index, r) for index in range(width)]
    return elements.to_words(values, r).reshape(len(rows), width, -1)


def _rows(source: Source, above: Headings, r: int) -> list[Row]:
    node = expressions.Reader(source, above, "matrix", r, is_single=False).read()
    if isinstance(node, Row) and node.is_column:
        return list(node.each())
    if isinstance(node, Row):
        span = source.text[node.offset : node.offset + len(node.line)]
        if "\n" in span and "..." not in span:
            raise node.error(0, "these lines could be one row or several; put each in brackets")
        return [node]
    rows = [item for item in node.items if isinstance(item, Row) and not item.format]
    if len(rows) < len(node.items) or not rows:
        raise source.error(node.offset, "a matrix of shifts has two axes, but this has not")
    return _without_header(rows, r) if node.is_lines else rows


def _block(row: Row, index: int, r: int) -> int:
    cell = row.cells[index]
    if not cell:
        raise row.error(index, "this cell is empty; a zero block is -1")
    several = _SEVERAL.fullmatch(cell[1:-1] if cell[0] + cell[-1] in ("()", "[]", "{}") else cell)
    if several:
        shifts = [int(digits) for digits in re.findall("[0-9]+", cell)]
        is_number = numbers.GROUPED.fullmatch(cell) and shifts[0] * 1000 * bool(shifts[1]) < r
        if is_number or ("+" not in cell and (row.separator == ";" or len(row.cells) == 1)):
            raise row.error(index, "this could be several shifts or not; write + between shifts")
        if len(set(shifts)) < len(shifts):
            raise row.error(index, "a shift is repeated in this cell")
    else:
        shifts = [-1 if cell in _DASHES else row.number(index, r)]
    if shifts != [-1] and not all(0 <= shift < r for shift in shifts):
        cause = f"a shift must be from 0 to {r - 1}, or -1 for a zero block"
        raise row.error(index, cause + "; R.from_shifts reduces larger ones modulo r")
    return 0 if shifts == [-1] else elements.sum_of_powers(shifts)


def _header(rows: list[list[str]]) -> tuple[list[int], bool]:
    """Return what could be AFF3CT's columns, rows and r, and whether the rows below fit that.

    A last line may mark the punctured columns with 0 and 1.
    """
    if len(rows) < 2 or len(rows[0]) != 3 or not all(map(_COUNT.fullmatch, rows[0])):
        return [], False
    columns, count, _ = header = list(map(int, rows[0]))
    is_punctured = count > 0 and len(rows) == count + 2 and set(rows[-1]) <= {"0", "1"}
    return header, len(rows[1]) == len(rows[-1]) == columns and (
        len(rows) == count + 1 or is_punctured
    )


def _without_header(rows: list[Row], r: int) -> list[Row]:
    header, fits = _header([row.cells for row in rows])
    if header and header[2] == r:
        if not fits:
            cause = f"this header announces {header[0]} columns and {header[1]} rows, but there "
            raise rows[0].error(0, cause + f"are {len(rows[1].cells)} and {len(rows) - 1}")
        return rows[1 : header[1] + 1]
    shifts = (cell for row in rows[1:] for cell in row.cells if _COUNT.fullmatch(cell))
    if fits and header[2] > max([1, *map(int, shifts)]):
        cause = f"this header is for r={header[2]}, but the ring has r={r}"
        raise rows[0].error(2, cause + "; if it is a row of shifts, put brackets around the matrix")
    return rows


def write(words: Words, r: int) -> str:
    blocks = map(elements.positions_to_write, elements.to_ints(words))
    cells = ["+".join(map(str, shifts)) or "-1" for shifts in blocks]
    height, width = words.shape[:2]
    rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    is_numbered = headings.counts_up(rows[0]) or headings.counts_up(row[0] for row in rows)
    if _header(rows)[1] or (is_numbered and height > 1):  # a header removes the ambiguity
        rows.insert(0, [str(width), str(height), str(r)])
    return "\n".join(map(" ".join, rows))
