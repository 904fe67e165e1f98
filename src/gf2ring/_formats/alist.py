"""MacKay's sparse matrix: the sizes, the largest weights, all weights, and the lists of the ones.

Each of these comes for the columns first, and then for the rows. Zeros may pad the lists.
"""

import numpy as np

from gf2ring._formats import circulants
from gf2ring._formats.elements import Positions, Request, Words
from gf2ring._formats.readers import expressions
from gf2ring._formats.readers.headings import Headings
from gf2ring._formats.readers.source import Source


def read(source: Source, above: Headings, request: Request) -> Words:
    r, cells = request.r, expressions.all_cells(source, above, request.r)
    values = cells.integers(2**40)
    if (negative := np.flatnonzero(values < 0)).size:
        raise cells.error(int(negative[0]), "a count or an index cannot be negative")
    if len(values) < 4:
        raise cells.error(len(values), "the sizes and the largest weights are missing")
    columns, rows = map(int, values[:2])
    circulants.check_shape(source, cells.offset, rows, columns, r)
    if len(values) < (start := 4 + columns + rows):
        raise cells.error(len(values), f"there are fewer than the {columns} + {rows} weights")
    weights = values[4:start]
    by_column, by_row = weights[:columns], weights[columns:]
    if (heavy := np.flatnonzero(weights > np.repeat(values[2:4], [columns, rows]))).size:
        raise cells.error(4 + int(heavy[0]), "this is more than the largest weight in the header")
    listed = start + np.flatnonzero(values[start:])
    if (count := sum(weights.tolist())) != len(listed):
        cause = f"the weights announce {count} indices, but there are {len(listed)}"
        raise cells.error(int(listed[count]) if count < len(listed) else len(values), cause)
    in_columns, in_rows = np.split(listed, [by_column.sum()])

    def blocks(at: Positions, row: Positions, column: Positions) -> Words:
        if (outside := np.flatnonzero((row >= rows) | (column >= columns))).size:
            cause = f"this index is outside the {rows} rows and {columns} columns"
            raise cells.error(int(at[outside[0]]), cause)
        shape = rows, columns
        return circulants.blocks(shape, row, column, r, lambda i, why: cells.error(at[i], why))

    words = blocks(in_columns, values[in_columns] - 1, np.repeat(np.arange(columns), by_column))
    again = blocks(in_rows, np.repeat(np.arange(rows), by_row), values[in_rows] - 1)
    if not np.array_equal(words, again):
        index = start + len(in_columns)
        raise cells.error(index, "the lists by row give another matrix than the lists by column")
    return words


def write(words: Words, r: int) -> str:
    row, column = circulants.ones(words, r, 2)
    rows, columns = words.shape[0] * r, words.shape[1] * r
    weights = np.bincount(column, minlength=columns), np.bincount(row, minlength=rows)
    circulants.check_length(sum(len(w) * (int(w.max()) + 1) for w in weights), words, r)
    lines = [f"{columns} {rows}", f"{weights[0].max()} {weights[1].max()}"]
    lines += [" ".join(map(str, weight.tolist())) for weight in weights]
    for line, index, weight in ((column, row, weights[0]), (row, column, weights[1])):
        table = np.zeros((len(weight), weight.max()), np.int64)
        table[np.arange(weight.max()) < weight[:, None]] = index[np.lexsort((index, line))] + 1
        lines += [" ".join(map(str, entries.tolist())) for entries in table]
    return "\n".join(lines)
