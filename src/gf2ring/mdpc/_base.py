"""What mdpc.Decoder and its two-block form, bike.Decoder, have in common."""

from __future__ import annotations

import copy
import dataclasses
import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gf2ring._core import mdpc as _native
from gf2ring._core.simulator import DrivenTrials
from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._ring.words import check_fits
from gf2ring._util.backends import resolve_backend, stored_backend
from gf2ring._util.checks import pickle_version
from gf2ring.mdpc import _trace
from gf2ring.mdpc._algorithm import FLIPS, WEIGHT, Algorithm, Trials, batch_size
from gf2ring.mdpc._elements import common_shape, rows
from gf2ring.mdpc._settings import Settings, defaults_of, resolve
from gf2ring.mdpc._table import OPTIONS
from gf2ring.mdpc._threshold import DIGEST_STEPS, Threshold

_PICKLE_FORMAT = 2

_Words = NDArray[np.uint64]
# Estimates, successes, the records of the steps, and the estimates after each step.
_Results = tuple[_Words, NDArray[np.bool_], NDArray[np.int32], _Words]
_Self = TypeVar("_Self", bound="DecoderBase")


class DecoderBase:
    """A decoder's settings. Each option is an attribute too, which is None if it is not used."""

    __slots__ = ("_backend", "_requested_backend", "_settings")
    _settings: Settings

    def __init__(
        self,
        r: int,
        d: int,
        t: int,
        *,
        blocks: int = 2,
        algorithm: str | Algorithm = "bgf",
        threshold: str | int | Threshold | None = None,
        iterations: int | None = None,
        backend: str | None = None,
        **options: Any,
    ) -> None:
        self._settings = resolve((r, d, t, blocks), threshold, algorithm, iterations, options)
        self._use_backend(backend)

    def _use_backend(self, requested: str | None) -> None:
        self._backend = resolve_backend(requested)
        self._requested_backend = requested

    @property
    def _native(self) -> _native.Settings:
        return self._settings.native()

    @property
    def r(self) -> int:
        """The block size."""
        return self._settings.r

    @property
    def d(self) -> int:
        """The weight of each block of the key."""
        return self._settings.d

    @property
    def t(self) -> int:
        """The weight of the error."""
        return self._settings.t

    @property
    def blocks(self) -> int:
        """The number of blocks of the key and of the error."""
        return self._settings.blocks

    @property
    def threshold(self) -> str | Threshold | None:
        """The threshold rule, if the algorithm uses one."""
        return self._settings.threshold

    @property
    def algorithm(self) -> str | Algorithm:
        """The algorithm's name, or the user's own."""
        return self._settings.algorithm

    @property
    def iterations(self) -> int | None:
        """The number of iterations, as the literature counts them. None is no limit."""
        return self._settings.iterations

    @property
    def steps(self) -> int | None:
        """The number of steps, each of which counts and flips once."""
        return None if self.iterations is None else self._native.steps()

    @property
    def backend(self) -> str:
        """The backend that decodes."""
        return self._backend

    @property
    def constant_time(self) -> bool:
        """Whether the native part of ``decode`` reveals only shapes and settings."""
        rule = self.threshold
        fixed = bool(rule._lines) if isinstance(rule, Threshold) else rule != "model"
        return fixed and isinstance(self.algorithm, str) and self._native.has_constant_time_steps()

    def __getattr__(self, name: str) -> Any:
        if name in OPTIONS:
            return dict(self._settings.options).get(name)
        raise AttributeError(f"'Decoder' object has no attribute {name!r}", name=name, obj=self)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *OPTIONS})

    def _decode(
        self, h: Poly, syndrome: Poly, trace: bool | str
    ) -> tuple[Poly, bool | NDArray[np.bool_], np.recarray[Any, Any] | None]:
        """Return the error, the success and the trace, for elements that have been checked."""
        if self.model_errors == "true":
            raise ValueError(
                "model_errors='true' needs the error itself, which only a simulation has: "
                "use experiments.dfr or experiments.failures"
            )
        detail = _trace.detail_of(trace)
        shape = common_shape({"h": h.shape[:-1], "syndrome": syndrome.shape})
        count = math.prod(shape)
        check_fits((*shape, self.blocks), self.r // 8)
        if detail:
            dtype = _trace.record_type(self, detail)
            check_fits((*shape, self.steps or 1), dtype.itemsize)

        def operands(start: int, stop: int) -> tuple[int, _Words, _Words]:
            keys = rows(h.words, 2, shape, start, stop)
            return stop - start, keys, rows(syndrome.words, 1, shape, start, stop)

        if isinstance(self.algorithm, Algorithm):
            results = self._decode_by_function(count, operands, detail)
            kinds = ["own"] * results[2].shape[1]
        else:
            native = self._native
            results = native.decode(self._backend, *operands(0, count), detail)
            kinds = [kind for kind, _ in native.list_steps(native.steps() if detail else 0)]

        def shaped(array: NDArray[Any]) -> NDArray[Any]:
            return array.reshape((*shape, *array.shape[1:]))

        estimates, successes, records, history = results
        steps = _trace.make_trace(dtype, kinds, shaped(records)) if detail else None
        if steps is not None and detail == _trace.FULL:
            _trace.fill_arrays(steps, h, syndrome, Poly._wrap(h.ring, shaped(history)))
        success = shaped(successes) if shape else bool(successes[0])
        return Poly._wrap(h.ring, shaped(estimates)), success, steps

    def _decode_by_function(
        self, count: int, operands: Callable[[int, int], tuple[int, _Words, _Words]], detail: int
    ) -> _Results:
        native = DrivenTrials(self._native, self._backend)
        estimates = np.empty((count, self.blocks, -(-self.r // 64)), np.uint64)
        successes = np.empty(count, np.bool_)
        logs: dict[tuple[int, int], list[tuple[NDArray[np.uint32], Any]]] = {}

        def log() -> None:
            if detail:
                logs[start, stop].append((native.status(), detail > 1 and native.estimates()))

        for start in range(0, count, batch_size(self)):
            stop = min(start + batch_size(self), count)
            native.begin_syndromes(*operands(start, stop))
            logs[start, stop] = []
            log()
            self._drive(native, log)
            estimates[start:stop] = native.estimates()
            successes[start:stop] = native.status()[:, WEIGHT] == 0

        # Where the function stopped early, its last state stands for the later steps.
        steps = (self.steps or max(map(len, logs.values()), default=1) - 1) if detail else 0
        records = np.zeros((count, steps, 3), np.int32)
        history = np.empty((count * (detail > 1), steps, *estimates.shape[1:]), np.uint64)
        for (start, stop), states in logs.items():
            for step in range(steps):
                (before, _), (after, estimate) = (
                    states[min(step + k, len(states) - 1)] for k in (0, 1)
                )
                records[start:stop, step, 1] = after[:, FLIPS] - before[:, FLIPS]
                records[start:stop, step, 2] = after[:, WEIGHT]
                history[start:stop, step] = estimate
        return estimates, successes, records, history

    def _drive(self, native: DrivenTrials, after_flip: Callable[[], None]) -> None:
        """Let the user's function decode trials that have begun."""
        assert isinstance(self.algorithm, Algorithm)
        ring = Ring(self.r, backend=self._backend)
        self.algorithm._run(Trials(native, self, ring, after_flip, self.iterations))

    def _rule_digest(self) -> str:
        """Return the digest of a `Threshold`'s values, or "" for any other rule."""
        if not isinstance(self.threshold, Threshold):
            return ""
        return self.threshold._digest(self, self._rule_steps(DIGEST_STEPS))

    def _rule_steps(self, most: int) -> list[int]:
        """Return those of the first `most` steps that ask the threshold rule."""
        return [step for step, (_, asks) in enumerate(self._native.list_steps(most)) if asks]

    def _with_iterations(self: _Self, iterations: int) -> _Self:
        """Return the same decoder with another limit. No step depends on the limit."""
        other = copy.copy(self)
        other._settings = dataclasses.replace(self._settings, iterations=iterations)
        return other

    def _options(self) -> dict[str, Any]:
        """Return the keyword arguments that describe the decoder, but for blocks and backend."""
        defaults = defaults_of(self.algorithm, self.threshold)
        named = {name: getattr(self, name) for name in ("threshold", "algorithm", "iterations")}
        return {name: value for name, value in named.items() if value is not None} | {
            name: value
            for name, value in self._settings.options
            if not (OPTIONS[name].implicit and value == defaults[name])
        }

    def __repr__(self) -> str:
        options = ({} if self.blocks == 2 else {"blocks": self.blocks}) | self._options()
        listed = ", ".join(f"{name}={value!r}" for name, value in options.items())
        return f"Decoder({self.r}, {self.d}, {self.t}, {listed})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, DecoderBase):
            return NotImplemented
        return self._settings == other._settings

    def __hash__(self) -> int:
        return hash(self._settings)

    def __getstate__(self) -> dict[str, Any]:
        return {
            "format": _PICKLE_FORMAT,
            "sizes": (self.r, self.d, self.t, self.blocks),
            "options": self._options(),
            "backend": self._requested_backend,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle of version 1 has called the constructor, and holds the backend alone.
        version = state.get("format", 1)
        pickle_version("Decoder", version, _PICKLE_FORMAT)
        if version > 1:
            options = dict(state["options"])
            named = [options.pop(name, None) for name in ("threshold", "algorithm", "iterations")]
            self._settings = resolve(state["sizes"], named[0], named[1], named[2], options)
        self._use_backend(stored_backend(state["backend"]))
