"""An element as its coefficients, in either order."""

import re

import numpy as np

from gf2ring._formats.elements import Request
from gf2ring._formats.readers.tables import Row


def _coefficients(row: Row, r: int) -> str:
    """Return 0s and 1s in the order of the text. Outside a list they need no separator."""
    may_run_together = len(row.cells) == 1 or (row.separator == " " and not row.bracket)
    if (may_run_together or row.is_column) and re.search(r"(?<![\w.+-])[01][01_]", row.line):
        for index, cell in enumerate(row.cells):
            if rest := cell.lstrip("01_"):
                offset = row.offsets[index] + len(cell) - len(rest)
                raise row.source.unexpected(offset, "only 0 and 1")
        digits = "".join(row.cells).replace("_", "")
    else:
        values = row.integers(2)
        if (others := np.flatnonzero(values >> 1)).size:
            raise row.error(int(others[0]), "a coefficient must be 0 or 1")
        digits = (values + ord("0")).astype(np.uint8).tobytes().decode()
    if len(digits) > r:
        raise row.error(0, f"there are {len(digits)} coefficients, more than the {r} of an element")
    if row.is_column and not row.bracket and len(digits) == len(row.cells) < r:
        cause = f"a column needs all {r} coefficients, as a header or an empty cell would move them"
        raise row.error(0, f"{cause}; put brackets around it if only high zeros are left out")
    return digits or "0"


def read(row: Row, request: Request) -> int:
    return int(_coefficients(row, request.r)[::-1], 2)


def read_descending(row: Row, request: Request) -> int:
    return int(_coefficients(row, request.r), 2)


def write(value: int, r: int) -> str:
    return f"{value:0{r}b}"[::-1]


def write_descending(value: int, r: int) -> str:
    return f"[{', '.join(f'{value:b}')}]"
