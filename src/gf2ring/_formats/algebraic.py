"""Polynomials as people write them: sums, products, powers and brackets in any one variable.

One pass over the tokens, with a stack for the brackets. A sum is a list of exponents, in which
equal ones cancel in pairs.
"""

from __future__ import annotations

import re
from array import array

import numpy as np
from numpy.typing import NDArray

from gf2ring._formats import elements
from gf2ring._formats.request import Request
from gf2ring._formats.source import Source, TextError, quote
from gf2ring._formats.typography import FROM_SUPERSCRIPT, SUPERSCRIPTS

Exponents = NDArray[np.int64]

MAX_DEPTH = 100
_DIGITS_AT_ONCE = 600  # below the least limit that Python may put on int()
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

_USUAL_VARIABLES = "xyztXYZTхХ"
_LETTER = "[A-Za-zΑ-Ωα-ωА-я]"
_NAME = rf"[$A-Z]\.\d+|{_LETTER}(?:_\{{\w+\}}|[\w₀-₉]*)"
_BRACKETED = r"\s*(?:[-+]\s*)?\d+\s*"
_POWER = rf"(?:\.?\^|\*\*)\s*(?:-?\d+|\({_BRACKETED}\)|\{{{_BRACKETED}\}})|⁻?[{SUPERSCRIPTS[:10]}]+"


def _token(name: str, power: str) -> re.Pattern[str]:
    atom = rf"(?P<name>{name})|(?P<number>\d+(?:\.\d*)?)|(?P<close>[)\]}}])"
    return re.compile(
        rf"(?P<gap>\s*)(?:(?:{atom})(?:\s*(?P<power>{power}))?|(?P<sign>[-+*(\[{{])|)", re.ASCII
    )


_TOKEN = _token(_NAME, _POWER)
# A PDF file loses the raising of its exponents, and Singular never had it: x9 + x4 + x + 1.
_FLAT_TOKEN = _token(_LETTER, r"\d+")
_FLAT_TERM = re.compile(rf"{_LETTER}(?:\s*(\d+|-))?", re.ASCII)
_HAS_POWER = re.compile(rf"[\^{SUPERSCRIPTS}]|\*\*")
_LONE_VARIABLE = re.compile(
    rf"(?![a-f]\Z){_LETTER}(?:bar|_\d|_\{{\d\}}|[₀-₉])?|[$A-Z]\.\d|alpha|beta|gamma|omega|theta|zeta",
    re.IGNORECASE,
)
_NUMBERED = re.compile(rf"{_LETTER}(?:_?\d+|_\{{\d+\}}|[₀-₉]+)")
# In a table, as Sage prints a matrix, "x + 1  x" is two formulas.
_COLUMN_GAP = re.compile(rf"(?:(?<![\w.])\d+ +|[\w)] *\t[ \t]*)(?={_LETTER}|\()")
_NOT_A_COEFFICIENT = re.compile(r"(?<![\w.])0[xX][\da-fA-F]|\d[eE][-+]?\d", re.ASCII)


def is_lone_variable(text: str) -> bool:
    """Whether a word by itself is a variable. A word of hexadecimal digits or of prose is not."""
    return _LONE_VARIABLE.fullmatch(text) is not None


def looks_algebraic(text: str) -> bool:
    """Whether the text is meant as a formula, and so cannot be one of the numeric formats."""
    bare = text.strip("(){}- \t\n")
    if is_lone_variable(bare) or text in ("0", "1"):
        return True
    if _HAS_POWER.search(text) or re.search(r"\*|\+(?<![\d.][eE]\+)", text):
        return True
    return "-" in text and re.search(r"(?<![\w\\])[g-zG-ZΑ-ω$]|\b[a-fA-F] *-", text) is not None


def read(source: Source, request: Request) -> int:
    """Return the value of a formula."""
    may_be_row = source.is_part or source.text.startswith("[")
    if may_be_row and (gap := _COLUMN_GAP.search(source.text)):
        cause = "this space could stand for a product or part two columns; write * or a comma"
        raise source.error(gap.end(), cause)
    try:
        exponents = _Reader(source, request).run()
    except TextError as error:
        exponents = _read_unwrapped(source, request, error)
    return elements.sum_of_powers(exponents)


def _read_unwrapped(source: Source, request: Request, error: TextError) -> Exponents:
    """Join lines that a terminal broke, provided that the terms then come out in order."""
    if line := source.unwrapped():
        try:
            exponents = _Reader(line, request).run()
        except TextError:
            raise error from None
        if is_monotonic(exponents):
            return exponents
    raise error


def is_monotonic(values: Exponents) -> bool:
    steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())


def write(value: int, r: int) -> str:
    exponents = elements.positions_to_write(value)[::-1]
    terms = ["1" if i == 0 else "x" if i == 1 else f"x^{i}" for i in exponents]
    return " + ".join(terms) or "0"


