"""Takes away what stands around an element: comments, prompts, titles, a name, punctuation.

Whatever could be a part of the element stays, so that the reader refuses it. Dropping a damaged
first line as a title would give a plausible wrong answer.
"""

from __future__ import annotations

import re

from gf2ring._formats.algebraic import is_lone_variable
from gf2ring._formats.source import Source

# Titles, labels and endings are short. Looking no further keeps the time linear.
WINDOW = 300
_MOST_HEADINGS = 40

_COMMENT = re.compile(
    r"""(?: (?<!\d)\# | \#(?![0-9A-Fa-f])  # but not VHDL's 16#213#
          | // | ^[ \t]*(?:%(?!\d)|--[ ]) | %(?=[ \t]*(?:$|[A-Za-z]{2,}(?:[ ]|$))) ) .*
      | /\*(?s:.*?)(?:\*/|(?P<unclosed>\Z))""",
    re.MULTILINE | re.VERBOSE,
)
_ERROR_CELL = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE)!)")
_EMPTY_ROW = re.compile(r'^(?!""")[,; \t"]+$', re.MULTILINE)
_PROMPT = (
    r"(?:>>>?|sage:|gap>|julia>|magma>|(?:gp ?)?>|\?|In ?\[\d+\]:=?|\(%i\d+\))(?:[ \t]|$)"
    r"|\$ (?=[a-z]{2,}\d* )"
)
_CONTINUED = r"(?<=\n) {0,8}\.{3,4}:? "
_COMMAND = re.compile(rf"(?:{_PROMPT}).*(?:\n{_CONTINUED}.*)*\s*", re.MULTILINE)
_ANY_PROMPT = re.compile(rf"^(?:{_PROMPT})|{_CONTINUED}", re.MULTILINE)
_RULE = r"(?:[-=_*~]{3,}|'''\w*)"  # the backticks of a Markdown fence are plain quotes by now
# Maxima's output mark, a rule, Excel's note of the separator, and the number or bullet of an
# equation, which is no coefficient.
_DECORATION = re.compile(
    rf"""\(%o\d+\)|(?:{_RULE}|"?(?i:sep)=[,;| \t]?"?)[,; \t]*\n|"""
    r"(?:\(\d+(?:\.\d+)*[a-z]?\)|\d+[.)]|\*)[ \t]+(?=[^\W\d]|1 ?\+)"
)
_ENDING = re.compile(rf"(?:\n[ \t]*(?:{_RULE}|{_PROMPT})|(?<![.\s])\s*\.|[;,~][;,\s]*)\Z")

_LABEL = re.compile(
    r"""(?=[^\W\d]|["'%])
        (?P<name>(?: [^\n=:+^()\[\]{}] | \^[({]?-1[)}]?
                   | \([^()\n]*\) | \[[^]\n]*\] | \{[^}\n]*\} )+?)
        (?: :?= | [≡←≔] | :(?=[\s\[({]) )""",
    re.VERBOSE,
)
# Names whose value describes the element. One letter may also name the element itself.
_PARAMETER = re.compile(r"\b[rnpwdt]\W*$", re.IGNORECASE)
_PARAMETER_VALUE = re.compile(r"\d{1,7}(?:\W+[^\W\d].*|[^\w,;]*)")
_DESCRIPTION = re.compile(
    r"(?:\b|_)(?:wt|weight|count|len(?:gth)?|size|degree|width|depth|level|version|seed|date|time"
    r"|created|generated|exported|author|title|name|source|format)\W*$",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]{3,}|\b(?:[g-kmnp-w]_?\d|pk|sk|ct|id)\b", re.IGNORECASE)
_HEX_LIKE = re.compile(r"[\da-fxz_]", re.IGNORECASE)  # Verilog's unknown bits are x and z
_MATHEMATICS = re.compile(r"[+^*\[{⁰¹²³⁴-⁹]|\w\(")
_DATA = re.compile(
    r"(?<![\w.:/-])\d+(?:[ \t,;]+\d+){2}|\A(?:nan|none|null|inf)\b|\A[\da-f]+[ :,]+[\da-f]+\b",
    re.IGNORECASE,
)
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


