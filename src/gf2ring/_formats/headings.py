"""Takes away title lines, and the name in `h0 = ...`.

Whatever could be a part of the element stays or is refused. Dropping a first line of data as a
title would give a plausible wrong answer.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from gf2ring._formats.algebraic import is_lone_variable
from gf2ring._formats.comments import goes_on
from gf2ring._formats.punctuation import RULE
from gf2ring._formats.source import WINDOW, Source, quote

_MOST_HEADINGS = 40

# Maxima's output mark, a rule, Excel's note of the separator, and the number or bullet of an
# equation, which is no coefficient.
_DECORATION = re.compile(
    rf"""\(%o\d+\)|(?:{RULE}|"?(?i:sep)=[,;| \t]?"?)[,; \t]*\n|"""
    r"(?:\(\d+(?:\.\d+)*[a-z]?\)|\d+[.)]|\*)[ \t]+(?=[^\W\d]|1 ?\+)"
)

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

_COLUMN_NAMES = re.compile(r"""["']?[^\W\d]_?\d+(?:[ \t,;"']+[^\W\d]\w*)+[ \t,;"']*""")
_LAST_WORD = re.compile(r"""[\s,;:|>"'@](?P<word>-?\w[\w.+]*)[\s,;|"'\]]*\Z""")
_NUMBER = re.compile(r"-?(?:0x[\da-f]+|0b[01]+|\d[\d_.]*(?:e[-+]?\d+)?)[uln]{0,3}", re.IGNORECASE)
# What shows that the number at the end of a title counts or dates something, or ends a formula.
_BEFORE_NO_ENTRY = re.compile(
    r"""(?: \b(?: level|test[ ]vector|test|case|no|number|version|round|set|trial|run|example|table
                |figure|page|sheet|weight|length|size|degree|width|depth|seed|r )\.?[ ]
          | \b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[ ](?:\d\d?,?[ ])?
          | \b\d\d?: | [-+^*][ ]? )\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_HEADING_OR_ELEMENT = "this could be a heading or an element; put # before it, or unname it"
_BINARY = ("bits", "bits_descending", "readmemb", "readmemb_support")
_HEXADECIMAL = ("readmemh", "readmemh_support")
_BYTES = ("hex", "hex_msb")
_DECIMAL = (None, "support", "shifts")


def remove_headings(source: Source, r: int, format: str | None) -> None:
    """Remove the title lines and the names before one element."""
    for _ in range(_MOST_HEADINGS):
        if not _remove_title(source, r, format):
            label = _LABEL.match(source.text, 0, WINDOW)
            if not label:
                return
            line, next_line = _first_lines(source)
            if next_line and re.fullmatch(r"\d{1,7}", line[label.end() :].strip()):
                cause = "this line could be a heading or the first entry; "
                raise source.error(0, cause + "put # before it, or unname it")
            source.keep(label.end())


def remove_titles(
    source: Source, r: int, format: str | None, is_element: Callable[[str], bool]
) -> None:
    """Remove the title lines before a batch, whose elements may have names of their own."""
    for _ in range(_MOST_HEADINGS):
        if not _remove_title(source, r, format, is_element):
            return


def remove_name(source: Source) -> str:
    """Remove the number and the name before an element. Return the name, with the space after."""
    if mark := _DECORATION.match(source.text, 0, WINDOW):
        source.keep(mark.end())
    text, start = source.text, source.start
    for _ in range(_MOST_HEADINGS):
        label = _LABEL.match(source.text, 0, WINDOW)
        if not label:
            break
        value = source.text[label.end() :].strip()
        is_parameter = _PARAMETER.search(label["name"]) and re.fullmatch(r"[2-9]|\d{2,3}", value)
        if is_parameter or _DESCRIPTION.search(label["name"]):
            raise source.error(0, _HEADING_OR_ELEMENT)
        source.keep(label.end())
    return text[: source.start - start]


def _first_lines(source: Source) -> tuple[str, str]:
    """Return the first line, and the start of the next if the first could be a title above it."""
    line, _, rest = source.text[: 3 * WINDOW].partition("\n")
    rest = rest.lstrip()
    return line, "" if len(line) > WINDOW or goes_on(rest) else rest.partition("\n")[0]


def _remove_title(
    source: Source, r: int, format: str | None, is_element: Callable[[str], bool] | None = None
) -> bool:
    """Remove one title line or decoration, if the text starts with one."""
    source.keep()
    if mark := _DECORATION.match(source.text, 0, WINDOW):
        source.keep(mark.end())
        return True
    line, next_line = _first_lines(source)
    if not next_line:
        return False
    if label := _LABEL.match(source.text, 0, WINDOW):
        name, value = label["name"], line[label.end() :].strip()
        if not _describes(name, value):
            return False
        if is_element and value != str(r) and is_element(re.split("[,;]", value)[0]):
            raise source.error(0, _HEADING_OR_ELEMENT)
        # An entry is as long as the next one in a memory, and a block length is no less than r.
        is_suspect = _PARAMETER.search(name) and (
            len(value) == len(next_line.split()[0])
            if format not in _DECIMAL
            else re.search(r"[rnp]\W*$", name, re.IGNORECASE)
        )
        is_length = value == str(r) or (format in _DECIMAL and _is_at_least(value, r))
        entry = value if is_suspect and not is_length else ""
    elif format in ("support", "shifts") and _COLUMN_NAMES.fullmatch(line):
        entry = ""
    elif _is_title(line, next_line.split()[0]):
        last = _LAST_WORD.search(line)
        is_suspect = last and not _BEFORE_NO_ENTRY.search(line, 0, last.start("word"))
        entry = last["word"] if last and is_suspect else ""
        if format in _DECIMAL and _is_at_least(entry, r) and re.fullmatch(rf"{r}|20\d\d", entry):
            entry = ""  # r or a year, and no position
    else:
        return False
    if _could_be_entry(entry, next_line, format):
        raise source.error(
            line.rindex(entry),
            f"{quote(entry)} could end a heading or be an entry; "
            "put # before a heading, or take the name away from the entries",
        )
    source.keep(len(line))
    return True


def _describes(name: str, value: str) -> bool:
    """Whether `name = value` is a parameter or a description, and no element."""
    if _MATHEMATICS.search(value):
        return False
    if _PARAMETER.search(name) and _PARAMETER_VALUE.fullmatch(value):
        return True
    is_data = _DATA.search(value) or re.fullmatch(r"\d+[ \t,;]+\d+\W*", value)
    return bool(_DESCRIPTION.search(name)) and not is_data


def _is_at_least(word: str, r: int) -> bool:
    return word.isdecimal() and int(word) >= r


def _could_be_entry(word: str, next_line: str, format: str | None) -> bool:
    """Whether a word could belong to the entries that go on in the next line."""
    following = re.match(r"""[,;|"'\s]*[-@]?(\w+)""", next_line)
    if not word or not following or re.search(r"[\^*⁰¹²³⁴-⁹]|(?<![eE])\+", next_line):
        return False
    if format in _BINARY:
        return not word.strip("01_")
    if format in _HEXADECIMAL + _BYTES and not _HEX_LIKE.sub("", word):
        return len(word) == len(following[1]) or (format not in _BYTES and word[0].isdigit())
    if format in (*_BYTES, "algebraic") or not following[1][0].isdigit():
        return False
    return _NUMBER.fullmatch(word) is not None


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
