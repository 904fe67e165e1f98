"""From the arguments of an experiment to its cases: lists multiply out, and all is checked."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any, NamedTuple

from gf2ring import Poly, mdpc
from gf2ring._util.checks import integer
from gf2ring.experiments._arguments import is_several, sizes_of
from gf2ring.experiments._settings import Setting, defaults_of
from gf2ring.experiments._streams import Stream, make_stream
from gf2ring.mdpc._table import ALGORITHMS, OPTIONS

DECODER_OPTIONS = ("blocks", "algorithm", "threshold", "iterations", *OPTIONS, "backend")


class Case(NamedTuple):
    """A decoder, the trials that it meets, and the name of the two in results."""

    setting: Setting
    decoder: mdpc.Decoder
    stream: Stream


def check_names(options: Mapping[str, Any], function: Callable[..., Any]) -> None:
    """Refuse a keyword that is neither a decoder's nor ``function``'s, and name the nearest."""
    parameters = inspect.signature(function).parameters.values()
    own = [p.name for p in parameters if p.kind is not p.VAR_KEYWORD]
    known = list(dict.fromkeys([*own, *DECODER_OPTIONS]))
    for name in options:
        if name not in known:
            near = difflib.get_close_matches(name, known, 1)
            hint = f"Did you mean '{near[0]}'?" if near else f"It takes {', '.join(known)}."
            raise TypeError(f"{function.__name__}() has no argument '{name}'. {hint}")


def cases(
    r: Any,
    d: Any,
    t: Any,
    *,
    seed: int,
    keys: Any = "fresh",
    errors: Any = "uniform",
    backend: str | None = None,
    **options: Any,
) -> list[Case]:
    """Return a case for each combination of the values, without repeats. r changes fastest.

    Of several algorithms, each gets the options that it has a use for. An option that none of
    them uses is refused.
    """
    seed = integer("seed", seed, 0)
    given = {"blocks": 2, "d": d, "t": t, "keys": keys, "errors": errors, "algorithm": "bgf"}
    lists = {name: _values(name, value) for name, value in (given | options).items()}
    lists["r"] = sizes_of(r)
    combinations = [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]
    unused = [_unused(chosen) for chosen in combinations]
    never_used = set.intersection(*unused)
    found: dict[Setting, Case] = {}
    for chosen, names in zip(combinations, unused, strict=True):
        classes = chosen.pop("keys"), chosen.pop("errors")
        for name in names - never_used:
            del chosen[name]
        decoder = mdpc.Decoder(**chosen, backend=backend)
        stream = make_stream(decoder.r, decoder.d, decoder.t, seed, *classes, decoder.blocks)
        setting = Setting.of(decoder, stream)
        found.setdefault(setting, Case(setting, decoder, stream))
    return list(found.values())


def _unused(chosen: Mapping[str, Any]) -> set[str]:
    """Return the options in a combination that its decoder has no use for."""
    algorithm = chosen["algorithm"]
    row = ALGORITHMS.get(algorithm) if isinstance(algorithm, str) else None
    asks = row is not None and row.uses_threshold
    defaults = defaults_of(algorithm, chosen.get("threshold") if asks else None)
    unused = OPTIONS.keys() - defaults
    if not asks:
        unused.add("threshold")
    if "ties" in defaults and (chosen.get("ties") or defaults["ties"]) == "lowest":
        unused.add("draw_seed")
    return unused & chosen.keys()


def _values(name: str, given: Any) -> list[Any]:
    """Return the values of one argument. A key is a sequence itself, and so is a pair."""
    if isinstance(given, Poly) or not is_several(given):
        return [given]
    values = list(given)
    if not values:
        raise ValueError(f"'{name}' is empty; give at least one value.")
    if name == "keys" and any(isinstance(block, Poly) and not block.shape for block in values):
        return [values]
    if name in OPTIONS and OPTIONS[name].kind == "pair":
        return values if any(isinstance(value, Iterable) for value in values) else [values]
    return values
