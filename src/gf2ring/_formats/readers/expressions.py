"""Names, lists and calls: the tree of a text, whose leaves are rows of cells.

text      = table | statement, statement, ...
statement = name = table
table     = rows of cells, as `tables` splits them
cell      = [table] | call(cell, options) | a number or a formula, which the format reads
"""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from gf2ring._formats.readers import headings, numbers, tables
from gf2ring._formats.readers.formulas import BINARY_FIELD
from gf2ring._formats.readers.headings import Headings, Kind
from gf2ring._formats.readers.source import FILLER, Source, only, quote
from gf2ring._formats.readers.tables import Row

_MAX_DEPTH = 8
_NUMPY_LINE = 74  # the most characters in a line that numpy wraps
NAME = re.compile(
    r"""(?:^|[,;]|\band\b)[ \t]*
        (?P<type> (?:(?!and\b)[^\W\d]\w*[ ]){0,4} )
        (?P<name> %\d+ | [^\W\d]\w* (?:\{\w+\}|[ ]\d+)? ) (?:\^-1|\^\{-1\})? (?:[ ]?\([^\W\d]+\))?
        (?P<sizes> (?:\[[\w *]*\]){0,8} ) [ \t]* (?: :?= | :(?=[\s\[{("']) )""",
    re.MULTILINE | re.VERBOSE,
)
_PARAMETERS = {"r", "n", "k", "d", "w", "t", "p", "weight", "level", "seed", "count"}
_LINE_BREAK = re.compile(r"(?<!\s)[ \t]*\n\s*")
_MATLAB_CONTINUATION = re.compile(r"\.\.\.[ \t]*\n")
_COLUMN_GAP = re.compile(r"(?<=[\w)}])[ \t](?=[ \t]*(?:[\w($]|-\w))")  # as Sage and MATLAB have it
_PLAIN_LIST = re.compile(r"[0-9]+,[0-9, ]*[0-9]")
_QUOTED_LINE = re.compile(r"""[ \t]*(?:(["'])(?P<inside>[^"']+)\1[ \t]*)?""")

# The format that each call implies for a list, if it does.
_CALLS: dict[str, str | None] = {
    **dict.fromkeys(("array", "asarray", "tensor", "matrix", "vector", "vecsmall", "gf", "gf2")),
    **dict.fromkeys(("list", "tuple", "set", "frozenset", "bytearray")),
    **dict.fromkeys(("nmod_poly", "fmpz_poly", "fmpz_mod_poly", "polrev"), "bits"),
    **dict.fromkeys(("poly", "purepoly", "pol", "dmp", "dup_flint"), "bits_descending"),
    "degrees": "support",
}
_CALL = re.compile(r"(?:[A-Za-z]\w*\.){0,2}(?P<name>[A-Za-z]\w*) ?\(")
_OWN_REPR = re.compile(r"(?P<r>[0-9]{1,10}), *support=(?=\[)")
_OPTION = re.compile(
    rf"(?:field=|domain=)?(?:{BINARY_FIELD}|ZZ?)|(?:modulus|order)=2|fmpz_mod_poly_ctx\(2\)"
    r"|dtype=[\w.<>]+|[a-z](?:bar|_?\d+)?|alpha",
    re.IGNORECASE,
)


class Group(NamedTuple):
    offset: int
    items: "list[Node]"
    is_lines: bool = False  # rows with no brackets, which could also be one wrapped list


Node = Row | Group


def leaves(node: Node) -> Iterator[Row]:
    if isinstance(node, Row):
        yield node
    else:
        for item in node.items:
            yield from leaves(item)


def _join_lines(text: str, after: str, before: str) -> str:
    """Replace by spaces each line break after, or before, one of these marks."""

    def joined(gap: re.Match[str]) -> str:
        is_inner = gap.start() > 0 and gap.end() < len(text)
        goes_on = is_inner and (text[gap.start() - 1] in after or text[gap.end()] in before)
        return " " * len(gap[0]) if goes_on else gap[0]

    return _LINE_BREAK.sub(joined, text) if "\n" in text.strip() else text


