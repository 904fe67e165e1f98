"""Sparse binary matrices that are made of circulants: MacKay's alist, and MatrixMarket.

Each block stands for the element in its first row, as in `Poly.block_circulant`.
"""

from __future__ import annotations

import io
import itertools
import re
from collections.abc import Callable

import numpy as np

from gf2ring._formats import comments, elements, typography
from gf2ring._formats.elements import Positions, Words
from gf2ring._formats.request import Request
from gf2ring._formats.source import Source, TextError, quote
from gf2ring._util.extras import require
from gf2ring._util.files import MAX_INPUT

_BANNER = re.compile(r"%%MatrixMarket\b", re.IGNORECASE)
_BANNER_WITHIN = 1000
_HEADER = re.compile(
    r"""%%MatrixMarket[ \t]+matrix[ \t]+(?P<layout>coordinate|array)[ \t]+
        (?P<field>integer|real|pattern)[ \t]+(?P<symmetry>general|symmetric)\b""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_FIELD = re.compile(r"^%+[ \t]*Field:[ \t]*(?!GF\(2\))(\S+)", re.IGNORECASE | re.MULTILINE)
_INDEX, _BIT = r"[0-9]{1,10}", r"[01](?:\.0*)?(?:[eE][-+]?0+)?"
_LINE = re.compile(r"\S.*")


def _check_shape(source: Source, offset: int, rows: int, columns: int, r: int) -> None:
    if not rows or not columns or rows % r or columns % r:
        cause = f"a matrix of {rows} rows and {columns} columns is not made of {r} by {r} blocks"
        raise source.outside_ring(offset, cause)
    if (rows // r) * (columns // r) > elements.most_elements(r):
        raise source.error(offset, elements.too_many(r))


def _first_rows(
    shape: tuple[int, int],
    row: Positions,
    column: Positions,
    r: int,
    fault: Callable[[int, str], TextError],
) -> Words:
    """Return the blocks of the matrix with these ones. `fault` gives the error for the i-th."""
    rows, columns = shape[0] // r, shape[1] // r
    block, position = row // r * columns + column // r, (column - row) % r
    diagonal = block * r + position
    entry = diagonal * r + row % r
    order = np.argsort(entry, kind="stable")
    if (twice := np.flatnonzero(np.diff(entry[order]) == 0)).size:
        i = int(order[twice[0] + 1])
        raise fault(i, f"row {row[i] + 1}, column {column[i] + 1} is listed twice")
    _, firsts, counts = np.unique(diagonal, return_index=True, return_counts=True)
    if (broken := np.flatnonzero(counts != r)).size:
        worst = broken[np.argmin(counts[broken])]
        i = int(firsts[worst])
        raise fault(
            i,
            f"the block {divmod(int(block[i]), columns)} is no circulant at r={r}: the diagonal "
            f"through row {row[i] + 1}, column {column[i] + 1} has {counts[worst]} of {r} ones",
        )
    words = np.zeros((rows * columns, elements.word_count(r)), np.uint64)
    bits = np.uint64(1) << (position[firsts] & 63).astype(np.uint64)
    np.bitwise_or.at(words, (block[firsts], position[firsts] >> 6), bits)
    return words.reshape(rows, columns, -1)


def _ones(words: Words, r: int, numbers_each: int) -> tuple[Positions, Positions]:
    """Return the row and the column of each one, if a text of them could be read again."""
    values = list(elements.to_ints(words))
    _check_length(numbers_each * r * sum(value.bit_count() for value in values), words, r)
    supports = [elements.positions(value) for value in values]
    block = np.repeat(np.arange(len(values)), [len(support) for support in supports])
    block_row, block_column = np.divmod(block, words.shape[1])
    shift = np.arange(r)[:, None]
    row = block_row * r + shift
    column = block_column * r + (np.concatenate(supports) + shift) % r
    return row.ravel(), column.ravel()


def _check_length(numbers: int, words: Words, r: int) -> None:
    if numbers * (len(str(r * max(words.shape[:2]))) + 1) > MAX_INPUT:
        raise ValueError(
            f"this matrix takes {numbers} numbers, which may pass the limit of "
            f"{MAX_INPUT >> 20} MiB on a text; save it as 'npz'"
        )


class _Numbers:
    """The integers of a text, in order."""

    def __init__(self, source: Source) -> None:
        if stray := re.search(r"[^0-9 \t\n,;]|[0-9]{11}", source.text):
            raise source.unexpected(stray.start(), "a count or an index")
        self._source = source
        spaced = source.text.replace(",", " ").replace(";", " ").strip()
        self.values: Positions = np.fromstring(spaced, np.int64, sep=" ")

    def error(self, index: int, cause: str) -> TextError:
        text = self._source.text
        number = next(itertools.islice(re.finditer("[0-9]+", text), int(index), None), None)
        return self._source.error(number.start() if number else len(text), cause)

    def check(self, is_wrong: np.typing.NDArray[np.bool_], at: Positions, cause: str) -> None:
        """Refuse the first wrong one of the values with the indices `at`."""
        if is_wrong.any():
            index = int(at[np.argmax(is_wrong)])
            raise self.error(index, f"{self.values[index]} {cause}")


def read_alist(source: Source, request: Request) -> Words:
    """The sizes, the largest weights, all weights, and the lists, which zeros may pad.

    Each of these comes for the columns first, and then for the rows.
    """
    numbers = _Numbers(source)
    values = numbers.values
    if len(values) < 4:
        raise source.unexpected(len(source.text), "the sizes and the largest weights")
    columns, rows = map(int, values[:2])
    _check_shape(source, 0, rows, columns, request.r)
    start = 4 + columns + rows
    if len(values) < start:
        raise source.unexpected(len(source.text), f"{columns} + {rows} weights")
    weights = values[4:start]
    is_heavy = weights > np.repeat(values[2:4], [columns, rows])
    numbers.check(is_heavy, np.arange(4, start), "is more than the largest weight in the header")
    listed = start + np.flatnonzero(values[start:])
    count, by_rows = int(weights[:columns].sum()), int(weights[columns:].sum())
    if count != by_rows:
        cause = f"the weights of the columns add up to {count}, and those of the rows to {by_rows}"
        raise numbers.error(4, cause)
    if len(listed) != 2 * count:
        cause = f"the weights announce {2 * count} indices, but there are {len(listed)}"
        raise numbers.error(listed[2 * count] if len(listed) > 2 * count else len(values), cause)
    in_columns, in_rows = listed[:count], listed[count:]
    numbers.check(values[in_columns] > rows, in_columns, f"is no row from 1 to {rows}")
    numbers.check(values[in_rows] > columns, in_rows, f"is no column from 1 to {columns}")
    row, column = values[in_columns] - 1, np.repeat(np.arange(columns), weights[:columns])
    again = np.repeat(np.arange(rows), weights[columns:]) * columns + values[in_rows] - 1
    words = _first_rows(
        (rows, columns), row, column, request.r, lambda i, why: numbers.error(in_columns[i], why)
    )
    is_stray = ~np.isin(again, row * columns + column)
    numbers.check(is_stray, in_rows, "is listed for this row, but the row is not for that column")
    is_repeat = np.ones(count, bool)
    is_repeat[np.unique(again, return_index=True)[1]] = False
    numbers.check(is_repeat, in_rows, "is listed twice for this row")
    return words


def write_alist(words: Words, r: int) -> str:
    row, column = _ones(words, r, 2)
    rows, columns = words.shape[0] * r, words.shape[1] * r
    weights = np.bincount(column, minlength=columns), np.bincount(row, minlength=rows)
    _check_length(sum(len(w) * (int(w.max()) + 1) for w in weights), words, r)
    lines = [f"{columns} {rows}", f"{weights[0].max()} {weights[1].max()}"]
    lines += [" ".join(map(str, weight.tolist())) for weight in weights]
    for line, index, weight in ((column, row, weights[0]), (row, column, weights[1])):
        table = np.zeros((len(weight), weight.max()), np.int64)
        table[np.arange(weight.max()) < weight[:, None]] = index[np.lexsort((index, line))] + 1
        lines += [" ".join(map(str, entries.tolist())) for entries in table]
    return "\n".join(lines)


def has_banner(text: str) -> bool:
    return _BANNER.search(text, 0, _BANNER_WITHIN) is not None


def clean_mtx(text: str) -> Source:
    """Keep the banner and the notes, which start with %, and take all other comments away."""
    source = typography.plain_source(text)
    comments.remove_comments(source, keeping="%")
    source.replace(re.compile("[,;]"))
    source.keep()
    return source


def read_mtx(source: Source, request: Request) -> Words:
    """scipy reads the matrix, once each line is known to be sound: it gives no columns."""
    require("the format 'mtx'", "scipy")
    import scipy.io
    import scipy.sparse

    text = source.text
    header = _HEADER.search(text, 0, 2 * _BANNER_WITHIN)
    if not header or (header["layout"].lower(), header["field"].lower()) == ("array", "pattern"):
        raise source.error(
            0,
            "expected '%%MatrixMarket matrix', then coordinate or array, "
            "then integer, real or pattern, and then general or symmetric",
        )
    if field := _FIELD.search(text):
        cause = f"the matrix must be over GF(2), not {quote(field[1])}"
        raise source.error(field.start(1), cause)
    layout, kind, symmetry = (word.lower() for word in header.groups())
    lines = (line for line in _LINE.finditer(text, header.end()) if line[0][0] != "%")
    size = next(lines, None)
    sizes = _fields(source, size, [_INDEX] * (2 if layout == "array" else 3))
    (rows, columns, *counted), offset = map(int, sizes), size.start() if size else 0
    _check_shape(source, offset, rows, columns, request.r)
    if symmetry == "symmetric" and rows != columns:
        raise source.error(offset, "a symmetric matrix must be square")
    dense = rows * columns if symmetry == "general" else rows * (rows + 1) // 2
    count = counted[0] if counted else dense
    patterns = [_INDEX] * (2 * len(counted)) + [_BIT] * (kind != "pattern")
    checked, found = io.StringIO(), 0
    checked.write(f"%%MatrixMarket matrix {layout} {kind.replace('integer', 'real')} {symmetry}\n")
    checked.write(" ".join(map(str, (rows, columns, *counted))) + "\n")
    for found, line in enumerate(lines, 1):
        fields = _fields(source, line, patterns)
        if counted and not (0 < int(fields[0]) <= rows and 0 < int(fields[1]) <= columns):
            cause = f"this entry is outside the {rows} rows and {columns} columns, counted from 1"
            raise source.error(line.start(), cause)
        if found > count:
            raise source.error(line.start(), f"there are more than the {count} entries announced")
        checked.write(" ".join(fields) + "\n")
    if found < count:
        raise source.error(len(text), f"{count} entries are announced, but they end after {found}")
    matrix = scipy.sparse.coo_array(scipy.io.mmread(io.BytesIO(checked.getvalue().encode())))
    row, column = (index[matrix.data != 0].astype(np.int64) for index in (matrix.row, matrix.col))

    def fault(i: int, cause: str) -> TextError:
        pattern = rf"^[ \t]*0*{row[i] + 1}[ \t]+0*{column[i] + 1}\b"
        entry = re.compile(pattern, re.MULTILINE).search(text, size.end() if size else 0)
        return source.error(entry.start() if entry else offset, cause)

    return _first_rows((rows, columns), row, column, request.r, fault)


def _fields(source: Source, line: re.Match[str] | None, patterns: list[str]) -> list[str]:
    """Return the words of a line, which must match the patterns."""
    if line is None:
        raise source.unexpected(len(source.text), "the size of the matrix")
    if match := re.fullmatch(r"[ \t]+".join(f"({p})" for p in patterns) + r"[ \t]*", line[0]):
        return list(match.groups())
    words = re.finditer(r"[^ \t]+", line[0])
    for pattern in patterns:
        word = next(words, None)
        if word is None or not re.fullmatch(pattern, word[0]):
            needed = "an index or a count" if pattern == _INDEX else "0 or 1"
            found = quote(word[0]) if word else "the end of the line"
            offset = line.start() + word.start() if word else line.end()
            raise source.error(offset, f"expected {needed}, but found {found}")
    raise source.unexpected(line.start() + next(words).start(), "the end of the line")


def write_mtx(words: Words, r: int) -> str:
    require("the format 'mtx'", "scipy")
    import scipy.io
    import scipy.sparse

    row, column = _ones(words, r, 3)
    order = np.lexsort((column, row))
    entries = np.ones(len(row), np.int64), (row[order], column[order])
    matrix = scipy.sparse.coo_matrix(entries, (words.shape[0] * r, words.shape[1] * r))
    file = io.BytesIO()
    scipy.io.mmwrite(file, matrix, " Field: GF(2)", field="integer", symmetry="general")
    return file.getvalue().decode().rstrip()
