"""Formulas in one variable, which is the same for the whole text.

    formula = sum [mod ... | in ...]
    sum     = [-] product {(+ | -) [-] product}
    product = factor {[*] factor}
    factor  = (number | variable | (sum) | Mod(sum, modulus) | Z(2)) [power]

A value is a list of exponents below r, in which equal ones cancel in pairs.
"""

import re

from gf2ring._formats import elements
from gf2ring._formats.elements import Request
from gf2ring._formats.readers.numbers import INT_DIGITS, residue
from gf2ring._formats.readers.source import TextError, quote
from gf2ring._formats.readers.spelling import FROM_SUPERSCRIPT, GREEK, SUPERSCRIPTS
from gf2ring._formats.readers.tables import Row

_MAX_DEPTH = 100

_LETTER = "[A-Za-zΑ-Ωα-ωА-я]"
VARIABLE = rf"(?:{_LETTER}(?:bar|_\d|_\{{\d\}}|[₀-₉])?|[$A-Z]\.\d|{'|'.join(GREEK)})"
BINARY_FIELD = r"(?:(?:galois\.)?(?:GF|FF|FiniteField)\(2\)|(?:GF|F|Z)_?\{?[2₂]\}?)"
_SIGNED = r"\s*(?:[-+]\s*)?\d+\s*"
_TOKEN = re.compile(
    rf"""(?P<gap>\s*)
      (?: (?P<residue> (?i:mod)\((?=[\w\s(]) ) | (?P<one> Z\(2\) )
        | (?P<context> (?:\(\s*)?(?i:mod|modulo)\b(?!\() | ∈ | (?i:in|over)\b )
        | (?P<name> [$A-Z]\.\d+ | {_LETTER}(?:_\{{\w+\}}|[\w₀-₉]*) )
        | (?P<number> \d+(?:\.\d*)? )
        | (?P<power> (?:\.?\^|\*\*)\s*(?:-?\d+|\({_SIGNED}\)|\{{{_SIGNED}\}})
                     | ⁻?[{SUPERSCRIPTS[:10]}]+ )
        | (?P<open> [(\[{{] ) | (?P<mark> . | \Z ) )""",
    re.ASCII | re.VERBOSE,
)
_PLAIN_POWERS = re.compile(r"(?=(\w+))(?:\1(?:\^|\*\*)[0-9]{1,9} ?\+ ?(?=\w)){1,999}")
_EXPONENT = re.compile(r"[\^*]([0-9]+)")
_HAS_POWER = re.compile(rf"[\^{SUPERSCRIPTS}]|\*\*")
_LOWERED = re.compile(rf"({_LETTER})([2-9]|[1-9]\d+)?", re.ASCII)  # x9, from a PDF file or Singular
_NO_COEFFICIENT = re.compile(r"0[xX][\da-fA-F]|\d[\d.]*[eE][-+]?\d")
_CYCLIC = r"(?:1\+{0}|{0}[-+]1)".format(r"(?:1\*)?[^\W\d]+(?:_?\d)??\^(\d{1,10}|[rnp])")
_CONTEXT = re.compile(
    rf"(?:(?:modulo|mod)(?:2|(?:2,)?{_CYCLIC}(?:,2)?)"
    rf"|(?:∈|in|over)(?:R|(?:GF|F|Z)_?[2₂](?:\[[^\W\d]+\](?:/{_CYCLIC})?)?))",
    re.IGNORECASE,
)


