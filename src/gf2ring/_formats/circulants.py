"""Between the ones of a binary matrix and its circulant blocks, each given by its first row."""

from collections.abc import Callable

import numpy as np

from gf2ring._formats import elements
from gf2ring._formats.elements import Positions, Words
from gf2ring._formats.readers.source import Source, TextError
from gf2ring._util.files import MAX_INPUT


def check_shape(source: Source, offset: int, rows: int, columns: int, r: int) -> None:
    if min(rows, columns) < 1 or rows % r or columns % r:
        cause = f"a matrix of {rows} rows and {columns} columns is not made of {r} by {r} blocks"
        raise source.error(offset, cause)
    elements.check_count(source, offset, (rows // r) * (columns // r), r)


def blocks(
    shape: tuple[int, int],
    row: Positions,
    column: Positions,
    r: int,
    fault: Callable[[int, str], TextError],
) -> Words:
    """Return the blocks of the matrix with these ones. `fault` gives the error for the i-th."""
    rows, columns = shape[0] // r, shape[1] // r
    # Number the diagonals of all blocks, and the r places on each. Each must be empty or full.
    diagonal = (row // r * columns + column // r) * r + (column - row) % r
    place = diagonal * r + row % r
    ordered = np.sort(place)
    if (twice := np.flatnonzero(ordered[1:] == ordered[:-1])).size:
        i = int(np.flatnonzero(place == ordered[twice[0]])[1])
        raise fault(i, f"row {row[i] + 1}, column {column[i] + 1} is listed twice")
    full = ordered[::r] // r
    if len(ordered) % r or not np.array_equal(full, ordered[r - 1 :: r] // r):
        _, firsts, counts = np.unique(diagonal, return_index=True, return_counts=True)
        i = int(firsts[np.argmin(counts)])
        cause = f"the diagonal through row {row[i] + 1}, column {column[i] + 1} has {counts.min()}"
        raise fault(i, f"{cause} of {r} ones, so its block is no circulant")
    block, position = np.divmod(full, r)
    words = np.zeros((rows * columns, elements.word_count(r)), np.uint64)
    np.bitwise_or.at(words, (block, position >> 6), np.uint64(1) << (position & 63).view(np.uint64))
    return words.reshape(rows, columns, -1)


def ones(words: Words, r: int, numbers_each: int) -> tuple[Positions, Positions]:
    """Return the row and the column of each one. Refuse a matrix too large to be read back."""
    values = list(elements.to_ints(words))
    check_length(numbers_each * r * sum(value.bit_count() for value in values), words, r)
    supports = [np.array(elements.positions(value), np.int64) for value in values]
    block = np.repeat(np.arange(len(values)), [len(support) for support in supports])
    block_row, block_column = np.divmod(block, words.shape[1])
    shift = np.arange(r)[:, None]
    row = block_row * r + shift
    column = block_column * r + (np.concatenate(supports) + shift) % r
    return row.ravel(), column.ravel()


def check_length(numbers: int, words: Words, r: int) -> None:
    if numbers * (len(str(r * max(words.shape[:2]))) + 1) > MAX_INPUT:
        raise ValueError(
            f"this matrix takes {numbers} numbers, which may pass the limit of "
            f"{MAX_INPUT >> 20} MiB on a text; save it as 'npz'"
        )
