"""Takes away closing punctuation, and the quotes and escapes of Python's strings and bytes."""

from __future__ import annotations

import re

from gf2ring._formats.comments import PROMPT
from gf2ring._formats.source import WINDOW, Source

_MOST_ENDINGS = 40

RULE = r"(?:[-=_*~]{3,}|'''\w*)"  # the backticks of a Markdown fence are plain quotes by now
_ENDING = re.compile(rf"(?:\n[ \t]*(?:{RULE}|{PROMPT})|(?<![.\s])\s*\.|[;,~][;,\s]*)\Z")
_QUOTE = re.compile(r"r?('{3}|\"{3}|['\"]|\*\*)")
_ESCAPED_BREAK = re.compile(r"(?<!\\)\\[nr](?!ight|brace|onumber|otag)")
_BYTES_LITERAL = re.compile(r"""[^'"]{0,200}?\b((?:bytearray\()?b(['"]))""")
_BYTE = re.compile(r"\\x([0-9a-fA-F]{2})|\\([tnr\\'\"])|([ -\[\]-~])|(?s:.)")


def spell_out_bytes(text: str, r: int) -> str:
    r"""Rewrite Python's b'\x13#' as \x13\x23, before any of it is taken for something else."""
    opening = _BYTES_LITERAL.match(text)
    literal = text.rstrip().removesuffix(")") if opening else ""
    if not opening or len(literal) == opening.end() or not literal.endswith(opening[2]):
        return text

    def escape(match: re.Match[str]) -> str:
        if not match.lastindex:
            raise Source(text).unexpected(opening.end() + match.start(), "a byte")
        char = match[3] or {"t": "\t", "n": "\n", "r": "\r"}.get(match[2], match[2])
        return "\\x" + (match[1] or f"{ord(char):02x}")

    before, content = text[: opening.start(1)], literal[opening.end() : -1]
    size = (r + 7) // 8
    if len(content) <= 4 * size:
        escaped = _BYTE.sub(escape, content)
        if len(escaped) == 4 * size:
            return before + escaped
    return f"{before} {opening[2]}{content}{opening[2]}"  # encoded text, as from a subprocess


def remove_ending(source: Source) -> None:
    """Remove a full stop, trailing separators and the next prompt."""
    source.keep()
    for _ in range(_MOST_ENDINGS):
        ending = _ENDING.search(source.text, max(0, len(source.text) - WINDOW))
        if not ending:
            break
        source.keep(0, ending.start())


def remove_punctuation(source: Source) -> None:
    """Remove the ending, and the quotes of a string."""
    remove_ending(source)
    opening = _QUOTE.match(source.text)
    if opening and source.text.find(opening[1], opening.end()) == len(source.text) - len(
        opening[1]
    ):
        source.keep(opening.end(), -len(opening[1]))


def unescape_line_breaks(source: Source) -> None:
    r"""In the repr of a string, turn each \n into a line break."""
    if source.text.rstrip().endswith(("'", '"')):
        source.replace(_ESCAPED_BREAK, " \n")