def _residue(digits: str, r: int) -> int:
    """Reduce a decimal integer of any length modulo r, in linear time."""
    if len(digits) <= _DIGITS_AT_ONCE:
        return int(digits) % r
    magnitude, value = digits.lstrip("+-"), 0
    for i in range(0, len(magnitude), _DIGITS_AT_ONCE):
        chunk = magnitude[i : i + _DIGITS_AT_ONCE]
        value = (value * pow(10, len(chunk), r) + int(chunk)) % r
    return -value % r if digits[0] == "-" else value


def _has_flat_exponents(text: str) -> bool:
    """Whether two different terms show that x9 is no variable's name. x0 and x1 suggest names."""
    if _HAS_POWER.search(text) or re.search(rf"{_LETTER}[_.]|{_LETTER}{{2}}", text):
        return False
    tails = {term[1] or "" for term in _FLAT_TERM.finditer(text)}
    if "" not in tails and not re.search(f"[{_USUAL_VARIABLES}]", text):
        return False  # g2 + g5 + g9 are numbered elements of a group
    return len(tails) > 1 and not any(tail in ("-", "1") or tail[:1] == "0" for tail in tails)


class _Sum:
    """The terms so far within one pair of brackets, and the term being read."""

    def __init__(self, r: int, opened_at: int) -> None:
        self.r = r
        self.opened_at = opened_at
        self.exponents = array("q")
        self._start_term()

    def _start_term(self) -> None:
        """A term is `factor` times x^shift, or zero. No factor stands for 1."""
        self.is_zero = False
        self.shift = 0
        self.factor: Exponents | None = None

    def end_term(self) -> None:
        r = self.r
        if self.is_zero:
            pass
        elif self.factor is None:
            self.exponents.append(self.shift % r)
        else:
            self.exponents.frombytes(((self.factor + self.shift % r) % r).tobytes())
            if len(self.exponents) > 2 * r:
                distinct = elements.positions(elements.sum_of_powers(self.value()))
                self.exponents = array("q", distinct.tobytes())
        self._start_term()

    def value(self) -> Exponents:
        return np.array(self.exponents, np.int64)


