"""Simulating HQC's inner code under the errors of real decryptions."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from gf2ring._ring.poly import Poly
from gf2ring._ring.ring import Ring
from gf2ring._util.checks import integer
from gf2ring.hqc._code import Code
from gf2ring.hqc._failure_rate import checked_sizes

# Each chunk of trials has its own seeds, so this size is part of what a seed gives.
_CHUNK_BITS = 1 << 23


def wrong_symbols(
    *, n: int, w: int, wr: int, n1: int, n2: int, trials: int, seed: int, we: int | None = None
) -> NDArray[np.int64]:
    """Return how many trials had 0, 1, ..., n1 blocks that the Reed-Muller code decoded wrongly.

    A trial adds a fresh error x r2 + y r1 + e to the blocks of random symbols. So its bits depend
    on one another as they do in HQC, which `failure_rate` leaves out. Decryption fails with more
    than (n1 - k) // 2 wrong symbols. The sizes are those of `failure_rate`. `seed` is a
    non-negative int, which fixes the counts.

    Examples:
        >>> counts = wrong_symbols(n=17669, w=66, wr=75, n1=46, n2=256, trials=1000, seed=1)
        >>> round(float(counts @ np.arange(47)) / (1000 * 46), 2)  # the share of wrong symbols
        0.01
    """
    n, w, wr, we, n1, n2 = checked_sizes(n, w, wr, we, n1, n2)
    trials, seed = integer("trials", trials, 1, 2**60), integer("seed", seed, 0)
    ring, messages, code = Ring(n), Ring(8 * n1), Code(version="5.1", k=n1, n1=n1, n2=n2)
    counts = np.zeros(n1 + 1, np.int64)
    step = _CHUNK_BITS // n
    for start in range(0, trials, step):
        size, chunk_seed = min(step, trials - start), (seed << 62) + 4 * start
        key = ring.random((size, 2), weight=w, seed=chunk_seed)
        noise = ring.random((size, 3), weight=wr, seed=chunk_seed + 1)
        e = noise[:, 2] if we == wr else ring.random(size, weight=we, seed=chunk_seed + 3)
        error = key[:, 0] * noise[:, 0] + key[:, 1] * noise[:, 1] + e
        # Ties between words go to the least symbol, so zeros would fare better than the average.
        symbols = _first_bytes(messages.random(size, seed=chunk_seed + 2), n1)
        decoded = code.decode(code.encode(symbols) ^ _first_bytes(error, n1 * n2 // 8))
        counts += np.bincount((decoded != symbols).sum(axis=1), minlength=n1 + 1)
    return counts


def _first_bytes(batch: Poly, count: int) -> NDArray[np.uint8]:
    return np.ascontiguousarray(np.ascontiguousarray(batch.words).view(np.uint8)[:, :count])