class Formula:
    """The parser of one cell. `_kind`, `_token` and `_at` describe the token that comes next."""

    def __init__(self, cell: Row, request: Request) -> None:
        self._source, self._request, self._r = cell.source, request, request.r
        self._text, self._start, self._end = cell.line, cell.offset, cell.offset + len(cell.line)
        self._has_powers = _HAS_POWER.search(cell.line) is not None
        self._has_variable = False
        self._large_constant: int | None = None
        self._move_to(cell.offset)

    def _move_to(self, offset: int) -> None:
        match = _TOKEN.match(self._source.text, offset, self._end)
        assert match and match.lastgroup
        self._kind, self._gap, self._at = match.lastgroup, match["gap"], match.end("gap")
        self._token = match[self._kind]

    def _take(self) -> str:
        token = self._token
        self._move_to(self._at + len(token))
        return token

    def _error(self, cause: str) -> TextError:
        return self._source.error(self._at, cause)

    def read(self) -> int:
        exponents = self._sum(0)
        if self._kind == "context":
            self._check_context(self._source.text[self._at : self._end])
        elif self._token:
            raise self._unexpected_after_term()
        has_large = self._large_constant is not None
        if not self._has_variable and (has_large or re.search(r"\d-\d", self._text)):
            cause = "a formula without a variable must be 0 or 1; for numbers, name a format"
            raise self._source.error(self._large_constant or self._start, cause)
        return elements.sum_of_powers(exponents)

    def _unexpected_after_term(self) -> TextError:
        if self._kind == "power" or self._token == "^":
            return self._error("an exponent must be one integer, as in x^9 or x^-2")
        return self._source.unexpected(self._at, "'+' or the end of the formula")

    def _sum(self, depth: int) -> list[int]:
        exponents: list[int] = []
        while True:
            if self._token == "-":
                self._take()
            if self._token == self._request.variable and self._end - self._at > 8:
                exponents.extend(self._plain_powers())
            exponents += self._product(depth)
            if len(exponents) > 2 * self._r:
                exponents = elements.positions(elements.sum_of_powers(exponents))
            if self._token not in ("+", "-"):
                return exponents
            if self._take() == self._token == "+" and "\n" in self._gap:  # repeated on a new line
                self._take()

    def _plain_powers(self) -> list[int]:
        """Take a run of terms such as `x^9 + x^4 +` at once, as a fast path."""
        run = _PLAIN_POWERS.match(self._source.text, self._at, self._end)
        if not run or run[1] != self._token:
            return []
        self._has_variable, r = True, self._r
        self._move_to(run.end())
        return [int(digits) % r for digits in _EXPONENT.findall(run[0])]

    def _product(self, depth: int) -> list[int]:
        """Collect factors x^k as one exponent, so that a long sum is shifted only once."""
        shift, sums = 0, [0]
        while True:
            start, kind, token = self._at, self._kind, self._token
            if len(factor := self._factor(depth)) == 1:
                shift = (shift + factor[0]) % self._r
            else:
                sums = factor if sums == [0] else self._multiply(sums, factor, start)
            if self._token == "*":
                self._take()
            # A product needs no sign in 2x or x(x + 1), but x^9 x^4 has lost its plus.
            elif self._kind != "open" and (self._kind != "name" or kind == "name"):
                return [(i + shift) % self._r for i in sums] if shift else sums
            elif "\n" in self._gap or "\t" in self._gap:
                raise self._unexpected_after_term()
            elif self._gap and kind == "number" and (token in ("0", "1") or start == self._start):
                raise self._error("this space could mean a product or part two; write * or a comma")

    def _factor(self, depth: int) -> list[int]:
        start = self._at
        if self._kind == "name":
            value = [self._variable()]
        elif self._kind == "number":
            value = self._constant()
        elif self._kind in ("open", "residue"):
            value = self._bracket(depth + 1)
        elif self._kind == "one" and self._take():
            value = [0]
        else:
            raise self._source.unexpected(self._at, "a term")
        if self._kind != "power":
            return value
        power = re.sub("[^-0-9]", "", self._take().translate(FROM_SUPERSCRIPT))
        if not (magnitude := power.lstrip("-0")):
            return [0]
        if len(value) == 1:
            return [value[0] * residue(power, self._r) % self._r]
        if power[0] == "-":
            raise self._source.error(start, "only x may have a negative power; call inverse()")
        if magnitude == "1" or not value:
            return value
        self._spend(start, 4 * len(magnitude) if len(magnitude) < INT_DIGITS else 2**40)
        result = self._request.power(elements.sum_of_powers(value), int(magnitude))
        return elements.positions(result)

    def _variable(self) -> int:
        """Take a name, and return the power of the text's variable that it stands for."""
        request, name = self._request, self._token
        if request.variable is None:
            request.variable = self._first_variable(name)
        lowered = _LOWERED.fullmatch(name) if request.has_lowered_exponents else None
        if (lowered[1] if lowered else name).lower() != request.variable.lower():
            names = f"{quote(request.variable)} and {quote(name)}"
            raise self._error(f"a text takes one variable, but this has {names}; a power is x^N")
        self._has_variable = True
        self._take()
        if lowered and lowered[2] and self._kind == "power":
            raise self._unexpected_after_term()
        return residue(lowered[2] if lowered and lowered[2] else "1", self._r)

    def _first_variable(self, name: str) -> str:
        """Return the variable. In a text with no powers, refuse a name that could be other data."""
        if self._has_powers:
            return name
        names = set(re.findall(rf"{_LETTER}\w*", self._text.lower()))
        is_usual = name[0] in "xyztXYZTхХ" or name[0].lower() in names
        are_lowered = all(map(_LOWERED.fullmatch, names)) and not re.search(r"\D-\d", self._text)
        if len(names) > 1 and is_usual and are_lowered:
            self._request.has_lowered_exponents = True
            return name[0]
        if (len(name) > 1 and _LOWERED.fullmatch(name)) or re.match(r"[egh]_?\{?[\d₀-₉]", name):
            raise self._error(f"{quote(name)} could be a power or a numbered element; write x^N")
        is_variable = re.fullmatch(VARIABLE, name) and name.lower() not in "abcdef"
        if not is_variable and not re.search(r"\w\s*[+*]|[+*]\s*\w| - ", self._text):
            raise self._error(f"{quote(name)} alone is no variable; for digits, name a format")
        return name

    def _constant(self) -> list[int]:
        digits, _, fraction = self._token.partition(".")
        if fraction.strip("0") or _NO_COEFFICIENT.match(self._source.text, self._at, self._end):
            raise self._error("a coefficient must be a plain decimal integer")
        if digits not in ("0", "1") and self._large_constant is None:
            self._large_constant = self._at
        self._take()
        return [] if digits[-1] in "02468" else [0]

    def _bracket(self, depth: int) -> list[int]:
        source, is_residue = self._source, self._kind == "residue"
        opener = self._at + len(self._token) - 1
        if depth > _MAX_DEPTH:
            raise self._error(f"brackets may be nested {_MAX_DEPTH} deep at most")
        closer = min(source.closers.get(opener, self._end), self._end)
        if re.match(r".[\d. ]+[)\]}](?! ?\*)", source.text[opener : opener + 20]):
            raise self._error("a number in brackets could be a label or a factor; remove them")
        self._take()
        value = self._sum(depth)
        if is_residue and self._token == ",":
            self._check_context("mod" + source.text[self._at + 1 : closer])
        elif self._at != closer:
            raise self._unexpected_after_term()
        self._move_to(min(closer + 1, self._end))
        return value

    def _check_context(self, text: str) -> None:
        """Check a modulus or a ring that the text declares."""
        plain = re.sub(r"[\s{}()<>⟨⟩]", "", re.sub(r"(?i)Mod\(1, ?2\)", "1", text))
        plain = re.sub(f"[{SUPERSCRIPTS}]+", r"^\g<0>", plain).translate(FROM_SUPERSCRIPT)
        context = _CONTEXT.fullmatch(plain.replace("**", "^"))
        if not context or any(int(r) != self._r for r in context.groups("") if r.isdigit()):
            raise self._error(f"the ring must be over GF(2), and modulo x^{self._r} - 1")

    def _multiply(self, left: list[int], right: list[int], offset: int) -> list[int]:
        if not left or not right:
            return []
        self._spend(offset, 1)
        product = self._request.multiply(*map(elements.sum_of_powers, (left, right)))
        return elements.positions(product)

    def _spend(self, offset: int, products: int) -> None:
        self._request.products_left -= products
        if self._r > elements.MAX_DENSE_R:
            cause = "a formula may multiply sums only up to r = 2^22; use * and ** on the elements"
            raise self._source.error(offset, cause)
        if self._request.products_left < 0:
            cause = "too many products or too high a power of sums; expand them, or use * and **"
            raise self._source.error(offset, cause)
