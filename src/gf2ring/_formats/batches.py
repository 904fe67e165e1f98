"""From the tree of a text to its elements, and their shape."""

import string

from gf2ring._formats import elements, hexadecimal, registry, support
from gf2ring._formats.elements import Request, Words
from gf2ring._formats.readers import numbers, tables
from gf2ring._formats.readers.expressions import Group, Node, leaves
from gf2ring._formats.readers.source import Source, only
from gf2ring._formats.readers.tables import Row
from gf2ring._formats.registry import ELEMENTS, Element

_NO_SEPARATORS = str.maketrans("", "", " \t,;:_-")


def _is_whole(text: str, format: Element, r: int) -> bool:
    """Whether a cell or a line is a whole element, and no part of a longer one."""
    if format.kind in ("bits", "bytes"):
        count = r if format.kind == "bits" else hexadecimal.digit_count(r)
        digits = text.removeprefix("0x").translate(_NO_SEPARATORS)
        return len(digits) == count and only(digits, string.hexdigits)
    return format.kind == "formula" or (format.kind == "number" and text[1:2].isalpha())


def lines(node: Node, format: Element, request: Request) -> Node:
    """Decide whether lines without brackets are one element each, or together one element."""
    r = request.r
    if isinstance(node, Row) and node.is_column and not node.bracket:
        if format.kind == "positions" and not request.many:
            return node
        rows = list(node.each())
    elif isinstance(node, Group) and node.is_lines and node.items:
        rows = list(leaves(node))
    else:
        return node
    if request.many or all(_is_whole(row.line, format, r) for row in rows):
        are_entries = format.kind == "bits" and all(len(row.line) == 1 for row in rows)
        if isinstance(node, Row) and (format.kind == "positions" or are_entries):
            cause = "one entry on each line could be one element or several; call parse or load "
            raise rows[1].error(0, cause + "if it is one, or put brackets around each")
        return Group(node.offset, list(rows))
    if format.kind == "number":
        raise rows[1].error(0, f"{elements.SAY_MANY}, or join the lines if they are one number")
    joined = tables.join(rows)
    if format.kind != "positions" or _end_in_commas(rows):
        return joined
    if not support.is_sorted(joined, r):
        cause = "these lines could be one list or several; put brackets around them if they are "
        raise rows[1].error(0, cause + "one, or else call parse_many or load_many")
    if lone := [row for row in rows[:-1] if len(row.cells) == 1]:  # no wrapped list has such lines
        cause = "a number alone on its line may belong to a size or a count; remove that, "
        raise lone[0].error(0, cause + "or put brackets around the list")
    return joined


def _end_in_commas(rows: list[Row]) -> bool:
    """Whether each line but the last ends in one comma."""
    text, ends = rows[0].source.text, [row.offset + len(row.line) for row in rows]
    endings = [text[end : end + 2].rstrip() for end in ends]
    return set(endings[:-1]) == {","} and not endings[-1].startswith(",")


def read(source: Source, node: Node, name: str, is_named: bool, request: Request) -> Words:
    """Read each leaf in the format that a call around it implies, or else in `name`."""
    r, values = request.r, list[int]()

    def shape_of(node: Node) -> tuple[int, ...]:
        if isinstance(node, Row):
            if is_named and node.format not in (None, name):
                raise node.error(0, f"the text says that its format is {node.format!r}")
            format = ELEMENTS[node.format or name]
            if not _holds_elements(node, format, r):
                if values and request.many is False:
                    raise node.error(0, elements.SAY_MANY)
                if node.format:
                    registry.check(node.format, r)
                elements.check_count(source, node.offset, len(values) + 1, r)
                is_cell = format.kind in ("formula", "number")
                values.append(format.read(next(node.each()) if is_cell else node, request))
                return ()
            if (
                format.kind == "number"
                and not node.bracket
                and numbers.GROUPED.fullmatch(node.line)
            ):
                raise node.error(0, "this could be one number or several; put several in brackets")
            elements.check_count(source, node.offset, len(node.cells), r)
            node = Group(node.offset, list(node.each()))
        shapes = [shape_of(item) for item in node.items]
        for item, shape in zip(node.items, shapes, strict=True):
            if shape != shapes[0]:
                cause = f"this has the shape {shape}, but the first beside it has {shapes[0]}"
                raise source.error(item.offset, cause)
        return (len(shapes), *(shapes[0] if shapes else ()))

    shape = shape_of(node)
    if not values and not request.many:
        raise source.error(node.offset, "there is no element")
    if not request.many and len(values) == 1:
        shape = ()
    elif not shape:
        shape = (1,)
    return elements.to_words(values, r).reshape(*shape, elements.word_count(r))


def _holds_elements(row: Row, format: Element, r: int) -> bool:
    """Whether each cell is an element. If not, the whole row is one element."""
    if format.kind in ("formula", "number"):
        return bool(row.bracket) or len(row.cells) != 1
    if format.kind == "positions" or len(row.cells) < 2:
        return False
    return all(_is_whole(cell, format, r) for cell in row.cells)
