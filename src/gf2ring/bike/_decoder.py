"""Bit-flipping decoders for quasi-cyclic MDPC codes with two blocks."""

from __future__ import annotations

import dataclasses
import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring._ring.poly import Poly
from gf2ring._util.backends import resolve_backend, stored_backend
from gf2ring.bike._settings import DEFAULT_GRAY_MARGIN, resolve
from gf2ring.bike._threshold import Threshold

_MEASURED = ("threshold", "flips", "syndrome_weight")  # in the native order
_TRACE = np.dtype([("step", np.int64), ("kind", "U8"), *((name, np.int64) for name in _MEASURED)])


class Decoded(NamedTuple):
    """What `Decoder.decode` found."""

    e0: Poly
    """The first block of the estimated error, after the last step."""
    e1: Poly
    """The second block."""
    success: bool | NDArray[np.bool_]
    """Whether ``e0 * h0 + e1 * h1`` is the syndrome."""
    trace: np.recarray[Any, Any] | None
    """A record for each step, along the last axis, if that was asked for."""

    def __repr__(self) -> str:
        if isinstance(self.success, bool):
            return f"<Decoded: r={self.e0.r}, success={self.success}>"
        return (
            f"<Decoded: r={self.e0.r}, shape={self.success.shape}, "
            f"{np.count_nonzero(self.success)} of {self.success.size} succeeded>"
        )


Decoded.__module__ = "gf2ring.bike"


