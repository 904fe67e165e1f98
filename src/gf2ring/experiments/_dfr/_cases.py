"""From the arguments of an experiment to its cases: every combination of values, checked."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from gf2ring import Poly, mdpc
from gf2ring._util.checks import integer
from gf2ring.experiments._dfr._probes import algorithm_digest, rule_digest, sampler_digests
from gf2ring.experiments._dfr._settings import OPTIONS_WITH_COLUMNS, Setting
from gf2ring.experiments._dfr._streams import Errors, Keys, Stream, make_stream
from gf2ring.experiments._engine._settings import combinations, sizes_of, values_of
from gf2ring.mdpc._settings import KEYWORDS, defaults_of, refuse_unknown
from gf2ring.mdpc._table import ALGORITHMS, OPTIONS


class Case(NamedTuple):
    """A decoder, and the trials to run it on."""

    decoder: mdpc.Decoder
    stream: Stream
    keys: Keys
    errors: Errors

    @property
    def memory(self) -> int:
        """The bytes that a worker needs for sum-product's messages, the only large item."""
        r, d, _, blocks = self.stream[:4]
        return 8 * blocks * r * d * (self.decoder.algorithm == "sum_product")

    @property
    def functions(self) -> list[Any]:
        """Its parts that can hold a user's code."""
        samplers = [part for part in (self.keys, self.errors) if isinstance(part, mdpc.Sampler)]
        return [self.decoder.algorithm, self.decoder.threshold, *samplers]

    def setting(self) -> Setting:
        """Return what results record of it. This runs the user's functions on their probes."""
        decoder, stream, sizes = self.decoder, self.stream, self.stream[:4]
        options = dict(decoder._options())
        names = {key: options.pop(key, None) for key in ("algorithm", "threshold")}
        fields = {key: options.pop(key, None) for key in ("iterations", *OPTIONS_WITH_COLUMNS)}
        fields |= {key: getattr(value, "name", value) for key, value in names.items()}
        fields |= {"keys": stream.keys_name, "errors": stream.errors_name}
        if stream.keys.sampler or stream.errors.sampler:
            for role, digest in zip(("keys", "errors"), sampler_digests(stream), strict=True):
                if isinstance(sampler := getattr(self, role), mdpc.Sampler):
                    fields[role] += f":{digest}:{sampler._share(sizes)!r}"
        return Setting(
            *sizes[:3],
            threshold_digest=rule_digest(decoder),
            steps=decoder.steps,
            blocks=stream.blocks,
            algorithm_digest=algorithm_digest(decoder),
            options=tuple(sorted(options.items())),
            **fields,
        )

    def probe(self) -> dict[str, str]:
        """Return the digests of the user's functions, as they behave in this process."""
        return self.setting().code()


def check_names(options: Mapping[str, Any], function: Callable[..., Any]) -> None:
    """Refuse a keyword that is neither a decoder's nor ``function``'s, and name the nearest."""
    parameters = inspect.signature(function).parameters.values()
    own = [p.name for p in parameters if p.kind is not p.VAR_KEYWORD]
    refuse_unknown(f"{function.__name__}()", options, dict.fromkeys([*own, *KEYWORDS]))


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
) -> dict[Setting, Case]:
    """Return a case for each combination of the values, by its setting. r changes fastest.

    Of several algorithms, each gets the options that it has a use for. An option that none of
    them uses is refused.
    """
    seed = integer("seed", seed, 0)
    given = {"blocks": 2, "d": d, "t": t, "keys": keys, "errors": errors, "algorithm": "bgf"}
    lists = {name: _values(name, value) for name, value in (given | options).items()}
    lists["r"] = sizes_of(r)
    choices = combinations(lists)
    unused = [_unused(chosen) for chosen in choices]
    never_used = set.intersection(*unused)
    found = []
    for chosen, names in zip(choices, unused, strict=True):
        classes = chosen.pop("keys"), chosen.pop("errors")
        for name in names - never_used:
            del chosen[name]
        decoder = mdpc.Decoder(**chosen, backend=backend)
        stream = make_stream(decoder.r, decoder.d, decoder.t, seed, *classes, decoder.blocks)
        found.append(Case(decoder, stream, *classes))
    by_setting: dict[Setting, Case] = {}
    for case in found:
        if by_setting.setdefault(setting := case.setting(), case).functions != case.functions:
            raise ValueError(
                f"Two functions have the same name and digest ({' and '.join(setting.code())}), "
                "so their counts would be one. Give each a name of its own."
            )
    return by_setting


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
    values = [given] if isinstance(given, Poly) else values_of(name, given)
    if values[0] is given:
        return values
    if name == "keys" and any(isinstance(block, Poly) and not block.shape for block in values):
        return [values]
    if name in OPTIONS and OPTIONS[name].kind == "pair":
        return values if any(isinstance(value, Iterable) for value in values) else [values]
    return values
