"""Cuts the text of a batch into the texts of its elements, and finds its shape.

A `scalar`, such as a formula or an integer, has no commas of its own. A `list` of positions, bits
or bytes has, so only a line break, a bracket or a name ends it.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Generator, Iterator
from typing import NamedTuple

from gf2ring._formats import elements, headings, lists, punctuation, wrappers
from gf2ring._formats.digits import THOUSANDS
from gf2ring._formats.source import WINDOW, Source, TextError

_MOST_AXES = 8
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_SIGNS = ("+", "-", "*", "^")
_TOKEN = re.compile(
    r"""(?P<string>"[^"\n]*"|(?<![\w)])'[^'\n]*')|(?P<open>[(\[{])|(?P<close>[)\]}])
      | (?P<cut>(?:[,;\n]|\band\b)(?:[\s,;]|\band\b)*)""",
    re.VERBOSE,
)
_BRACKET = re.compile(r"[()\[\]{}]")
_NAME = re.compile(r"[^\W\d][\w()\[\]]{0,40}\s{0,9}:?=")
_OPENS_LIST = re.compile(r"""[(\[{]|[^\W\d][\w.]{0,40}\(|["'](?:[(\[{]|\w+[ ,;]+\w|\w{3})""")
_SPACED = re.compile(r"\d[ \t]*,[ \t]*[-\d]|\d[ \t]+[-\d]")

Shape = tuple[int, ...]
Parts = Generator[Source, None, Shape]  # yields the elements, and returns their shape


class Item(NamedTuple):
    before: str  # the separator
    source: Source


class Splitter:
    """Yields the parts in order, so that a fault is found early. Then `shape` is known."""

    def __init__(self, r: int, is_scalar: bool, digits: int | None = None) -> None:
        """`digits` is the length of a whole element written as one word, if that is fixed."""
        self._r, self._is_scalar, self._digits = r, is_scalar, digits
        self.shape: Shape = ()
        self.is_table = False  # whether rows have no brackets or names, or one pair holds all
        self.is_delimited = True  # whether each element has a bracket or a name of its own

    def split(self, source: Source) -> Iterator[Source]:
        for count, part in enumerate(self._top_level(source)):
            if count == elements.most_elements(self._r):
                raise part.error(0, elements.too_many(self._r))
            yield part

    def _top_level(self, source: Source) -> Iterator[Source]:
        items = self._named(self._items(source))
        first, second = next(items, None), next(items, None)
        if first is None:
            self.shape = (0,)
        elif second is None:
            self.is_table = True
            self.shape = (yield from self._expand(first, 0, is_alone=True)) or (1,)
        else:
            self.is_table = not self.is_delimited
            self.shape = yield from self._expand_all(
                itertools.chain([first, second], items), 0, False
            )

    def _items(self, source: Source) -> Iterator[Item]:
        """Cut at the separators outside all brackets and strings."""
        text, start, before, position = source.text, 0, "", 0
        entries, entry_start = 1, 0  # of the item so far, and where the last of them starts
        semicolon_cuts = self._is_scalar or _SPACED.search(text) is not None
        while token := _TOKEN.search(text, position):
            position = token.end()
            if token["open"]:
                position = _closing(source, token.start())
            elif token["close"]:
                raise source.error(token.start(), f"this {token[0]!r} closes no bracket")
            elif not token["cut"]:
                continue
            elif self._cuts(source, entry_start, token, semicolon_cuts):
                if token.start() > start:
                    yield Item(before, source.part(start, token.start()))
                if position < len(text) and (not token.start() or _has_empty_cell(token[0])):
                    raise source.error(position, "an element is missing before this one")
                start, before, entries, entry_start = position, token[0], 1, position
            elif not self._is_scalar:
                entries, entry_start = entries + 1, position
                if entries > self._r + WINDOW:
                    cause = f"there are more than the {self._r} entries that fit"
                    raise source.outside_ring(start, cause)
        if start < len(text):
            yield Item(before, source.part(start, len(text)))

    def _cuts(self, source: Source, start: int, token: re.Match[str], semicolon: bool) -> bool:
        """Whether this separator ends an element, whose last entry starts at `start`."""
        text, gap, end = source.text, token[0], token.start()
        while end > start and text[end - 1].isspace():
            end -= 1
        last, following = text[max(start, end - 1) : end], text[token.end() : token.end() + 1]
        if gap.isspace():  # a formula goes on after or before a sign, and a name before its value
            if last in ("=", ":") or not self._is_scalar:
                return last not in ("=", ":")
            if last not in _SIGNS and following in ("-", "*") and end > start:
                cause = "this line could start an element or go on with one; "
                raise source.error(token.end(), cause + "put a comma before it, or join the lines")
            return last not in _SIGNS and following not in _SIGNS
        if self._is_scalar:
            around = text[start : token.end() + 3] if end - start <= 3 else ""
            if gap == "," and THOUSANDS.fullmatch(around):
                cause = "this comma could group digits or part elements; add a space, or remove it"
                raise source.error(token.start(), cause)
            return True
        if "\n" in gap or (";" in gap and semicolon) or last in (")", "]", "}"):
            return True
        if _NAME.match(text, token.end()) or _OPENS_LIST.match(text, token.end()):
            return last in ("'", '"') or following not in ("'", '"')
        word = text[start:end].rpartition("=")[2].strip().removeprefix("0x")
        return len(word) == self._digits and len(word) > 2 and word.isalnum()

    def _named(self, items: Iterator[Item]) -> Iterator[Item]:
        """Take the names away. Where only some lines have one, an element may span several."""
        names, unnamed, is_heading = 0, 0, False
        for item in items:
            name = headings.remove_name(item.source)
            starts_line = "\n" in item.before
            if (name and unnamed) or (
                not name and names and (names > 1 or (starts_line and not is_heading))
            ):
                cause = "only some lines have a name, so an element may span several; "
                raise item.source.error(0, cause + "name all or none, or put brackets around each")
            names, unnamed = names + bool(name), unnamed + (not name)
            is_heading |= "\n" in name
            self.is_delimited &= bool(name) or _OPENS_LIST.match(item.source.text) is not None
            yield item

    def _expand(self, item: Item, depth: int, is_alone: bool = False) -> Parts:
        """Yield the item, or the elements within it if it is a list of elements."""
        source = item.source
        punctuation.remove_punctuation(source)
        wrappers.unwrap_calls(source, self._r)
        if not self._is_container(source, is_alone):
            yield source
            return ()
        if depth == _MOST_AXES:
            raise source.error(0, f"lists of elements may be nested {_MOST_AXES} deep at most")
        inner = source.part(1, len(source.text) - 1)
        return (yield from self._expand_all(self._items(inner), depth + 1, self._is_scalar))

    def _is_container(self, source: Source, is_alone: bool) -> bool:
        text = source.text
        if text[:1] not in _CLOSERS or _closing(source, 0) != len(text):
            return False
        inner = text[1:-1].strip()
        if self._is_scalar:
            return text[0] != "(" or "," in inner
        if _OPENS_LIST.match(inner) or (";" in inner and _SPACED.search(inner)):
            return True
        if self._digits and re.match(rf"""["']?(?:0x)?\w{{{self._digits}}}""", inner):
            return self._digits > 2
        if not is_alone or "\n" not in inner:
            return False
        try:
            entries = lists.Entries(source, len(text))
        except TextError:
            return False
        if entries.is_table() and not entries.is_matrix():
            cause = "these lines could be one list or several; put brackets around each element"
            raise source.error(entries.bare_break or 0, cause)
        return entries.is_matrix()

    def _expand_all(self, items: Iterator[Item], depth: int, may_have_rows: bool) -> Parts:
        """Expand a list. MATLAB's [a, b; c, d] has two axes."""
        shape: Shape | None = None
        rows = [0]
        for item in items:
            if may_have_rows and rows[-1] and (";" in item.before or "," not in item.before):
                rows.append(0)
            rows[-1] += 1
            found = yield from self._expand(item, depth)
            if shape not in (None, found):
                cause = f"this has the shape {found}, but those before it have {shape}"
                raise item.source.error(0, cause)
            shape = found
        if len(set(rows)) > 1:
            raise item.source.error(0, "the rows of this matrix differ in length")
        has_rows = len(rows) > 1 and rows[0] > 1
        return ((len(rows), rows[0]) if has_rows else (sum(rows),)) + (shape or ())


def _has_empty_cell(gap: str) -> bool:
    """Empty cells at the end of a line are a spreadsheet's padding, and are no fault."""
    _, newline, last_line = gap.rpartition("\n")
    return sum(map(last_line.count, ",;")) > (0 if newline else 1)


def _closing(source: Source, start: int) -> int:
    """Return the offset after the bracket that closes the one at `start`."""
    depth = 0
    for bracket in _BRACKET.finditer(source.text, start):
        depth += 1 if bracket[0] in _CLOSERS else -1
        if depth == 0:
            if bracket[0] != _CLOSERS[source.text[start]]:
                cause = f"this {bracket[0]!r} closes no bracket of its kind"
                raise source.error(bracket.start(), cause)
            return bracket.end()
    raise source.error(start, "this bracket is never closed")
