"""Whole numbers, in every spelling and of any length."""

import decimal
import functools
import re

_FLAGS = re.IGNORECASE | re.ASCII | re.VERBOSE
_BASES = {"x": 16, "h": 16, "o": 8, "b": 2, "d": 10}
_CONSTANTS = {"true": 1, "false": 0, "np.true_": 1, "np.false_": 0}
_CONSTANTS |= {"z(2)^0": 1, "z(2)": 1, "0*z(2)": 0, "mod(1,2)": 1, "mod(0,2)": 0}
_TYPED = re.compile(r"(?: (?:np|numpy)\.[a-z]+\d{0,2} | Integer | mpz ) \( ([^()]*) \)", _FLAGS)
NUMBER = re.compile(
    r"""(?: (?: 0(?P<c>[xob]) | (?P<width>\d{0,9})'(?P<verilog>[hobd]) ) (?P<digits>[\da-f_]+)
          | (?P<decimal> [-+]?\d+ ) (?![\d.e])
          | (?P<float> [-+]?\d{1,30} (?:\.\d{0,30})? (?:e[-+]?\d{1,3})? )
        ) (?:u?l{1,2}|u)?""",
    _FLAGS,
)
# With marks between thousands, or with a decimal comma.
GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,. '_]\d{3}){1,9}|-?\d+,0+(?:[eE][-+]?\d+)?")

# Python converts between int and decimal text in quadratic time, and refuses beyond 4300 digits.
# Halving with the decimal module's fast products has neither fault.
_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)
_SMALL_BITS = 2048
INT_DIGITS = 600  # below the least limit that Python may put on int()


def whole_number(text: str, limit: int) -> int | None:
    """Return the value, or None if the text is not a number. An ambiguous one is a ValueError.

    A value of `limit` or more may come back as `limit`, which saves converting a huge number.
    """
    if typed := _TYPED.fullmatch(text):
        text = typed[1]
    number = NUMBER.fullmatch(text)
    if GROUPED.fullmatch(text) and (not number or int(text.replace(".", "")) < limit):
        raise ValueError("this mark could group thousands or start a fraction; write digits only")
    if not number:
        return _CONSTANTS.get(text.lower().replace(", ", ","))
    if digits := number["decimal"]:
        is_huge = len(digits.lstrip("+-0")) > limit.bit_length() // 3 + 1
        return limit if is_huge else _from_decimal(digits)
    if number["float"]:
        exact = decimal.Decimal(number["float"])
        if exact != int(exact):
            raise ValueError("this is no whole number")
        if int(exact.as_tuple().exponent) > 0 or abs(int(exact)) > 2**53:
            raise ValueError("this number may have been rounded; write all its digits")
        return int(exact)
    base, digits = _BASES[(number["c"] or number["verilog"]).lower()], number["digits"]
    if not (digits := digits.replace("_", "")) or int(max(digits.lower()), 16) >= base:
        return None
    value = whole_number(digits, limit) if base == 10 else int(digits, base)
    if number["width"] and (value or 0) >> int(number["width"]):
        raise ValueError("this number is wider than it declares")
    return value


def residue(digits: str, r: int) -> int:
    """Reduce a decimal integer of any length modulo r, in linear time."""
    return int(_EXACT.remainder(decimal.Decimal(digits), r)) % r


def to_decimal(value: int) -> str:
    power = functools.cache(lambda bits: _EXACT.power(2, bits))

    def convert(value: int, bits: int) -> decimal.Decimal:
        if bits <= _SMALL_BITS:
            return decimal.Decimal(value)
        half = bits // 2
        high, low = convert(value >> half, bits - half), convert(value & (1 << half) - 1, half)
        return _EXACT.fma(high, power(half), low)

    return str(convert(value, value.bit_length()))


def _from_decimal(digits: str) -> int:
    if len(digits) < INT_DIGITS:
        return int(digits)
    power = functools.cache(lambda bits: _EXACT.power(2, bits))

    def convert(value: decimal.Decimal, bits: int) -> int:
        if bits <= _SMALL_BITS:
            return int(value)
        half = bits // 2
        high, low = _EXACT.divmod(value, power(half))
        return (convert(high, bits - half) << half) + convert(low, half)

    return convert(decimal.Decimal(digits), len(digits) * 10 // 3)