class _Reader:
    def __init__(self, source: Source, request: Request) -> None:
        self._source = source
        self._request = request
        self._r = request.r
        self._stack = [_Sum(request.r, 0)]
        self._variable: re.Match[str] | None = None
        self._large_constant: int | None = None

    def run(self) -> Exponents:
        source, text = self._source, self._source.text
        if number := _NOT_A_COEFFICIENT.search(text):
            raise source.error(number.start(), "a formula takes plain decimal integers only")
        previous = "("
        for token in (_FLAT_TOKEN if _has_flat_exponents(text) else _TOKEN).finditer(text):
            kind = token["sign"] or (
                "name" if token["name"] else "number" if token["number"] else token["close"] and ")"
            )
            if not kind:
                break
            self._check_order(previous, kind, token)
            self._take(previous, kind, token)
            previous = "(" if kind in _CLOSERS else kind
        if previous not in ("name", "number", ")"):
            raise source.unexpected(token.end(), "a term")
        if token.end() < len(text):
            raise self._unexpected_after_term(token.end())
        if len(self._stack) > 1:
            raise source.error(self._stack[-1].opened_at, "this bracket is never closed")
        self._check_is_formula()
        self._stack[0].end_term()
        return self._stack[0].value()

    def _check_order(self, previous: str, kind: str, token: re.Match[str]) -> None:
        if previous in ("name", "number", ")"):
            if kind in ("+", "-", "*", ")"):
                return
            # A product needs no sign in 2x or x(x + 1), but x^9 x^4 has lost its plus.
            is_product = kind in _CLOSERS or (kind == "name" and previous != "name")
            if not is_product or "\n" in token["gap"]:
                raise self._unexpected_after_term(token.end("gap"))
        elif kind in ("+", "-", "*", ")"):
            repeated_on_new_line = kind == previous == "+" and "\n" in token["gap"]
            is_sign = (kind == "-" and previous != "-") or (kind == "+" and previous == "(")
            if not (is_sign or repeated_on_new_line):
                raise self._source.unexpected(token.end("gap"), "a term")

    def _unexpected_after_term(self, offset: int) -> TextError:
        if self._source.text.startswith(("^", "**"), offset):
            return self._source.error(offset, "an exponent must be one integer, as in x^9 or x^-2")
        return self._source.unexpected(offset, "'+' or the end of the formula")

    def _take(self, previous: str, kind: str, token: re.Match[str]) -> None:
        if kind in ("+", "-"):
            if previous in ("name", "number", ")"):
                self._stack[-1].end_term()
        elif kind == "name":
            self._take_variable(token)
        elif kind == "number":
            self._take_constant(token)
        elif kind == ")":
            self._close_bracket(token)
        elif kind != "*":
            if len(self._stack) > MAX_DEPTH:
                raise self._error(token, f"brackets may be nested {MAX_DEPTH} deep at most")
            self._stack.append(_Sum(self._r, token.end("gap")))

    def _take_variable(self, token: re.Match[str]) -> None:
        name = token["name"]
        first = self._variable = self._variable or token
        if name != first["name"] and name.lower() != first["name"].lower():
            names = f"{quote(first['name'])} and {quote(name)}"
            cause = f"a formula takes one variable, but this has {names}"
            if name[0] == first["name"][0] and _NUMBERED.fullmatch(name):
                cause += "; they look like numbered elements, so write x^N if powers are meant"
            raise self._error(token, cause)
        after = token.end("name")
        if token.string.startswith("(", after) and (
            len(name) > 1 or re.match(r"\([\d\s^]*\)", token.string[after : after + 20])
        ):
            raise self._error(token, f"cannot read the call {quote(name + '(...)')}")
        self._stack[-1].shift += _residue(_power(token), self._r) if token["power"] else 1

    def _take_constant(self, token: re.Match[str]) -> None:
        digits, _, fraction = token["number"].partition(".")
        if fraction.strip("0"):
            raise self._error(token, f"the coefficient {quote(token['number'])} is no integer")
        if digits not in ("0", "1") and self._large_constant is None:
            self._large_constant = token.end("gap")
        if digits[-1] in "02468":
            self._multiply(np.empty(0, np.int64), token)

    def _close_bracket(self, token: re.Match[str]) -> None:
        inner = self._stack.pop()
        if not self._stack or _CLOSERS[token.string[inner.opened_at]] != token["close"]:
            raise self._error(token, f"this {token['close']!r} closes no bracket of its kind")
        inner.end_term()
        self._multiply(inner.value(), token)

    def _multiply(self, factor: Exponents, token: re.Match[str]) -> None:
        """Multiply the current term by `factor` to the token's power."""
        request, term, power = self._request, self._stack[-1], _power(token)
        magnitude = power.lstrip("+-0")
        if not magnitude:
            return
        if len(factor) == 1:
            term.shift += int(factor[0]) * _residue(power, self._r)
            return
        if power[0] == "-":
            raise self._error(token, "only x may have a negative power here; call inverse()")
        if len(factor) == 0:
            term.is_zero = True
            return
        if magnitude != "1":
            self._spend(token, 4 * len(magnitude) if len(magnitude) < _DIGITS_AT_ONCE else 2**24)
            factor = elements.positions(
                request.power(elements.sum_of_powers(factor), int(magnitude))
            )
        if term.factor is not None:
            self._spend(token, 1)
            left, right = map(elements.sum_of_powers, (factor, term.factor))
            factor = elements.positions(request.multiply(left, right))
        term.factor = factor

    def _spend(self, token: re.Match[str], products: int) -> None:
        if self._r > elements.MAX_DENSE_R:
            cause = "a formula may multiply sums only up to r = 2^22; use * and ** on the elements"
            raise self._error(token, cause)
        self._request.products_left -= products
        if self._request.products_left < 0:
            cause = "too many products or too high a power of sums; expand them, or use * and **"
            raise self._error(token, cause)

    def _check_is_formula(self) -> None:
        """Refuse what obeys the grammar by accident: 531, c840, 1-0-1, a word of prose, x9."""
        source, variable = self._source, self._variable
        if variable is None:
            if self._large_constant is not None or "-" in source.text[1:].replace(" - ", ""):
                cause = "a formula without a variable must be 0 or 1; for numbers, name a format"
                raise source.error(self._large_constant or 0, cause)
            return
        name = variable["name"]
        if _HAS_POWER.search(source.text):
            return
        if re.fullmatch(r"[^\W\d_](?:[2-9]|\d\d+)", name) and re.search(r"[+*]", source.text):
            cause = f"{quote(name)} could be a variable or a power; write {name[0]}^N for a power"
            raise self._error(variable, cause)
        if _NUMBERED.fullmatch(name) and name[0] in "ghe" and re.search(r"[+*]", source.text):
            cause = f"{quote(name)} looks like a numbered element; write x^N if a power is meant"
            raise self._error(variable, cause)
        bare = source.text.strip("()[]{}- \t\n")
        is_lone = is_lone_variable(bare) or re.fullmatch(r"\d+ ?[xX]", bare)
        if not is_lone and not re.search(r"[-+*(]", bare):
            cause = f"{quote(bare)} alone is no variable; if it is hexadecimal, name a format"
            raise self._error(variable, cause)

    def _error(self, token: re.Match[str], cause: str) -> TextError:
        return self._source.error(token.end("gap"), cause)


def _power(token: re.Match[str]) -> str:
    """The token's exponent, as a decimal integer with or without a sign."""
    power = token["power"] or "1"
    digits = power.lstrip("^*")
    if digits.isascii() and digits.isdigit():
        return digits
    return re.sub(r"[^-\d]", "", power.translate(FROM_SUPERSCRIPT))
