"""The record of a decoder's steps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gf2ring._ring.poly import Poly
from gf2ring._util.checks import show
from gf2ring.mdpc._elements import counters
from gf2ring.mdpc._threshold import Sizes

NONE, BRIEF, FULL = range(3)

_MEASURED = ("threshold", "flips", "syndrome_weight")  # in the native order


def _outline(steps: Any) -> str:
    """Return the repr of a full trace, or of one step, with its arrays named and not shown."""
    plain = np.asarray(steps)
    names = plain.dtype.names or ()
    hidden = [name for name in names if plain.dtype[name].shape]
    shown = [name for name in names if name not in hidden]
    numbers = np.array2string(plain[shown], separator=", ") if shown else ""
    return f"<trace of ({', '.join(shown)}), with the arrays {', '.join(hidden)}:\n{numbers}>"


def _as_type(step: np.void, kind: type[np.void]) -> Any:
    return np.asarray(step).view((kind, step.dtype))[()]


class _FullStep(np.record):  # type: ignore[misc]
    __repr__ = __str__ = pprint = _outline

    def __reduce__(self) -> Any:
        return _as_type(self, np.record).__reduce__()


class _FullTrace(np.recarray[Any, Any]):
    """Its counters and estimates give away the key and the error, so it does not print them."""

    __repr__ = __str__ = _outline

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return _as_type(found, _FullStep) if isinstance(found, np.record) else found

    def __reduce__(self) -> Any:
        return self.view(np.recarray).__reduce__()


def detail_of(trace: Any) -> int:
    """Return how much the argument ``trace`` asks for."""
    if not isinstance(trace, str):
        return BRIEF if trace else NONE
    if trace != "full":
        raise ValueError(f"'trace' must be False, True or 'full', but is {show(trace)}")
    return FULL


def record_type(sizes: Sizes, detail: int) -> np.dtype[np.void]:
    """Return the dtype of one step."""
    fields: list[Any] = [("step", np.int64), ("kind", "U8")]
    fields += [(name, np.int64) for name in _MEASURED]
    if detail == FULL:
        positions = (sizes.blocks, sizes.r)
        fields.append(("counters", np.min_scalar_type(sizes.d), positions))
        fields += [("syndrome", np.uint8, (sizes.r,)), ("estimate", np.uint8, positions)]
    return np.dtype(fields)


def make_trace(
    dtype: np.dtype[np.void], kinds: Sequence[str], records: NDArray[np.int32]
) -> np.recarray[Any, Any]:
    """Return the trace for native records of shape (..., steps, 3)."""
    trace = np.empty(records.shape[:-1], dtype)
    trace["step"] = np.arange(len(kinds))
    trace["kind"] = kinds
    for column, name in enumerate(_MEASURED):
        trace[name] = records[..., column]
    return trace.view(_FullTrace if "counters" in (dtype.names or ()) else np.recarray)


def fill_arrays(trace: np.recarray[Any, Any], h: Poly, syndrome: Poly, estimates: Poly) -> None:
    """Fill in a full trace from the estimate after each step, of shape (..., steps, blocks)."""
    left = syndrome
    for step in range(trace.shape[-1]):
        estimate = estimates[..., step, :]
        trace["counters"][..., step, :, :] = counters(h, left.reshape(*left.shape, 1))
        left = syndrome + (estimate * h).sum(-1)
        trace["syndrome"][..., step, :] = left.bits()
        trace["estimate"][..., step, :, :] = estimate.bits()
