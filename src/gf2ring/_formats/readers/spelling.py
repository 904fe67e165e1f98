"""The plain spelling of Unicode's and LaTeX's symbols."""

import re
import unicodedata

BYTES = r"""b(?<![\w'"]b)(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""  # Python's literal
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
FROM_SUPERSCRIPT = str.maketrans(SUPERSCRIPTS, "0123456789-")

_LOOK_ALIKES = {
    "\n": "\x85\u2028\u2029",
    "-": "−–—‐‑‒﹣",
    "+": "⊕",
    "*": "×·⋅∗•∙\u2062",
    "^": "ˆ∧↑",
    "'": "‘’‚´",
    '"': "“”„«»",
    "": "\u0304\u0305\ufe0f",  # the bar of x̄
}
_PLAIN = {char: plain for plain, chars in _LOOK_ALIKES.items() for char in chars}
# Such a space may group thousands. As an apostrophe it cannot be taken for a separator.
_THOUSANDS_SPACE = re.compile(r"(?<=\d)[\xa0\u2009\u202f](?=\d{3}\b)")

_LATEX = re.compile(
    BYTES  # which stay as they are
    + r"""| (?P<space> \$(?!\.\d) | \\[][(),;:! ] | \\(?=[{}]) | &(?=\ ?(?:=|\+|\\quad))
          | \\(?:left|right|[bB]igg?[lr]?|q?quad|[a-z]+style|nonumber|notag|hline|[a-z]+rule)\b
          | \\(?:begin|end)\{(?:align|equation|split|multline|gather)[a-z]*\*?\}
          | \\(?:begin|end)\{(?:array|tabular|matrix|smallmatrix)\}(?:\{[lcr|\ ]*\})? )
      | \\(?P<matrix>begin|end)\{[a-zA-Z]{0,5}matrix\}
      | \\(?:math[a-z]+|text[a-z]*|bar|overline|Bold)\{(?P<styled>[\w-]+)\}
      | \\(?P<symbol>\\|[a-zA-Z]+)""",
    re.VERBOSE,
)
GREEK = ("alpha", "beta", "gamma", "omega", "theta", "zeta")
_SYMBOLS = {"cdot": "*", "times": "*", "oplus": "+", "equiv": "=", "in": "∈", "\\": "\n"}
_SYMBOLS |= {"pmod": "mod", "bmod": "mod", "dots": "…", "cdots": "…", "ldots": "…"}
_SYMBOLS |= {"begin": "[", "end": "]"} | {name: name for name in GREEK}


def plain_characters(text: str) -> str:
    """Return the text with one kind of line end, and with ASCII for what only looks different."""
    for line_end in ("\r\n", *"\r\v\f\x1c\x1d\x1e\x1f"):  # the rest of ASCII's white space
        text = text.replace(line_end, "\n")
    if not text.isascii():
        text = _THOUSANDS_SPACE.sub("'", text)
        text = text.translate({ord(char): _plain_character(char) for char in set(text)})
    return text.rstrip("\x1a")  # DOS's end of a file


def _plain_character(char: str) -> str:
    if char in _PLAIN or char.isascii():
        return _PLAIN.get(char, char)
    if char.isspace():
        return " "
    if unicodedata.category(char) == "Cf":  # takes no room
        return ""
    kind, _, code = unicodedata.decomposition(char).partition(" ")
    return chr(int(code, 16)) if kind in ("<font>", "<wide>") else char


def plain_latex(text: str) -> str:
    """Spell known commands plainly, in the same number of characters. Unknown ones stay."""

    def plain(match: re.Match[str]) -> str:
        symbol = _SYMBOLS.get(match["matrix"] or match["symbol"], match[0])
        return ("" if match["space"] else match["styled"] or symbol).rjust(len(match[0]))

    return _LATEX.sub(plain, text) if "\\" in text or "$" in text else text