def remove_comments(source: Source) -> None:
    """Remove comments, and the empty rows of a spreadsheet."""

    def nothing(comment: re.Match[str]) -> str:
        if comment["unclosed"] is not None:
            raise source.error(comment.start(), "this comment is never closed")
        if _ERROR_CELL.match(comment[0]):
            raise source.error(comment.start(), "here is a spreadsheet's error value")
        return ""

    source.replace(_COMMENT, nothing)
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
    if _goes_on(source.text[end:]) or commands.endswith(("+", "-", ",")) or _is_open(commands):
        source.replace(_ANY_PROMPT)
    else:
        source.keep(end)


def _goes_on(rest: str) -> bool:
    """Whether what came before `rest` must be the element or its start."""
    return not rest or re.match(r"[+^,]|\*(?!\*\*)|-(?!--)", rest) is not None


def _is_open(text: str) -> bool:
    return sum(map(text.count, "([{")) > sum(map(text.count, ")]}"))


def remove_headings(source: Source) -> None:
    """Remove title lines, and the name in `h0 = ...`."""
    source.keep()
    for _ in range(_MOST_HEADINGS):
        length = _heading_length(source)
        if not length:
            return
        source.keep(length)


def _heading_length(source: Source) -> int:
    if mark := _DECORATION.match(source.text, 0, WINDOW):
        return mark.end()
    line, newline, rest = source.text[: 3 * WINDOW].partition("\n")
    stands_alone = newline and len(line) <= WINDOW and not _goes_on(rest.lstrip())
    label = _LABEL.match(source.text, 0, WINDOW)
    if not label:
        return len(line) if stands_alone and _is_title(line, rest.split()[0]) else 0
    value = line[label.end() :].strip()
    if stands_alone and not _MATHEMATICS.search(value):
        is_parameter = _PARAMETER.search(label["name"]) and _PARAMETER_VALUE.fullmatch(value)
        if is_parameter or (_DESCRIPTION.search(label["name"]) and not _DATA.search(value)):
            return len(line)
        if re.fullmatch(r"\d{1,7}", value):
            cause = "this line could be a heading or the first entry; put # before it, or unname it"
            raise source.error(0, cause)
    return label.end()


def _is_title(line: str, next_word: str) -> bool:
    line = line.strip(" \t,;\"'=*_-")
    if not re.match(r"[^\W\d]|\d+-[a-z]{3}", line) or _DATA.search(line) or is_lone_variable(line):
        return False
    if len(line) == len(next_word) and 2 * len(_HEX_LIKE.findall(line)) > len(line):
        return False  # a damaged first word of a memory file
    formula = _MATHEMATICS.search(line)
    opening = line[: formula.start() + 1] if formula else line
    words = [word for word in _WORD.finditer(opening) if _HEX_LIKE.sub("", word[0])]
    if not formula:
        return bool(words)
    # Before a formula there must be prose, as in "Inverse of x + 1", and not "xbar + 1 mod 2".
    return any(re.match(r"\w*,? +[\w(]", opening[word.end() :]) for word in words)


def remove_punctuation(source: Source) -> None:
    """Remove a full stop, trailing separators, the next prompt, and the quotes of a string."""
    source.keep()
    for _ in range(_MOST_HEADINGS):
        ending = _ENDING.search(source.text, max(0, len(source.text) - WINDOW))
        if not ending:
            break
        source.keep(0, ending.start())
    opening = _QUOTE.match(source.text)
    if opening and source.text.find(opening[1], opening.end()) == len(source.text) - len(
        opening[1]
    ):
        source.keep(opening.end(), -len(opening[1]))


def unescape_line_breaks(source: Source) -> None:
    r"""In the repr of a string, turn each \n into a line break."""
    if source.text.rstrip().endswith(("'", '"')):
        source.replace(_ESCAPED_BREAK, " \n")
