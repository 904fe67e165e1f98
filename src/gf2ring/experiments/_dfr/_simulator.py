"""The native simulator, on drawn trials and on the caller's own. It is variable-time."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring import Poly
from gf2ring._core import simulator as native
from gf2ring.experiments._dfr._streams import Stream
from gf2ring.experiments._engine._experiment import Check
from gf2ring.mdpc._algorithm import STEPS, WRONG, Algorithm, batch_size
from gf2ring.mdpc._base import DecoderBase
from gf2ring.mdpc._elements import blocks_of, check_weight, common_shape, rows

_SLICE_BYTES = 1 << 22


class Outcomes(NamedTuple):
    """For each trial, whether the output was wrong, and the number of steps that were run.

    No step depends on the limit. So a trial fails at a lower limit if it failed or took more steps.
    """

    failed: NDArray[np.bool_]
    steps: NDArray[np.uint32]


def _collect(
    shape: tuple[int, ...], size: int, run: Callable[[int, int], NDArray[np.uint32]]
) -> Outcomes:
    """Call ``run(first, last + 1)`` on slices of a batch, for the native outcomes."""
    count = prod(shape)
    failed, steps = np.empty(count, np.bool_), np.empty(count, np.uint32)
    for start in range(0, count, size):
        stop = min(start + size, count)
        outcomes = run(start, stop)
        failed[start:stop], steps[start:stop] = outcomes[:, WRONG], outcomes[:, STEPS]
    return Outcomes(failed.reshape(shape), steps.reshape(shape))


def run_trials(
    decoder: DecoderBase, stream: Stream, start: int, stop: int, check: Check = lambda: None
) -> Outcomes:
    """Run trials ``start`` to ``stop - 1`` of a stream that has the decoder's r, d and blocks."""
    settings, count = decoder._native, stop - start

    def built_in(first: int, end: int) -> NDArray[np.uint32]:
        return native.run_trials_vartime(
            settings, decoder.backend, stream, start + first, end - first, check
        )

    if not isinstance(decoder.algorithm, Algorithm):
        return _collect((count,), max(count, 1), built_in)
    trials = native.DrivenTrials(settings, decoder.backend)

    def driven(first: int, end: int) -> NDArray[np.uint32]:
        check()
        trials.begin_drawn(stream, start + first, end - first)
        decoder._drive(trials, check)
        return trials.status()

    return _collect((count,), batch_size(decoder), driven)


def run_given(decoder: DecoderBase, h: Poly, e: Poly) -> Outcomes:
    """Run keys and errors that broadcast, with the blocks along their last axis."""
    h = blocks_of("h", h, decoder.r, decoder.blocks)
    e = blocks_of("e", e, decoder.r, decoder.blocks)
    check_weight("h", h, decoder.d)
    shape = common_shape({"h": h.shape[:-1], "e": e.shape[:-1]})
    settings, own = decoder._native, isinstance(decoder.algorithm, Algorithm)
    trials = native.DrivenTrials(settings, decoder.backend)

    def run(start: int, stop: int) -> NDArray[np.uint32]:
        keys, errors = (rows(part.words, 2, shape, start, stop) for part in (h, e))
        if not own:
            return native.run_given_vartime(settings, decoder.backend, stop - start, keys, errors)
        trials.begin_given(stop - start, keys, errors)
        decoder._drive(trials, lambda: None)
        return trials.status()

    fitting = max(1, 4 * _SLICE_BYTES // (decoder.blocks * (decoder.r + 64)))
    return _collect(shape, batch_size(decoder) if own else fitting, run)
