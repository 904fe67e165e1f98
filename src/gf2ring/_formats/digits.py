"""An element as one run of digits: an integer, its bytes in hexadecimal, or NTL's nibbles."""

from __future__ import annotations

import decimal
import functools
import re
from collections.abc import Callable

from gf2ring._formats.request import Request
from gf2ring._formats.source import Source, quote

_FLAGS = re.IGNORECASE | re.ASCII
_BASES = {"x": 16, "h": 16, "o": 8, "b": 2, "d": 10}
_DIGITS = {16: "0-9a-f", 10: "0-9", 8: "0-7", 2: "01"}
_BASE_NAMES = {16: "hexadecimal", 10: "decimal", 8: "octal", 2: "binary"}
_PREFIX = re.compile(r"0([xob])|\d{0,9}'([hobd])", _FLAGS)  # C's and Python's, or Verilog's
_SUFFIX = re.compile(r"(?:u?l{1,2}|u|n)\Z", _FLAGS)
THOUSANDS = re.compile(r"[1-9]\d{0,2}([,. '])(?:\d{3}\1){0,60}\d{3}", re.ASCII)
_BYTE_GROUP = re.compile(r"""[\s,;:|"'_-]*(?:(?P<prefix>0x|\\x)?(?P<digits>[\da-f]+))?""", _FLAGS)
_LONG_RUN = 20  # so many digits on a line were wrapped, maybe within a byte
_REVERSED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))

# Python converts between int and decimal text in quadratic time, and refuses beyond 4300 digits.
# Halving with the decimal module's fast products has neither fault.
_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)
_SMALL_BITS = 2048


def _powers_of_two() -> Callable[[int], decimal.Decimal]:
    return functools.cache(lambda bits: _EXACT.power(2, bits))


def _to_decimal(value: int) -> str:
    power = _powers_of_two()

    def convert(value: int, bits: int) -> decimal.Decimal:
        if bits <= _SMALL_BITS:
            return decimal.Decimal(value)
        half = bits // 2
        high, low = convert(value >> half, bits - half), convert(value & (1 << half) - 1, half)
        return _EXACT.fma(high, power(half), low)

    return str(convert(value, value.bit_length()))


def _from_decimal(digits: str) -> int:
    power = _powers_of_two()

    def convert(value: decimal.Decimal, bits: int) -> int:
        if bits <= _SMALL_BITS:
            return int(value)
        half = bits // 2
        high, low = _EXACT.divmod(value, power(half))
        return convert(high, bits - half) << half | convert(low, half)

    return convert(decimal.Decimal(digits), len(digits) * 10 // 3)


def within_ring(source: Source, r: int, value: int, offset: int) -> int:
    """Return the value, if it is below 2^r. `offset` is where its highest bits are written."""
    if value >> r:
        cause = f"bit {value.bit_length() - 1} is set, but r={r} ends at bit {r - 1}"
        raise source.outside_ring(offset, cause)
    return value


def _run_of_digits(source: Source, start: int, end: int, base: int) -> str:
    """Return the digits of a slice, without the white space and underscores between them."""
    stray = re.compile(rf"[^{_DIGITS[base]}_\s]", _FLAGS).search(source.text, start, end)
    digits = re.sub(r"[\s_]+", "", source.text[start:end])
    if stray or not digits:
        raise source.unexpected(stray.start() if stray else end, f"a {_BASE_NAMES[base]} digit")
    return digits


def read_int(source: Source, request: Request) -> int:
    r = request.r
    text = source.text
    prefix, suffix = _PREFIX.match(text), _SUFFIX.search(text, max(0, len(text) - 3))
    start, end = prefix.end() if prefix else 0, suffix.start() if suffix else len(text)
    base = _BASES[(prefix[1] or prefix[2]).lower()] if prefix else 10
    if base != 10:
        return within_ring(source, r, int(_run_of_digits(source, start, end, base), base), 0)
    if THOUSANDS.fullmatch(text):
        return within_ring(source, r, int(re.sub(r"\D", "", text)), 0)
    digits = _run_of_digits(source, start, end, 10)
    gap = re.search(r"\s+", text)
    if gap and (gap.start() < _LONG_RUN or re.search(r"\d[ \t]+\d", text)):
        raise source.error(gap.end(), "one integer is needed, but here is another")
    significant = digits.lstrip("0")
    if significant and significant != digits and not prefix:
        raise source.error(0, "a leading zero leaves the base open; write 0x, 0o or 0b before it")
    if len(significant) > r // 3 + 1:
        cause = f"an integer of {len(significant)} digits is not below 2^{r}"
        raise source.outside_ring(0, cause)
    return within_ring(source, r, _from_decimal(digits), 0)


def write_int(value: int, r: int) -> str:
    return _to_decimal(value)


def _hex_bytes(source: Source, r: int) -> bytes:
    text, needed = source.text, (r + 7) // 8
    is_list = text[0] + text[-1] in ("[]", "{}", "()")
    start, end = (1, len(text) - 1) if is_list else (0, len(text))
    if is_list and not re.search(r"[a-fx]|\b0\d|\d{4}", text, _FLAGS):
        raise source.error(0, "these bytes may be decimal; write them as 0x13, or call from_bytes")
    nibbles: list[str] = []
    count = 0
    for group in _BYTE_GROUP.finditer(text, start, end):
        digits = group["digits"]
        if digits is None:
            break
        at = group.start("digits")
        if group["prefix"] and len(digits) > 2 and (nibbles or is_list):
            cause = f"{quote(digits)} is a word, whose byte order is unknown, and not a byte"
            raise source.error(at, cause)
        if group["prefix"]:
            digits = digits.zfill(2)
        if len(digits) % 2 and len(digits) < _LONG_RUN and not count % 2:
            raise source.error(at, f"a byte takes two digits, but this group has {len(digits)}")
        count += len(digits)
        if count > 2 * needed and source.text[group.end() : end].strip():
            cause = f"there are more than the {2 * needed} digits that r={r} takes"
            raise source.outside_ring(at, cause)
        nibbles.append(digits)
    if group.end() < end:
        raise source.unexpected(group.end(), "a hexadecimal digit")
    if count != 2 * needed:
        cause = f"there are {count} digits, but r={r} takes {2 * needed}, for {needed} bytes"
        raise source.outside_ring(end, cause)
    return bytes.fromhex("".join(nibbles))


def read_hex(source: Source, request: Request) -> int:
    r = request.r
    return _from_bytes(source, r, _hex_bytes(source, r))


def read_hex_msb(source: Source, request: Request) -> int:
    r = request.r
    return _from_bytes(source, r, _hex_bytes(source, r).translate(_REVERSED_BYTES))


def _from_bytes(source: Source, r: int, data: bytes) -> int:
    return within_ring(source, r, int.from_bytes(data, "little"), max(0, len(source.text) - 2))


def write_hex(value: int, r: int) -> str:
    return value.to_bytes((r + 7) // 8, "little").hex()


def write_hex_msb(value: int, r: int) -> str:
    return value.to_bytes((r + 7) // 8, "little").translate(_REVERSED_BYTES).hex()


def read_ntl_hex(source: Source, request: Request) -> int:
    r = request.r
    text = source.text
    if text[:2].lower() != "0x":
        raise source.unexpected(0, "NTL's prefix 0x")
    nibbles = _run_of_digits(source, 2, len(text), 16)
    return within_ring(source, r, int(nibbles[::-1], 16), len(text) - 1)


def write_ntl_hex(value: int, r: int) -> str:
    return "0x" + f"{value:x}"[::-1]
