"""The failing keys and errors that a search found."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gf2ring import Poly, Ring

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Examples:
    """Failures that `rare_dfr` or `error_floor` met: one from each replica that has any.

    Attributes:
        h: The keys, of shape (examples, blocks).
        error: The errors, of the same shape.
    """

    h: Poly
    error: Poly

    def __len__(self) -> int:
        return len(self.h)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Examples):
            return NotImplemented
        pairs = (self.h, other.h), (self.error, other.error)
        return self.h.r == other.h.r and all(np.array_equal(a.words, b.words) for a, b in pairs)

    def __repr__(self) -> str:
        return f"<{len(self)} failure{'s' * (len(self) != 1)}>"

    @property
    def syndrome(self) -> Poly:
        """What the decoder is given, for each example."""
        products = self.h * self.error
        return sum((products[:, b] for b in range(1, products.shape[1])), products[:, 0])

    def kinds(self) -> pd.DataFrame:
        """Return a row for each example, with the features by which failures are classed.

        ``overlap`` is the most positions that the error shares with a near-codeword, the L of
        ``errors="N:L"``. ``repeats`` is the most often that one distance occurs in a block of the
        key, the M of ``"type2:M"``. ``key_overlap`` is the most positions that one block shares
        with a rotation of another, the M of ``"type3:M"``. ``half_overlap`` is the most that a
        block of the error shares with a rotation of another block of the key: half a codeword.
        """
        import pandas as pd

        def most_shared(a: Poly, b: Poly, least_shift: int = 0) -> int:
            shifts = (a.support()[:, None] - b.support()).ravel() % a.r
            return int(np.bincount(shifts)[least_shift:].max(initial=0))

        rows = [
            (
                max(map(most_shared, error, key)),
                syndrome.weight,
                max(most_shared(block, block, 1) for block in key),
                max((most_shared(*pair) for pair in combinations(key, 2)), default=0),
                max(most_shared(error[i], key[j]) for i, j in permutations(range(len(key)), 2)),
            )
            for key, error, syndrome in zip(self.h, self.error, self.syndrome, strict=True)
        ]
        names = ["overlap", "syndrome_weight", "repeats", "key_overlap", "half_overlap"]
        return pd.DataFrame(rows, columns=names)


def elements(ring: Ring, blocks: int, positions: NDArray[np.int64]) -> Poly:
    """Return the batch of shape (rows, blocks) that has, in each row, its positions b r + j."""
    bits = np.zeros((len(positions), blocks * ring.r), np.uint8)
    np.put_along_axis(bits, positions, 1, axis=1)
    return ring.from_bits(bits.reshape(-1, blocks, ring.r))


def examples_of(samples: Iterable[Sequence[int]], ring: Ring, d: int, blocks: int) -> Examples:
    found = [sample for sample in samples if sample]
    rows = np.array(found, np.int64) if found else np.zeros((0, blocks * d), np.int64)
    keys, errors = np.split(rows, [blocks * d], axis=1)
    return Examples(ring.from_support(keys.reshape(-1, blocks, d)), elements(ring, blocks, errors))
