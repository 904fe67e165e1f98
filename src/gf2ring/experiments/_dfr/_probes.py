"""Digests of what users' thresholds, algorithms and samplers do on fixed inputs.

Result files store them, so what a digest covers never changes without a new ``DIGEST_PREFIX``.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from gf2ring import Poly, mdpc
from gf2ring._core import simulator as native
from gf2ring.experiments._dfr._streams import Stream, draw, make_stream, reseeded
from gf2ring.experiments._engine._identity import not_repeatable
from gf2ring.mdpc._algorithm import STEPS, batch_size
from gf2ring.mdpc._base import DecoderBase
from gf2ring.mdpc._elements import rows

DIGEST_PREFIX = "p1-"  # release 0.2.0 digested bytecode, and had no prefix

_TRIALS = 4  # of each class
_DRAWS, _REPEATED_DRAWS = 64, 8


def _digest(data: bytes) -> str:
    return DIGEST_PREFIX + hashlib.sha256(data).hexdigest()[:16]


def rule_digest(decoder: DecoderBase) -> str | None:
    """Digest the values of a `Threshold`."""
    if (digest := decoder._rule_digest()) != decoder._rule_digest():
        advice = "Its answer must depend on its argument alone."
        raise not_repeatable(f"The rule {getattr(decoder.threshold, 'name', '')!r}", advice)
    return digest or None


def sampler_digests(stream: Stream) -> tuple[str, str]:
    """Digest the first keys, and the first errors, of seed 0."""
    stream, indices = reseeded(stream, 0), np.arange(_DRAWS, dtype=np.uint64)
    drawn = native.draw_vartime(stream, indices)
    again = native.draw_vartime(stream, indices[:_REPEATED_DRAWS])
    digests = []
    for name, part in (
        (stream.keys_name, slice(stream.blocks * stream.d)),
        (stream.errors_name, slice(stream.blocks * stream.d, None)),
    ):
        if not np.array_equal(drawn[:_REPEATED_DRAWS, part], again[:, part]):
            advice = "Take all its random numbers from draw.below and draw.subset."
            raise not_repeatable(f"The sampler {name.partition(':')[2]!r}", advice)
        digests.append(_digest(drawn[:, part].astype("<u4").tobytes()))
    return digests[0], digests[1]


def algorithm_digest(decoder: DecoderBase) -> str | None:
    """Digest an `Algorithm`'s flips on easy and hard errors, some close to near-codewords."""
    if not isinstance(algorithm := decoder.algorithm, mdpc.Algorithm):
        return None
    r, d, t, blocks = decoder.r, decoder.d, decoder.t, decoder.blocks
    most_steps = 256 + 4 * t  # hopeless trials must end
    decoder = decoder._with_iterations(min(decoder.iterations or most_steps, most_steps))
    # Bit flipping breaks down at about 0.7 r / d errors, whatever t is.
    weights = [t, t // 2, t * 9 // 8, t * 5 // 4, *(k * r // (10 * d) for k in (5, 6, 7, 8, 12))]
    classes = [(min(max(weight, 1), blocks * r), "uniform") for weight in weights]
    classes += [(t, f"N:{min(d, t) * k // 12}") for k in (12, 9, 7, 6, 5)]
    trials, flips = [], []
    for number, (weight, errors) in enumerate(classes):
        # A correct function may raise on an unusual trial, say by indexing past a table's end.
        with suppress(*(LookupError, ValueError, ArithmeticError, AssertionError) * (number > 0)):
            h, e = draw(make_stream(r, d, weight, number, "fresh", errors, blocks), range(_TRIALS))
            flips += list(_flips(decoder, h, e))
            trials.append((h.words, e.words))
    # Repeat them as one batch, in reverse order: results must not depend on how trials are batched.
    ring = h.ring
    h, e = (ring.from_words(np.concatenate(part)[::-1]) for part in zip(*trials, strict=True))
    if list(_flips(decoder, h, e))[::-1] != flips:
        advice = (
            "What it does to a trial must depend on that trial alone: not on chance, on earlier "
            "calls or on the rest of the batch, as a maximum without axis=(1, 2) does."
        )
        raise not_repeatable(f"The algorithm {algorithm.name!r}", advice)
    return _digest(b"".join(flips))


def _flips(decoder: DecoderBase, h: Poly, e: Poly) -> Iterator[bytes]:
    """Yield for each trial a hash of the steps that changed its estimate, and of what they left."""
    trials = native.DrivenTrials(decoder._native, decoder.backend)
    before = np.empty(0, np.uint64)

    def record() -> None:
        nonlocal before
        after, steps = trials.estimates(), trials.status()[:, STEPS].tolist()
        for i in np.flatnonzero((after != before).any(axis=(1, 2))):
            hashes[i].update(b"%d:" % steps[i] + after[i].astype("<u8").tobytes())
        before = after

    for start in range(0, len(h), batch_size(decoder)):
        stop = min(start + batch_size(decoder), len(h))
        trials.begin_given(
            stop - start, *(rows(x.words, 2, (len(h),), start, stop) for x in (h, e))
        )
        before, hashes = trials.estimates(), [hashlib.sha256() for _ in range(start, stop)]
        decoder._drive(trials, record)
        yield from (each.digest() for each in hashes)
