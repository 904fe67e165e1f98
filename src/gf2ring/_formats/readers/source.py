"""A text with its comments and brackets found, and errors that give a line and a column."""

import bisect
import itertools
import re

from gf2ring._formats.readers.spelling import BYTES, plain_characters, plain_latex

FILLER = "·"  # stands for the inside of brackets. A plain text has none, as it is spelt *
SAY_TITLE = "if the line is a title, put # before it"

_COMMENT = re.compile(
    rf"""{BYTES}
      | \#(?<!\w\#)(?!N/A|[A-Z/0]+[!?]).*  # but not VHDL's 16#213#, or a spreadsheet's #REF!
      | //.* | /\*(?s:.*?)(?:\*/|(?P<unclosed>\Z))
      | %(?<=[ \t;]%)(?=[ ]*[A-Za-z]{{2}}).*
      | \n[ \t]*(?:%(?!\d).*|--[ ]+[^\W\d].*|"\#[ ].*|```[a-z]*[ \t]*$)""",
    re.MULTILINE | re.VERBOSE,
)
_DIVISION = re.compile(
    r"[^\s,;][ \t]*(?P<operator>//|%)(?! *[^\W\d]\w* +\w[^^*+(\n]{0,200}$)", re.M
)
_CONTINUATION = re.compile(r"\\(?<!\\\\)[ \t]*\n")
_BRACKET = re.compile(rf"{BYTES}|\(|\)|\[|\]|\{{|\}}")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_EXPLAINED = {
    ("..", "…", "⋯", "⋮"): "the text is abbreviated with an ellipsis; print it in full",
    ("=",): "an element is needed, but here is an equation or a second assignment",
    (">", "?"): "a prompt or a stray mark stands here; keep only the element",
    ("\ufffd",): "this byte is not UTF-8 or UTF-16; save the file as UTF-8",
}


class TextError(ValueError):
    """A fault in a text, with its line and column."""


def quote(token: str) -> str:
    """Show a token in a message. A long one may be a key, so only its first character is shown."""
    return repr(token if len(token) <= 12 else token[0] + "...")


def only(text: str, characters: str) -> bool:
    """Whether the text has none but these ASCII characters. Far quicker than a pattern."""
    return text.isascii() and not text.encode().translate(None, characters.encode())


class Source:
    """`raw` is the plain text. `text` is the same with spaces for comments and LaTeX's layout."""

    def __init__(self, text: str, has_comments: bool = True) -> None:
        self.raw = self.text = plain_characters(text)
        self._joins: list[int] = []  # where a backslash and its line break were taken out
        self.closers: dict[int, int] = {}  # the offset of each bracket, and that of its partner
        self._openers: list[int] = []
        self.first_line = -1  # where the data starts, if a title may stand there
        if has_comments and any(mark in self.raw for mark in ("#", "/", "%", "-- ", "`")):
            self.text = _COMMENT.sub(self._blank, "\n" + self.raw)[1:]
        if "\\" in self.text:
            self._join_continued_lines()
        self.has_latex = "\\" in self.text
        self.text = plain_latex(self.text)

    def _blank(self, comment: re.Match[str]) -> str:
        if comment["unclosed"] is not None:
            raise self.error(comment.start() - 1, "this comment is never closed")
        if comment[0][0] == "b":
            return comment[0]
        return "\n".join(" " * len(line) for line in comment[0].split("\n"))

    def _join_continued_lines(self) -> None:
        cuts = [at for match in _CONTINUATION.finditer(self.text) for at in match.span()]
        kept = list(map(slice, [0, *cuts[1::2]], [*cuts[::2], len(self.text)]))
        self._joins = list(itertools.accumulate(part.stop - part.start for part in kept[:-1]))
        self.raw = "".join(self.raw[part] for part in kept)
        self.text = "".join(self.text[part] for part in kept)

    def check_no_division(self) -> None:
        """Refuse // or % after a formula, unless the words that follow show it to be a comment."""
        for match in _DIVISION.finditer(self.raw) if self.raw != self.text else ():
            if self.text[match.start()] != " " and self.text[match.start("operator")] == " ":
                cause = "this could divide or start a comment; write # before a comment"
                raise self.error(match.start("operator"), cause)

    def match_brackets(self, start: int) -> None:
        """Pair the brackets from `start` on. The quotes of Python's b'...' count as brackets."""
        stack: list[int] = []
        for match in _BRACKET.finditer(self.text, start):
            mark, offset = match[0], match.start()
            if mark[0] == "b":
                self.closers[offset + 1] = match.end() - 1
            elif mark in _CLOSERS:
                stack.append(offset)
            elif stack and _CLOSERS[self.text[stack[-1]]] == mark:
                self.closers[stack.pop()] = offset
            else:
                raise self.error(offset, f"this {mark!r} closes no bracket of its kind")
        if stack:
            raise self.error(stack[-1], "this bracket is never closed")
        self._openers = sorted(self.closers)

    def outline(self, start: int, end: int) -> str:
        """Return a slice with the inside of its brackets hidden, leaving top-level separators."""
        pieces = []
        while (i := bisect.bisect_left(self._openers, start)) < len(self._openers):
            if (opener := self._openers[i]) >= end or (closer := self.closers[opener]) >= end:
                break
            pieces += [self.text[start : opener + 1], FILLER * (closer - opener - 1)]
            start = closer
        return "".join([*pieces, self.text[start:end]])

    def error(self, offset: int, cause: str) -> TextError:
        joined = bisect.bisect_right(self._joins, offset)
        line = 1 + self.raw.count("\n", 0, offset) + joined
        start = max(self.raw.rfind("\n", 0, offset) + 1, self._joins[joined - 1] if joined else 0)
        is_first = start <= self.first_line <= offset and "\n" in self.text[offset:].rstrip()
        if is_first and re.match(r"\W{0,9}[^\W\d]{2}", self.text[start:]):
            cause += f"; {SAY_TITLE}"
        return TextError(f"line {line}, column {offset - start + 1}: {cause}")

    def unexpected(self, offset: int, needed: str) -> TextError:
        """Return the error for whatever stands at this offset in the place of `needed`."""
        rest = self.text[offset : offset + 20]
        for marks, cause in _EXPLAINED.items():
            if rest.startswith(marks):
                return self.error(offset, cause)
        token = re.match(r"[\w#/!]+|.", rest)
        found = quote(token[0]) if token else "the end of the line"
        return self.error(offset, f"expected {needed}, but found {found}")
