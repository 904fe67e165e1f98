"""The steps that leave only the element, or the elements, of a text."""

from __future__ import annotations

from gf2ring._formats import comments, memory, punctuation, typography, wrappers
from gf2ring._formats.source import Source


def plain(text: str) -> Source:
    """Return the text without its typography, comments, prompts and markup."""
    source = typography.plain_source(text)
    punctuation.unescape_line_breaks(source)
    source.element_marks = [mark.start() for mark in memory.MARKS.finditer(source.text)]
    comments.remove_comments(source)
    comments.remove_prompts(source)
    typography.remove_markup(source)
    wrappers.unwrap_entries(source)
    return source


def unwrap(source: Source, r: int) -> None:
    """Take away the punctuation, the calls and the modulus around an element that has no name."""
    punctuation.remove_punctuation(source)
    wrappers.unwrap_calls(source, r)
    punctuation.remove_punctuation(source)
    wrappers.remove_context(source, r)
