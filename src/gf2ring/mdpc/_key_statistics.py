"""The features by which keys are classed as weak."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from gf2ring._core import counting
from gf2ring._core import mdpc as _native
from gf2ring._ring.poly import Poly
from gf2ring._util.checks import small_ring
from gf2ring.mdpc._elements import element, join

_RECORD = np.dtype([(name, np.int64) for name in ("type2", "type3", "four_cycles")])


def key_statistics(h: Poly | Sequence[Poly]) -> np.recarray[Any, Any]:
    """Return a record for each key, with the features that make it fail more often.

    - ``type2``: the largest number of pairs of ones in a block that have the same cyclic distance.
    - ``type3``: the largest number of ones that a block shares with a rotation of another block.
    - ``four_cycles``: the cycles of length 4 in the Tanner graph, up to rotation. At an odd r the
      graph has r times as many.

    **Not constant-time:** its addresses depend on the key.

    Args:
        h: Keys, with 1 to 16 blocks along the last axis; or a list of the blocks, such as
            ``[key.h0, key.h1]``. The result has the shape of the other axes.

    Examples:
        >>> from gf2ring import Ring
        >>> h = Ring(31).from_support([[0, 1, 2], [5, 6, 15]])
        >>> key_statistics(h).tolist()
        (2, 2, 3)
    """
    if isinstance(h, list | tuple) and h:
        h = join({f"h[{i}]": block for i, block in enumerate(h)}, element("h[0]", h[0]).r)
    keys = element("h", h)
    small_ring("key_statistics", keys.r)
    if not keys.shape or not 1 <= keys.shape[-1] <= _native.max_blocks:
        raise ValueError(
            f"the last axis of 'h' must hold 1 to {_native.max_blocks} blocks, but it has shape "
            f"{keys.shape}; for keys of one block, pass [h]"
        )
    rows = np.ascontiguousarray(keys.words).reshape(-1, *keys.words.shape[-2:])
    found = counting.key_statistics_vartime(keys._native, rows, keys.ring._threads)
    return found.view(_RECORD).reshape(keys.shape[:-1]).view(np.recarray)


key_statistics.__module__ = "gf2ring.mdpc"
