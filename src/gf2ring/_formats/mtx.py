"""MatrixMarket, through scipy."""

import inspect
import io
import re
from typing import Any

import numpy as np

from gf2ring._formats import circulants
from gf2ring._formats.elements import Request, Words
from gf2ring._formats.readers.headings import Headings
from gf2ring._formats.readers.source import Source, TextError
from gf2ring._util.extras import require

BANNER = re.compile(
    r"""%%MatrixMarket\b(?:[ \t]+matrix[ \t]+(?P<layout>coordinate|array(?![ \t]+pattern))[ \t]+
        (?P<field>integer|real|pattern)[ \t]+(?P<symmetry>general|symmetric)\b)?""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_FIELD = re.compile(r"%[ \t]*Field:[ \t]*(?!GF\(2\))(\S)", re.IGNORECASE)
_INDEX, _BIT = "[0-9]{1,10}", r"[01](?:\.0*)?(?:[eE][-+]?0+)?"


def read(source: Source, above: Headings, request: Request) -> Words:
    require("the format 'mtx'", "scipy")
    import scipy.io
    import scipy.sparse

    text, start = source.text + "\n", above.end
    banner = BANNER.search(source.raw, 0, start)
    if not banner or not banner["layout"]:
        cause = "expected '%%MatrixMarket matrix', then coordinate or array, "
        raise source.error(0, cause + "then integer, real or pattern, then general or symmetric")
    if field := _FIELD.search(source.raw, 0, start):
        raise source.error(field.start(1), "the matrix must be over GF(2)")
    layout, kind, symmetry = (word.lower() for word in banner.groups())
    indices, end = [_INDEX] * 2 * (layout == "coordinate"), text.find("\n", start)
    size = text[start:end].split()
    if len(size) != 2 + bool(indices) or not all(re.fullmatch(_INDEX, word) for word in size):
        raise source.error(start, "expected the size of the matrix")
    rows, columns, *counted = map(int, size)
    circulants.check_shape(source, start, rows, columns, request.r)
    if symmetry == "symmetric" and rows != columns:
        raise source.error(start, "a symmetric matrix must be square")
    # Check the entries first: scipy ignores the rest of a line, and allocates what a header claims.
    entry = r"[ \t]+".join(indices + [_BIT] * (kind != "pattern"))
    if stray := re.compile(rf"\n(?![ \t]*(?:{entry}[ \t]*)?\n|\Z)").search(text, end):
        raise source.error(stray.end(), f"expected an entry of a binary '{layout} {kind}' matrix")
    count = counted[0] if counted else rows * (rows + 1) // 2 if rows == columns else rows * columns
    if count > text.count("\n", end):
        raise source.error(start, "there are fewer entries than this line announces")
    head = f"%%MatrixMarket matrix {layout} {kind.replace('integer', 'real')} {symmetry}\n"
    head += "%\n" * (text.count("\n", 0, start) - 1) + " ".join(size)  # keeps the line numbers
    options: dict[str, Any] = {}
    if "spmatrix" in inspect.signature(scipy.io.mmread).parameters:  # from scipy 1.15 on
        options["spmatrix"] = False
    try:
        stored = scipy.io.mmread(io.BytesIO((head + text[end:]).encode()), **options)
    except (ValueError, OverflowError) as error:
        raise source.error(start, f"the entries do not fit this size: {error}") from None
    matrix = scipy.sparse.coo_array(stored)
    row, column = (index[matrix.data != 0].astype(np.int64) for index in (matrix.row, matrix.col))

    def fault(i: int, cause: str) -> TextError:
        line = re.compile(rf"\n[ \t]*0*{row[i] + 1}[ \t]+0*{column[i] + 1}\b").search(text, end)
        return source.error(line.start() + 1 if line else start, cause)

    return circulants.blocks((rows, columns), row, column, request.r, fault)


def write(words: Words, r: int) -> str:
    require("the format 'mtx'", "scipy")
    import scipy.io
    import scipy.sparse

    row, column = circulants.ones(words, r, 3)
    order = np.lexsort((column, row))
    entries = np.ones(len(row), np.int64), (row[order], column[order])
    matrix = scipy.sparse.coo_array(entries, (words.shape[0] * r, words.shape[1] * r))
    file = io.BytesIO()
    scipy.io.mmwrite(file, matrix, " Field: GF(2)", field="integer", symmetry="general")
    return file.getvalue().decode().rstrip()
