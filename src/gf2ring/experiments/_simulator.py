"""The native simulator, on drawn trials and on the caller's own. It is variable-time."""

from __future__ import annotations

import threading
from concurrent.futures import CancelledError
from math import prod

import numpy as np
from numpy.typing import NDArray

from gf2ring import Poly
from gf2ring._core import simulator as native
from gf2ring.bike import Decoder
from gf2ring.experiments._records import Chunk
from gf2ring.experiments._streams import Stream, check_element, check_key

_SLICE_BYTES = 1 << 22


def simulate(
    decoder: Decoder, stream: Stream, start: int, stop: int, cancelled: threading.Event | None
) -> Chunk:
    """Run trials ``start`` to ``stop - 1``. This is the task that workers are sent."""

    def check() -> None:
        if cancelled is not None and cancelled.is_set():
            raise CancelledError

    failed = native.run_trials_vartime(
        decoder._native, decoder.backend, stream, start, stop - start, check
    )
    return Chunk(start, stop, start + np.flatnonzero(failed).astype(np.int64))


def failures(decoder: Decoder, h0: Poly, h1: Poly, e0: Poly, e1: Poly) -> bool | NDArray[np.bool_]:
    """Run the simulator on keys and errors of your choice, and say which trials fail.

    A trial decodes ``e0 * h0 + e1 * h1``, and fails unless the output is ``(e0, e1)``. The answers
    are those of ``decoder.decode``, but much sooner, in a time that depends on key and error.
    The four arguments broadcast. Errors may have any weight.

    Returns:
        A bool for a single trial, or else an array of them.

    Examples:
        >>> from gf2ring import Ring, bike
        >>> R = Ring(587)
        >>> h0, h1 = R.random(2, weight=15, seed=1)
        >>> errors = R.from_support([range(0, 30, 10), range(3)])
        >>> decoder = bike.Decoder(587, 15, 18, threshold="model")
        >>> failures(decoder, h0, h1, errors, R.zero).tolist()
        [False, False]
        >>> failures(decoder, h0, h1, h1, h0)  # a codeword has no syndrome
        True
    """
    if not isinstance(decoder, Decoder):
        raise TypeError(f"'decoder' must be a bike.Decoder, not {type(decoder).__name__}.")
    check_key(h0, h1, decoder.r, decoder.d)
    check_element("e0", e0, decoder.r)
    check_element("e1", e1, decoder.r)
    parts = (h0, h1, e0, e1)
    shape = np.broadcast_shapes(*(part.shape for part in parts))
    width = h0.words.shape[-1]
    words = [np.broadcast_to(part.words, (1, *shape, width)) for part in parts]
    failed = np.empty(prod(shape), np.bool_)
    size = max(1, _SLICE_BYTES // (32 * width))
    for start in range(0, len(failed), size):
        rows = np.unravel_index(np.arange(start, min(start + size, len(failed))), (1, *shape))
        given = np.stack([part[rows] for part in words], axis=1)
        failed[start : start + size] = native.run_given_vartime(
            decoder._native, decoder.backend, given
        )
    return failed.reshape(shape) if shape else bool(failed[0])
