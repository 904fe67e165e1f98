"""Takes away comments, and the prompts and commands of an interactive session."""

from __future__ import annotations

import re

from gf2ring._formats.source import Source

_COMMENT = re.compile(
    r"""(?: (?<!\d)\# | \#(?![0-9A-Fa-f])  # but not VHDL's 16#213#
          | // | ^[ \t]*(?:%(?!\d)|--[ ]) | %(?=[ \t]*(?:$|[A-Za-z]{2,}(?:[ ]|$))) ) .*
      | /\*(?s:.*?)(?:\*/|(?P<unclosed>\Z))""",
    re.MULTILINE | re.VERBOSE,
)
_ERROR_CELL = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE)!)")
_EMPTY_ROW = re.compile(r'^(?!""")[,; \t"]+$', re.MULTILINE)
PROMPT = (
    r"(?:>>>?|sage:|gap>|julia>|magma>|(?:gp ?)?>|\?|In ?\[\d+\]:=?|\(%i\d+\))(?:[ \t]|$)"
    r"|\$ (?=[a-z]{2,}\d* )"
)
_CONTINUED = r"(?<=\n) {0,8}\.{3,4}:? "
_COMMAND = re.compile(rf"(?:{PROMPT}).*(?:\n{_CONTINUED}.*)*\s*", re.MULTILINE)
_ANY_PROMPT = re.compile(rf"^(?:{PROMPT})|{_CONTINUED}", re.MULTILINE)
_ONLY_NUMBERS = re.compile(r"[\s,;]*\d[\d\s,;]*")


def remove_comments(source: Source, keeping: str | None = None) -> None:
    """Remove comments, but for those that start with `keeping`, and a spreadsheet's empty rows."""

    def nothing(comment: re.Match[str]) -> str:
        if comment["unclosed"] is not None:
            raise source.error(comment.start(), "this comment is never closed")
        if _ERROR_CELL.match(comment[0]):
            raise source.error(comment.start(), "here is a spreadsheet's error value")
        return comment[0] if keeping and comment[0].lstrip().startswith(keeping) else ""

    source.replace(_COMMENT, nothing, if_any="#/%-")
    source.replace(_EMPTY_ROW)


def remove_prompts(source: Source) -> None:
    """Of commands and then their output keep the output; of a command alone, its text."""
    source.keep()
    end = 0
    while command := _COMMAND.match(source.text, end):
        end = command.end()
    if not end:
        return
    commands = source.text[:end].rstrip()
    is_unfinished = commands.endswith(("+", "-", ",")) or _is_open(commands)
    # Numbers after a prompt may be the first entries, unless the output only repeats them.
    typed = _ANY_PROMPT.sub("", commands)
    is_data = _ONLY_NUMBERS.fullmatch(typed) and _numbers(typed) != _numbers(source.text[end:])
    if goes_on(source.text[end:]) or is_unfinished or is_data:
        source.replace(_ANY_PROMPT)
    else:
        source.keep(end)


def goes_on(rest: str) -> bool:
    """Whether what came before `rest` must be the element or its start."""
    return not rest or re.match(r"[+^,]|\*(?!\*\*)|-(?!--)", rest) is not None


def _numbers(text: str) -> list[str]:
    return re.findall(r"\d+", text)


def _is_open(text: str) -> bool:
    return sum(map(text.count, "([{")) > sum(map(text.count, ")]}"))
