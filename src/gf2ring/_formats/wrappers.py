"""Reads what other tools print around an element and its entries, and checks what that declares."""

from __future__ import annotations

import re

from gf2ring._formats.source import WINDOW, Source, quote
from gf2ring._formats.typography import FROM_SUPERSCRIPT

_MOST_LAYERS = 8
_FLAGS = re.IGNORECASE | re.ASCII

_RESIDUE = re.compile(
    r"\b(?:Mod|nmod|fmpz_mod|GF)\(\s*(?P<value>\d{1,9})\s*,\s*(?:order=)?(?P<modulus>\d{1,9})\s*\)",
    _FLAGS,
)
_INTEGER = re.compile(r"\b(?:(?:np|numpy)\.\w{1,12}|Integer|mpz|fmpz)\((-?[\d.]+)\)", _FLAGS)
_ZERO = re.compile(r"(?<![\w^])0\*Z\(2\)|\b(?:np\.)?False_?\b", _FLAGS)
_ONE = re.compile(r"\bZ\(2\)(?:\^0\b)?|\b(?:np\.)?True_?\b", _FLAGS)
_NOISE = re.compile(r"(?<=\d) mod 2\b(?![.,]?\d)|(?<=\[) ?GF\(2\) ?\|", _FLAGS)

# The format that each call implies, if it does. The names are in lower case.
_CALLS: dict[str, str | None] = {
    **dict.fromkeys(("array", "asarray", "tensor", "matrix", "vector", "vecsmall", "gf", "gf2")),
    **dict.fromkeys(("list", "tuple", "set", "frozenset", "r")),
    **dict.fromkeys(("nmod_poly", "fmpz_poly", "fmpz_mod_poly", "polrev", "from_bits"), "bits"),
    **dict.fromkeys(("poly", "purepoly", "pol", "dmp", "dup_flint"), "bits_descending"),
    **dict.fromkeys(("degrees", "from_support"), "support"),
    **dict.fromkeys(("mod", "str"), "algebraic"),
}
_CALL = re.compile(
    r"(?:Ring\((?P<r>\d{1,9})\)\.)?(?:[a-z]\w*\.){0,2}(?P<name>[a-z]\w*)\s*(?P<open>(?:\{\s*)?\()",
    _FLAGS,
)
_OWN_CALL = re.compile(r"(?:r=)?(?P<r>\d{1,9}),(?P<format>support|bits)=", _FLAGS)
_BINARY_FIELD = r"(?:(?:galois\.)?(?:GF|FF|FiniteField)\(2\)|(?:GF|F|Z)_?\{?[2₂]\}?)"
_HARMLESS_ARGUMENT = re.compile(
    rf"(?:field=|domain=)?(?:{_BINARY_FIELD}|ZZ?)|(?:modulus=|order=)?2|fmpz_mod_poly_ctx\(2\)"
    r"|dtype=[\w.<>]+|shape=\(\d+\)|[a-z](?:bar|_?\d+)?|alpha|",
    _FLAGS,
)

_EQUATION_NUMBER = re.compile(r"(?<=[\w)}⁰¹²³⁴-⁹.,])(?<!mod)\s+\(\d+(?:\.\d+)*[a-z]?\)\Z")
_MODULUS = re.compile(r"(?:\(\s*)?\bmod(?:ulo)?\b(?P<modulus>[^\n]+)\Z", _FLAGS)
_MEMBERSHIP = re.compile(r"(?:∈|\b(?:in|over)\b)(?P<ring>[^\n]+)\Z", _FLAGS)
_RING = re.compile(rf"R|{_BINARY_FIELD}(?:\[\w+\](?:/(?P<modulus>.+))?)?", _FLAGS)
_CYCLIC = re.compile(r"(?:1\+)?(?:1\*)?[^\W\d]+\^?(?P<r>\d{1,9}|(?<=\^)[rnp])(?P<one>[-+]1)?")


