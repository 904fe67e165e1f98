"""Undoes what terminals, word processors, PDF files, HTML and LaTeX do to plain text."""

from __future__ import annotations

import itertools
import re
import unicodedata

from gf2ring._formats.source import Source, blank

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
FROM_SUPERSCRIPT = str.maketrans(SUPERSCRIPTS, "0123456789-")
_TO_SUPERSCRIPT = str.maketrans("0123456789-", SUPERSCRIPTS)

_LOOK_ALIKES = {
    "\n": "\r\v\f\x85\u2028\u2029",
    "-": "−–—‐‑‒﹣",
    "+": "⊕",
    "*": "×·⋅∗•∙\u2062",
    "^": "ˆ∧↑",
    "'": "‘’‚`´",
    '"': "“”„«»",
    "…": "⋯⋮",
}
_PLAIN = {ord(char): plain for plain, chars in _LOOK_ALIKES.items() for char in chars}
_COLOURS_AND_MOJIBAKE = re.compile(r"\x1b\[[0-9;]{0,30}[mK]|\Aï»¿")
_CONTINUATION = re.compile(r"\\(?<!\\\\)[ \t]*\n")
_RAISED_LINE = re.compile(r"^( [ \d-]+)\n(.*)", re.MULTILINE | re.ASCII)

_DOLLAR = re.compile(r"\$(?!\.\d)")  # Magma's variable is $.1
_LATEX_COMMAND = re.compile(r"\\\\?(?P<name>[A-Za-z]+)(?:\*?\{(?P<argument>[^{}\\]{0,60})\})?")
_LATEX_SPACING = re.compile(r"\\\\(?:\[\w{1,8}\])?|\\[][(),;:! ]|\\(?=[{}])|[&~]")
_LATEX_MATRIX = re.compile(r"\\begin\{\w{0,9}matrix\}((?s:.*?))(?:\\end\{\w{0,9}matrix\}|\Z)")
_SAGE_PREAMBLE = re.compile(re.escape(r"\newcommand{\Bold}[1]{\mathbf{#1}}"))
_LATEX_SYMBOLS = {"cdot": "*", "times": "*", "ast": "*", "oplus": "+", "equiv": "=", "gets": "="}
_LATEX_SYMBOLS |= {"pmod": " mod", "bmod": " mod", "in": "∈", "lbrace": "{", "rbrace": "}"}
_LATEX_SYMBOLS |= {"dots": "…", "cdots": "…", "ldots": "…"}
_LATEX_NOTES = re.compile(r"begin|end|label|tag|[hv]space")
_LATEX_FONTS = re.compile(r"(?:math|text)\w*|operatorname|bar|overline|hat|tilde|bm|Bold")
_LATEX_LAYOUT = re.compile(r"left|right|[bB]igg?[lr]?|q?quad|\w+style|nonumber|notag|allowbreak")
_HTML_TAG = re.compile(r"</?(?:sup|i|em|var|b|code)>|&nbsp;", re.IGNORECASE)


def plain_source(text: str) -> Source:
    """Return the text with plain characters and line ends, and continued lines joined."""
    text = _COLOURS_AND_MOJIBAKE.sub("", text).replace("\r\r\n", "\n").replace("\r\n", "\n")
    table: dict[int, str] = dict(_PLAIN)
    if not text.isascii():
        table = {ord(char): _plain_character(char) for char in set(text)} | table
    pieces = _CONTINUATION.split(text.translate(table).rstrip("\x1a"))
    source = Source("".join(pieces), list(itertools.accumulate(map(len, pieces[:-1]))))
    source.replace(_SAGE_PREAMBLE, if_any="\\")
    if "↪" in source.text:
        source = Source(_join_sympy_blocks(source.text))
    source.replace(_RAISED_LINE, _lower_exponents, if_any="\n")
    return source


def _plain_character(char: str) -> str:
    """Map 𝑥 and fullwidth forms to ASCII, and drop what takes no room, the bar of x̄ included."""
    if unicodedata.category(char) == "Cf" or char in "\u0304\u0305\ufe0f":
        return ""
    if char.isspace():
        return char if char.isascii() else " "
    kind, _, code = unicodedata.decomposition(char).partition(" ")
    return chr(int(code, 16)) if kind in ("<font>", "<wide>") else char


def _join_sympy_blocks(text: str) -> str:
    """Put together a row of exponents and a row of terms, which sympy's pprint cut into blocks."""
    blocks = [block.split("\n") for block in text.strip("\n").split("\n\n")]
    if any(len(block) != 2 for block in blocks):
        return text
    rows = zip(*blocks, strict=True)
    return "\n".join("".join(s.removeprefix("↪ ").removesuffix(" ↪") for s in row) for row in rows)


def _lower_exponents(match: re.Match[str]) -> str:
    """Move exponents down from a line of their own, where sympy, Maple and Maxima print them."""
    above, line = match[1], match[2].ljust(len(match[1]))
    pieces, done = [], 0
    for exponent in re.finditer(r"\S+", above):
        start, end = exponent.span()
        if not (line[start - 1].isalpha() or line[start - 1] == ")") or line[start:end].strip():
            return match[0]
        pieces += [line[done:start], exponent[0].translate(_TO_SUPERSCRIPT)]
        done = end
    return blank(above) + "\n" + "".join(pieces) + line[done:]


def remove_markup(source: Source) -> None:
    """Turn LaTeX and HTML into plain text."""
    raised = {"<sup>": "^(", "</sup>": ")"}
    source.replace(_HTML_TAG, lambda tag: raised.get(tag[0].lower(), ""), if_any="<&")
    source.replace(_LATEX_MATRIX, _plain_matrix, if_any="&")
    dollars = sum(1 for _ in _DOLLAR.finditer(source.text))
    if dollars % 2 == 0 and (dollars or "\\" in source.text):
        source.replace(_DOLLAR)
        source.replace(_LATEX_COMMAND, _plain_command)
        source.replace(_LATEX_SPACING)


def _plain_matrix(match: re.Match[str]) -> str:
    """Write the matrix as MATLAB does, so that its rows stay apart."""
    rows = match[1].replace("&", ",").replace("\\\\", "; ")
    closing = "]" * (match.end(1) < match.end())
    return "[".ljust(match.start(1) - match.start()) + rows + closing


def _plain_command(match: re.Match[str]) -> str:
    name, argument = match["name"], match["argument"]
    if _LATEX_NOTES.fullmatch(name):
        return ""
    if _LATEX_FONTS.fullmatch(name):
        return (argument or "").rjust(len(match[0]))
    if re.fullmatch(r"x[0-9a-fA-F]{0,2}", name):  # an escaped byte, such as \xc8
        return match[0]
    plain = "" if _LATEX_LAYOUT.fullmatch(name) else _LATEX_SYMBOLS.get(name, name)
    return (plain + (f"{{{argument}}}" if argument else "")).rjust(len(match[0]))
