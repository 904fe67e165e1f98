"""A text that is cleaned step by step, and still knows the line and column of each character."""

from __future__ import annotations

import bisect
import functools
import re
from collections.abc import Callable, Sequence

# Titles, names and endings are short. Looking no further keeps the time linear.
WINDOW = 300

# A terminal breaks lines anywhere, even within a number. Equal widths give that away.
_LEAST_TERMINAL_WIDTH = 40
_USUAL_TERMINAL_WIDTH = 80


class TextError(ValueError):
    """A fault at some offset of a Source. Its line and column are counted only if it is shown."""

    def __init__(self, cause: str, offset: int, place: Callable[[], str]) -> None:
        super().__init__(cause)
        self.cause, self.offset, self._place = cause, offset, place

    def __str__(self) -> str:
        return f"{self._place()}: {self.cause}"


class OutsideRingError(TextError):
    """The text is well formed, but what it says is no element of this ring."""


def quote(text: str) -> str:
    """Return the start of a piece of input, for a message."""
    return repr(text if len(text) <= 24 else text[:21] + "...")


def blank(text: str) -> str:
    """Return spaces in the place of everything but the line breaks."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


class Source:
    """What is left to read, in `text`. `joins` are the offsets where a line break was taken out."""

    def __init__(self, text: str, joins: Sequence[int] = ()) -> None:
        self.text = text
        self.implied_format: str | None = None  # what a wrapper such as nmod_poly(...) stands for
        self.element_marks: list[int] = []  # where `// gf2ring: element 0` stood, as `start` counts
        self._head = ""
        self._joins = joins
        self._place_in_whole: Callable[[int], str] | None = None

    @property
    def start(self) -> int:
        """How many characters were taken from the front."""
        return len(self._head)

    @property
    def is_part(self) -> bool:
        return self._place_in_whole is not None

    def part(self, start: int, end: int) -> Source:
        """Return a slice, which is cleaned by itself and reports its faults as this text does."""
        part, place = Source(self.text[start:end]), self._placer()
        part.implied_format = self.implied_format
        part._place_in_whole = lambda offset: place(start + offset)
        part.keep()
        return part

    def keep(self, start: int = 0, end: int | None = None) -> None:
        """Narrow the text to a slice, less the white space around it."""
        piece = self.text[start:end]
        stripped = piece.lstrip()
        self._head += self.text[: start + len(piece) - len(stripped)]
        self.text = stripped.rstrip()

    def replace(
        self,
        pattern: re.Pattern[str],
        replacement: str | Callable[[re.Match[str]], str] = "",
        if_any: str = "",
    ) -> None:
        """Put something no longer in the place of each match, padded so that nothing else moves.

        Every match holds one of the characters of `if_any`, which are far quicker to look for.
        """

        def padded(match: re.Match[str]) -> str:
            new = replacement if isinstance(replacement, str) else replacement(match)
            return new + blank(match[0][len(new) :])

        if not if_any or any(char in self.text for char in if_any):
            self.text = pattern.sub(padded, self.text)

    def _placer(self) -> Callable[[int], str]:
        """Return the function from an offset of the text, as it is now, to its line and column."""
        head, text, joins, in_whole = self._head, self.text, self._joins, self._place_in_whole

        def place(offset: int) -> str:
            if in_whole:
                return in_whole(len(head) + offset)
            before = head + text[:offset]
            joined = bisect.bisect_right(joins, len(before))
            line_start = max(before.rfind("\n") + 1, joins[joined - 1] if joined else 0)
            line = 1 + before.count("\n") + joined
            return f"line {line}, column {len(before) - line_start + 1}"

        return place

    def error(self, offset: int, cause: str, kind: type[TextError] = TextError) -> TextError:
        """Return the exception for a fault at this offset of the text."""
        return kind(cause, offset, functools.partial(self._placer(), offset))

    def outside_ring(self, offset: int, cause: str) -> TextError:
        return self.error(offset, cause, OutsideRingError)

    def unexpected(self, offset: int, needed: str) -> TextError:
        """Return the exception for whatever stands at this offset in the place of `needed`."""
        rest = self.text[offset : offset + 40]
        if rest.startswith(("..", "…")):
            cause = "the text is abbreviated with an ellipsis; print it in full"
        elif rest.startswith("="):
            cause = "one element is needed, but here is an equation or a second assignment"
        else:
            found = re.match(r"\w+|.", rest, re.DOTALL)
            cause = f"expected {needed}, but found {quote(found[0]) if found else 'the end'}"
        return self.error(offset, cause)

    def unwrapped(self) -> Source | None:
        """Return the text on one line, if its lines look as a terminal would have broken them."""
        width = self.text.find("\n") + len(self._head) - self._head.rfind("\n") - 1
        breaks = self.text.count("\n")
        if not breaks or width < _LEAST_TERMINAL_WIDTH:
            return None
        if breaks == 1 and width != _USUAL_TERMINAL_WIDTH:
            return None
        if self.text[self.text.find("\n") :: width + 1] != "\n" * breaks:
            return None
        return Source(self.text.replace("\n", ""))