def unwrap_entries(source: Source) -> None:
    """Write `Mod(1, 2)`, `Z(2)^0`, `np.int64(1)` and `True` as the number that they are."""

    def residue(match: re.Match[str]) -> str:
        if match["modulus"] != "2":
            cause = f"coefficients must be modulo 2, but this one is modulo {match['modulus']}"
            raise source.error(match.start(), cause)
        return match["value"]

    source.replace(_RESIDUE, residue, if_any="(")
    source.replace(_INTEGER, lambda match: match[1], if_any="(")
    source.replace(_ZERO, "0", if_any="(sS")
    source.replace(_ONE, "1", if_any="(tT")
    source.replace(_NOISE, if_any="|mM")


def unwrap_calls(source: Source, r: int) -> None:
    """Keep the element in `Poly(x + 1, GF(2))` or `array([0, 1], dtype=uint8)`."""
    for _ in range(_MOST_LAYERS):
        if re.match(r"\(\s*array\(", source.text) and source.text.endswith(",)"):  # np.nonzero
            source.keep(1, -2)
        call = _CALL.match(source.text, 0, WINDOW)
        if not call or call["name"].lower() not in _CALLS:
            return
        text = source.text.removesuffix("}").rstrip() if "{" in call["open"] else source.text
        if not text.endswith(")"):
            return
        _check_r(source, 0, call["r"], r)
        _keep_first_argument(source, r, call["name"].lower(), call.end(), len(text) - 1)


def _keep_first_argument(source: Source, r: int, name: str, start: int, end: int) -> None:
    """The element is the list among the arguments, or else the first of them."""
    text, implied = source.text, _CALLS[name]
    first, last = text.find("[", start, end), text.rfind("]", start, end) + 1
    if not 0 <= first < last:
        first, last = start, end
        if implied in ("algebraic", "bits_descending"):
            implied, comma = "algebraic", text.find(",", start, end)
            last = end if comma < 0 else comma
    before, after = (
        re.sub(r"""[\s'"]""", "", part) for part in (text[start:first], text[last:end])
    )
    if own := _OWN_CALL.fullmatch(before):
        _check_r(source, start, own["r"], r)
        before, implied = "", own["format"].lower()
    if name == "mod":
        _check_modulus(source, last, after[1:], r)
    else:
        for offset, arguments in ((start, before), (last, after)):
            for argument in arguments[:WINDOW].replace(",)", ")").split(","):
                if not _HARMLESS_ARGUMENT.fullmatch(argument) or len(arguments) > WINDOW:
                    cause = f"the element must be over GF(2), but comes with {quote(argument)}"
                    raise source.error(offset, cause)
    source.implied_format = source.implied_format or implied
    source.keep(first, last)


def remove_context(source: Source, r: int) -> None:
    """Remove a closing `mod x^r - 1`, `in GF(2)[x]` or equation number, if it suits this ring."""

    def ending(pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(source.text, max(1, len(source.text) - WINDOW))

    if not re.search(r"[+^⁰¹²³⁴-⁹]|\*\*", source.text):
        return
    if number := ending(_EQUATION_NUMBER):
        source.keep(0, len(source.text[: number.start()].rstrip(".,")))
    if membership := ending(_MEMBERSHIP):
        ring = _RING.fullmatch("".join(membership["ring"].split()))
        if not ring:
            cause = f"the element must be over GF(2), not {quote(membership['ring'].strip())}"
            raise source.error(membership.start(), cause)
        _check_modulus(source, membership.start(), ring["modulus"] or "2", r)
        source.keep(0, membership.start())
    if modulus := ending(_MODULUS):
        _check_modulus(source, modulus.start(), modulus["modulus"], r)
        source.keep(0, modulus.start())


def _check_modulus(source: Source, offset: int, modulus: str, r: int) -> None:
    plain = re.sub(r"[\s(){}<>⟨⟩]", "", modulus).replace("**", "^").translate(FROM_SUPERSCRIPT)
    for part in plain[:WINDOW].split(","):
        cyclic = _CYCLIC.fullmatch(part)
        if cyclic and bool(cyclic["one"]) != part.startswith("1+"):
            _check_r(source, offset, cyclic["r"] if cyclic["r"].isdigit() else None, r)
        elif part != "2":
            cause = f"the modulus must be x^{r} - 1, but is {quote(modulus.strip())}"
            raise source.error(offset, cause)


def _check_r(source: Source, offset: int, declared: str | None, r: int) -> None:
    if declared is not None and int(declared) != r:
        raise source.error(offset, f"the text is for r={int(declared)}, but this ring has r={r}")
