"""Threshold rules as one word of text, for command lines and for comments in files."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from gf2ring._util.checks import show
from gf2ring.mdpc._line import plain
from gf2ring.mdpc._threshold import BUILT_IN_RULES, Threshold

THRESHOLD_SYNTAX = (
    f"{', '.join(BUILT_IN_RULES)}, an integer, fitted:R:D:T[:BLOCKS], or affine:A:B:MINIMUM[:up] "
    "for max(floor(A S + B), MINIMUM), which may also be written A,B,MINIMUM. After affine:, each "
    "of the three may list a value for each step, as in 15,13.5"
)


def parse_threshold(text: str) -> str | Threshold:
    """Return the rule that a text in `THRESHOLD_SYNTAX` stands for."""
    if text in BUILT_IN_RULES:
        return text
    make: Callable[..., Threshold]
    arguments: tuple[Any, ...]
    try:
        match text.split(":") if ":" in text else ["", *text.split(",")]:
            case ["", value]:
                make, arguments = _affine, ([0], [int(value)], [None], "down")
            case ["" | "affine", a, b, minimum, *rounding] if rounding in ([], ["up"], ["down"]):
                minima = [None if word == "none" else int(word) for word in minimum.split(",")]
                make, arguments = _affine, (_numbers(a), _numbers(b), minima, *rounding)
            case ["fitted", *sizes] if len(sizes) in (3, 4):
                make, arguments = Threshold.fitted, tuple(map(int, sizes))
            case _:
                raise ValueError
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"{show(text)} is no threshold. Expected {THRESHOLD_SYNTAX}") from None
    return make(*arguments)


def _numbers(text: str) -> list[float | Fraction]:
    return [Fraction(word) if "/" in word else float(word) for word in text.split(",")]


def _affine(a: list[Any], b: list[Any], minimum: list[Any], rounding: str = "down") -> Threshold:
    a, b, minimum = (values if len(values) > 1 else values[0] for values in (a, b, minimum))
    return Threshold.affine(a, b, minimum, rounding=rounding)


def threshold_text(rule: Threshold) -> str | None:
    """Return the text that `parse_threshold` reads as this rule. A function has none."""
    if not rule._lines:
        return None
    columns = zip(*((plain(a), plain(b), least) for a, b, least, _ in rule._lines), strict=True)
    words = (",".join(map(str, values)).lower() for values in columns)
    return ":".join(["affine", *words]) + ":up" * (rule.rounding == "up")