class Decoder:
    """A bit-flipping decoder: it looks for sparse (e0, e1) with e0 h0 + e1 h1 = syndrome.

    The counter of a position is the number of unsatisfied checks that it takes part in. Each step
    flips the positions whose counter reaches a threshold. With a level's rule, every algorithm is
    constant-time. With ``"model"`` or a `Threshold`, none is.

    Args:
        r: The block size.
        d: The weight of h0 and of h1.
        t: The weight of the error. Only ``"model"`` and a `Threshold` use it.
        threshold: ``"level1"``, ``"level3"``, ``"level5"``, ``"model"`` or a `Threshold`.
        algorithm: ``"bgf"``, ``"bg"``, ``"classic"``, ``"backflip"`` or ``"bike_flip"``.
        iterations: As the literature counts them: a black-gray iteration is three steps. None
            means 5 for ``"bgf"`` and 7 for ``"bike_flip"``; the others need it.
        gray_margin: For ``"bgf"`` and ``"bg"``, how far short of the threshold gray reaches.
        masked_threshold: Their threshold for black and gray positions. None means (d + 1)//2 + 1.
        delta: The margin of ``"bike_flip"``. None means the level's.
        lifetime: (c0, c1) for ``"backflip"``: a flip is undone after
            floor(c0 + c1 (counter - threshold)) steps, kept within 1 to 5. None means the level's.
        backend: As for `Ring`. Every backend gives the same results.

    The arguments are also attributes, resolved. Those that the algorithm does not use are None.

    Examples:
        >>> from gf2ring import Ring
        >>> R = Ring(12323)
        >>> h0, h1 = R.random(2, weight=71, seed=1)
        >>> e0, e1 = R.random(2, weight=67, seed=1)
        >>> out = Decoder(12323, 71, 134, threshold="level1").decode(h0, h1, e0 * h0 + e1 * h1)
        >>> out.success, out.e0 == e0, out.e1 == e1
        (True, True, True)
    """

    __module__ = "gf2ring.bike"
    __slots__ = ("_backend", "_native", "_requested_backend", "_settings")

    def __init__(
        self,
        r: int,
        d: int,
        t: int,
        *,
        threshold: str | Threshold,
        algorithm: str = "bgf",
        iterations: int | None = None,
        gray_margin: int | None = DEFAULT_GRAY_MARGIN,
        masked_threshold: int | None = None,
        delta: int | None = None,
        lifetime: tuple[float, float] | None = None,
        backend: str | None = None,
    ) -> None:
        self._settings = resolve(
            r,
            d,
            t,
            threshold,
            algorithm,
            iterations,
            gray_margin,
            masked_threshold,
            delta,
            lifetime,
        )
        self._native = self._settings.native()
        self._use_backend(backend)

    def _use_backend(self, requested: str | None) -> None:
        self._backend = resolve_backend(requested)
        self._requested_backend = requested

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
    def threshold(self) -> str | Threshold:
        """The threshold rule."""
        return self._settings.threshold

    @property
    def algorithm(self) -> str:
        """The algorithm's name."""
        return self._settings.algorithm

    @property
    def iterations(self) -> int:
        """The number of iterations, as the literature counts them."""
        return self._settings.iterations

    @property
    def steps(self) -> int:
        """The number of steps, each of which counts and flips once."""
        return self._settings.steps

    @property
    def gray_margin(self) -> int | None:
        """How far short of the threshold a gray position's counter may be."""
        return self._settings.gray_margin

    @property
    def masked_threshold(self) -> int | None:
        """The threshold of the steps on black and gray positions."""
        return self._settings.masked_threshold

    @property
    def delta(self) -> int | None:
        """BIKE-Flip's margin."""
        return self._settings.delta

    @property
    def lifetime(self) -> tuple[float, float] | None:
        """Backflip's (c0, c1)."""
        return self._settings.lifetime

    @property
    def backend(self) -> str:
        """The backend that decodes."""
        return self._backend

    def decode(self, h0: Poly, h1: Poly, syndrome: Poly, trace: bool = False) -> Decoded:
        """Estimate the error behind a syndrome. The three arguments broadcast.

        Args:
            h0: The first block of the key, of weight d.
            h1: The second block.
            syndrome: ``e0 * h0 + e1 * h1``. For a BIKE ciphertext that is ``c0 * h0``.
            trace: Whether to record each step: its ``step``, ``kind``, ``threshold``, number of
                ``flips``, and the ``syndrome_weight`` after it. Once the syndrome is zero nothing
                flips, and the last three are 0.

        Returns:
            ``e0``, ``e1``, ``success`` (the residual syndrome is zero) and ``trace``.
        """
        operands = {"h0": h0, "h1": h1, "syndrome": syndrome}
        for name, operand in operands.items():
            self._check_element(name, operand)
        self._check_weight("h0", h0)
        self._check_weight("h1", h1)
        try:
            shape = np.broadcast_shapes(h0.shape, h1.shape, syndrome.shape)
        except ValueError:
            shapes = ", ".join(f"{name} {operand.shape}" for name, operand in operands.items())
            raise ValueError(f"the shapes do not broadcast: {shapes}") from None

        e0, e1, success, records = self._native.decode(
            self._backend,
            math.prod(shape),
            _rows(h0, shape),
            _rows(h1, shape),
            _rows(syndrome, shape),
            bool(trace),
        )
        return Decoded(
            Poly._wrap(h0.ring, e0.reshape(*shape, e0.shape[-1])),
            Poly._wrap(h0.ring, e1.reshape(*shape, e1.shape[-1])),
            success.reshape(shape) if shape else bool(success[0]),
            self._trace(records, shape) if trace else None,
        )

    def _check_element(self, name: str, operand: object) -> None:
        if not isinstance(operand, Poly):
            raise TypeError(
                f"'{name}' must be a Poly, not {type(operand).__name__}: make one with "
                f"Ring({self.r}).from_support, from_bits or from_bytes"
            )
        if operand.r != self.r:
            raise ValueError(f"'{name}' has r={operand.r}, but the decoder has r={self.r}")

    def _check_weight(self, name: str, block: Poly) -> None:
        weights = np.asarray(block.weight)
        if (weights != self.d).any():
            first = tuple(np.argwhere(weights != self.d)[0].tolist())
            where = str(list(first)) if first else ""
            raise ValueError(
                f"'{name}{where}' has weight {weights[first]}, but the decoder has d={self.d}"
            )

    def _trace(self, records: NDArray[np.int32], shape: tuple[int, ...]) -> np.recarray[Any, Any]:
        trace = np.empty(records.shape[:2], _TRACE)
        trace["step"] = np.arange(self.steps)
        trace["kind"] = self._native.step_kinds()
        for column, name in enumerate(_MEASURED):
            trace[name] = records[..., column]
        return trace.reshape(*shape, self.steps).view(np.recarray)

    def _rule_digest(self) -> str:
        """Return the digest of a `Threshold`'s values, or "" for a built-in rule."""
        if isinstance(self.threshold, str):
            return ""
        kinds = enumerate(self._native.step_kinds())
        asked = (step for step, kind in kinds if kind not in ("black", "gray"))
        return self.threshold._digest(self.r, self.d, self.t, asked)

    def _options(self) -> dict[str, Any]:
        """Return the keyword arguments that the algorithm uses."""
        names = [field.name for field in dataclasses.fields(self._settings)][3:]
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self._options().items())
        return f"Decoder({self.r}, {self.d}, {self.t}, {options})"

    def __eq__(self, other: object) -> bool:
        return self._settings == other._settings if isinstance(other, Decoder) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._settings)

    def __reduce__(self) -> tuple[Any, ...]:
        constructor = functools.partial(Decoder, **self._options())
        return constructor, (self.r, self.d, self.t), {"backend": self._requested_backend}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._use_backend(stored_backend(state["backend"]))


def _rows(operand: Poly, shape: tuple[int, ...]) -> NDArray[np.uint64]:
    """Return the words of an element for each entry of ``shape``, or of one for them all."""
    words = operand.words
    if math.prod(operand.shape) == 1:
        return words
    return np.ascontiguousarray(np.broadcast_to(words, (*shape, words.shape[-1])))
