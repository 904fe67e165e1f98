"""An element as a formula."""

import re

from gf2ring._formats import elements
from gf2ring._formats.elements import Request
from gf2ring._formats.readers.expressions import NAME
from gf2ring._formats.readers.formulas import VARIABLE, Formula
from gf2ring._formats.readers.source import only
from gf2ring._formats.readers.spelling import SUPERSCRIPTS
from gf2ring._formats.readers.tables import DIGITS, Row

WORD = rf"{VARIABLE}|[xyzt]\d+"  # a word that could be a formula by itself
# What shows a formula: an operator outside any number or name, or a variable that ends a term.
_SIGN = re.compile(
    rf"""\+(?<![\d.][eE]\+) | \*(?!Z\(2\)) | \^(?<!Z\(2\)\^) | [{SUPERSCRIPTS}]
      | (?<![\w.'"\\:@-])
        (?: [a-f]\ -\  | (?![a-fA-F]\b) ['"-]? {VARIABLE} ['"]?\ ?(?:[-\]}}),;]|\.?$))""",
    re.MULTILINE | re.VERBOSE,
)


def is_detected(text: str) -> bool:
    """Whether a text holds a formula, and so is in none of the formats made of numbers."""
    if only(text, f"{DIGITS} \t\n,;()[]{{}}"):
        return False
    return _SIGN.search(NAME.sub(",", text) if "=" in text or ":" in text else text) is not None


def read(cell: Row, request: Request) -> int:
    request.products_left += 4
    if re.match(r"\d\n(?![01]\b)\d", cell.source.text[max(0, cell.offset - 2) : cell.offset + 2]):
        raise cell.error(0, "a number seems to be broken over these lines; join them")
    return Formula(cell, request).read()


def write(value: int, r: int) -> str:
    exponents = elements.positions_to_write(value)[::-1]
    return " + ".join("1" if i == 0 else "x" if i == 1 else f"x^{i}" for i in exponents) or "0"
