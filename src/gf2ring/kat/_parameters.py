"""A scheme's parameters as text: the flags of the command, and the comment in a file."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from gf2ring import mdpc
from gf2ring._util.checks import choice, show
from gf2ring.mdpc._table import ALGORITHMS, OPTIONS
from gf2ring.mdpc._threshold_text import THRESHOLD_SYNTAX, parse_threshold, threshold_text

Words: TypeAlias = dict[str, str]  # the text of each parameter, by its name


class Parameter(NamedTuple):
    help: str
    read: Callable[[str], Any] = int


_READERS: dict[str, Callable[[str], Any]] = {
    "int": int,
    "float": float,
    "choice": str,
    "pair": lambda text: tuple(map(float, text.split(","))),
    "bool": lambda text: choice("answer", text, ("yes", "no")) == "yes",
}
_FORMS = {"pair": ", as C0,C1", "bool": ": yes or no"}

DECODER = {
    "threshold": Parameter(THRESHOLD_SYNTAX, parse_threshold),
    "algorithm": Parameter(f"{', '.join(ALGORITHMS)} (default: bgf)", str),
    "iterations": Parameter("the decoder's iterations"),
} | {
    name: Parameter(option.description + _FORMS.get(option.kind, ""), _READERS[option.kind])
    for name, option in OPTIONS.items()
}


def flag(name: str) -> str:
    return "-" * min(len(name), 2) + name.replace("_", "-")


def read_values(scheme: str, parameters: Mapping[str, Parameter], words: Words) -> dict[str, Any]:
    values = {}
    for name, text in words.items():
        if name not in parameters:
            raise ValueError(f"{flag(name)[:40]} is no option of {scheme}")
        try:
            values[name] = parameters[name].read(text)
        except ValueError as error:
            cause = f"{show(text)} is no integer" if parameters[name].read is int else error
            raise ValueError(f"{flag(name)}: {cause}") from None
    return values


def text_of(value: Any) -> str | None:
    """Return the text that a parameter reads as this value. A function has none."""
    match value:
        case mdpc.Algorithm():
            return None
        case mdpc.Threshold():
            return threshold_text(value)
        case bool():
            return "yes" if value else "no"
        case tuple():
            return ",".join(map(str, value))
    return str(value)