class Reader:
    """Reads the text below its headings. With `is_single`, it is known to hold one element."""

    def __init__(self, source: Source, above: Headings, kind: Kind, r: int, is_single: bool):
        self._source, self._above, self._kind, self._r = source, above, kind, r
        self._is_single = is_single
        self._may_be_matlab = ";" in source.text and "..." in source.text

    def read(self) -> Node:
        source, start = self._source, self._above.end
        source.match_brackets(start)
        text = source.outline(start, len(source.text)).rstrip(" \n")
        if (filled := text.rstrip()).endswith(".") and not filled.endswith(".."):
            text = filled[:-1]  # the end of a sentence
        last = max(text.rfind("="), text.rfind(":"))
        found = NAME.finditer(source.text, start, start + last + 2) if last > 0 else ()
        names = [name for name in found if text[name.start() - start] != FILLER]
        if not names:
            return self._table(start, text, self._above)
        if text[: names[0].start() - start].strip():
            raise source.error(start, "only some elements have a name")
        ends = [*(name.start() for name in names[1:]), start + len(text)]
        values = [
            self._statement(name, text[name.end() - start : end - start], len(names) == 1)
            for name, end in zip(names, ends, strict=True)
        ]
        return values[0] if len(values) == 1 else Group(start, values)

    def _statement(self, name: re.Match[str], text: str, is_alone: bool) -> Node:
        source, start, kind = self._source, name.end(), self._kind
        if not (value := text.strip(" \t\n,;")):
            raise source.unexpected(start, "a value")
        is_parameter = name["name"].lower() in _PARAMETERS or kind == "positions"
        if value.isdigit() and is_parameter and not is_alone:
            cause = "this could be a parameter or an element; put # before a parameter"
            raise source.error(name.start("name"), cause + ", and brackets around an element")
        starts_below = text.lstrip(" \t").startswith("\n")
        if not starts_below:
            text = text.replace("\n", " ") if kind == "bytes" else _join_lines(text, ",", "")
        node = self._table(start, text, Headings([], start))
        is_lines = node.is_column and not node.bracket if isinstance(node, Row) else node.is_lines
        if is_lines and not (starts_below and (is_alone or isinstance(node, Row))):
            raise source.error(name.start("name"), "only some lines have a name")
        if isinstance(node, Row) and kind in ("positions", "bits"):
            node.is_column = False  # the name shows that it is one element
        is_declared = name["type"] and name["sizes"] and value[0] == "{"
        return self._as_declared(node, name) if is_declared else node

    def _as_declared(self, node: Node, name: re.Match[str]) -> Node:
        """Check the sizes in C's `int B[2][4]`, and cut a flat list into its rows."""
        words = name["sizes"][1:-1].split("][")
        sizes = [int(word) if re.fullmatch("[0-9]{1,9}", word) else 0 for word in words]
        if isinstance(node, Row) and len(sizes) == 2 and 0 < math.prod(sizes) == len(node.cells):
            starts = range(0, len(node.cells), sizes[1])
            node = Group(node.offset, [node.pick(range(i, i + sizes[1])) for i in starts])
        level = [node]
        for axis, size in enumerate(sizes, 1):
            lengths = {len(part.cells if isinstance(part, Row) else part.items) for part in level}
            are_rows = {isinstance(part, Row) for part in level}
            if (size and lengths != {size}) or are_rows != {axis == len(sizes)}:
                cause = "the entries do not have the shape that is declared here"
                raise self._source.error(name.start("sizes"), cause)
            level = [item for part in level if isinstance(part, Group) for item in part.items]
        return node

    def _table(self, start: int, text: str, above: Headings) -> Node:
        """Read rows that stand in no brackets."""
        if self._kind != "matrix" and ('"' in text or "'" in text):
            # Quotes around every whole line are those of a string, and hide no separators.
            lines = [_QUOTED_LINE.fullmatch(line) for line in text.split("\n")]
            if all(line and not numbers.GROUPED.fullmatch(line["inside"] or "") for line in lines):
                text = text.replace('"', " ").replace("'", " ")
        rows = self._rows(start, text, self._kind, "")
        rows = headings.data_rows(rows, above, self._kind, self._r)
        depth = int(self._kind == "matrix" and len(rows) > 1)  # then each list is a row of it
        nodes = [self._row(row, self._kind, depth) for row in rows]
        if len(nodes) == 1:
            return nodes[0]
        bare = [row for row, node in zip(rows, nodes, strict=True) if node is row]
        if self._kind != "formula" and bare:
            if len(bare) < len(rows):
                cause = "only some rows have brackets; put # before a heading or a parameter, "
                raise bare[0].error(0, cause + "and brackets around an element")
            if all(len(row.cells) == 1 for row in rows):
                return tables.join(rows)
        return Group(start, nodes, is_lines=nodes == rows)

    def _rows(self, start: int, text: str, kind: Kind, bracket: str) -> list[Row]:
        source, is_formula = self._source, kind == "formula"
        if is_formula:
            text = _join_lines(text, "+-*", "+-*" if self._is_single else "+")
            if sign := re.search(r"\n[ \t]*-", text.strip()) if ";" not in text else None:
                offset = start + len(text) - len(text.lstrip()) + sign.end() - 1
                cause = "this line could start an element or go on with one; write + or a comma"
                raise source.error(offset, cause)
        if bracket:
            text = _join_lines(text, ",", ",").replace(";", "\n")
        if is_formula and bracket == "[" and "," not in text and "&" not in text:
            text = _COLUMN_GAP.sub(",", text)
        separator = tables.separator_of(source, text, "," if is_formula else " ", bool(bracket))
        body = text.strip()
        if not is_formula and "\n" in body and only(body, f"{tables.DIGITS}\n"):
            column = Row(source, start + len(text) - len(text.lstrip()), body, " ")
            column.is_column = True  # one object, and not one for each line
            return [column]
        return tables.split(source, start, text, separator)

    def _row(self, row: Row, kind: Kind, depth: int, in_list: bool = False) -> Node:
        """Return the row itself, or the lists and calls that its cells are."""
        if not any(bracket in row.line for bracket in "([{"):
            return row
        cells = list(row.each())
        nested = [self._cell(cell, kind, depth) for cell in cells]
        are_plain = [node is cell for node, cell in zip(nested, cells, strict=True)]
        if all(are_plain) or (any(are_plain) and kind != "formula"):
            return row
        return nested[0] if len(nested) == 1 and not in_list else Group(row.offset, nested)

    def _cell(self, cell: Row, kind: Kind, depth: int) -> Node:
        source, start, end = self._source, cell.offset, cell.offset + len(cell.line) - 1
        call = _CALL.match(cell.line)
        opener = start + call.end() - 1 if call and call["name"].lower() in _CALLS else start
        if source.closers.get(opener) != end:
            return cell
        text, bracket = source.outline(opener + 1, end), source.text[opener]
        if opener == start and kind == "formula" and bracket != "[" and not set(text) & set(",;&"):
            return cell  # these brackets group a sum
        if depth == _MAX_DEPTH:
            raise source.error(start, f"lists may be nested {_MAX_DEPTH} deep at most")
        if call:
            return self._call(call["name"].lower(), Row(source, opener + 1, text, ","), kind, depth)
        return self._list(opener, text, kind, depth)

    def _list(self, opener: int, text: str, kind: Kind, depth: int) -> Node:
        source, bracket = self._source, self._source.text[opener]
        if bracket == "[" and kind != "formula" and self._may_be_matlab:
            text = _MATLAB_CONTINUATION.sub(lambda dots: " " * len(dots[0]), text)
        if kind != "formula" and _PLAIN_LIST.fullmatch(text):  # a fast path
            row = Row(source, opener + 1, text, ",")
            row.bracket = bracket
            return row
        rows = self._rows(opener + 1, text, kind, bracket) or [Row(source, opener, "", ",")]
        nodes = [self._row(row, kind, depth + 1, len(rows) == 1) for row in rows]
        if len(rows) > 1 and nodes == rows and kind != "formula":
            widths = {len(row.cells) for row in rows}
            is_spaced = rows[0].separator == " " and ";" not in text
            length = rows[0].offset + len(rows[0].line) - opener
            pitch, uneven = divmod(length, len(rows[0].cells))
            is_wrapped = not uneven and length <= _NUMPY_LINE < length + pitch
            are_rows = kind == "matrix" or (len(widths) == 1 and not is_wrapped)
            if widths == {1} or (is_spaced and (depth or not are_rows)):
                nodes = [tables.join(rows)]
            elif len(widths) > 1 and ";" not in text and rows[0].separator == ",":
                raise rows[1].error(0, "the rows differ in length, or a comma is missing above")
        for node in nodes:
            if isinstance(node, Row) and (len(nodes) == 1 or kind != "formula"):
                node.bracket = node.bracket or bracket
        return nodes[0] if len(nodes) == 1 else Group(opener, nodes)

    def _call(self, name: str, row: Row, kind: Kind, depth: int) -> Node:
        """The element is the list among the arguments, or else the first. The rest are checked."""
        source, implied = self._source, _CALLS[name]
        arguments = list(row.each())
        if own := name == "poly" and _OWN_REPR.match(source.text, row.offset):
            if int(own["r"]) != self._r:
                raise row.error(0, f"the text is for r={own['r']}, but the ring has r={self._r}")
            support = arguments[1].line.removeprefix("support=")
            implied, arguments[:2] = "support", [row.with_cells([support], [own.end()])]
        if not arguments:
            return self._list(row.offset - 1, "", "positions", depth)
        value = next((each for each in arguments if each.line[0] in "[{"), arguments[0])
        for option in arguments:
            text = re.sub(r"""[\s'"]""", "", option.line)
            if option is not value and not (_OPTION.fullmatch(text) or (implied and text == "2")):
                raise option.error(0, f"the element must be over GF(2), but has {quote(text)}")
        if implied == "bits_descending" and value.line[0] != "[":
            value.format = "algebraic"
            return value
        node = self._cell(value, "bits" if implied else kind, depth + bool(_CALL.match(value.line)))
        for leaf in leaves(node):
            leaf.format = leaf.format or implied
        return node


def all_cells(source: Source, above: Headings, r: int) -> Row:
    """Return the cells of a text in order, for the formats to which its lines mean nothing."""
    text = source.text[above.end :].rstrip()
    if not above.lines and only(text, f"{tables.DIGITS}abcdefxzABCDEFXZ@_ \t\n"):
        return Row(source, above.end, text, " ")
    node = Reader(source, above, "bits", r, is_single=False).read()
    if isinstance(node, Group) and not node.is_lines:
        cause = "this format holds one run of numbers, but here is another list or name"
        raise source.error(node.items[-1].offset, cause)
    return tables.join(list(leaves(node)) or [Row(source, above.end, "", " ")])
