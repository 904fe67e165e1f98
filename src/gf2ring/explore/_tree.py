"""The tree of steps that a ring's product runs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gf2ring._core.plans import lanes, product_tree
from gf2ring._ring.ring import Ring
from gf2ring._util.extras import require

if TYPE_CHECKING:
    import pandas as pd

    from gf2ring._core.plans import Step

_COLUMNS = ["depth", "step", "words", "times", "lanes"]


def splits(ring: Ring) -> pd.DataFrame:
    """Show the tree that ``ring`` has chosen for one product, level by level.

    Returns:
        A row for each ``step`` and size at each ``depth``. It runs ``times`` times in a product, on
        operands of ``words`` words of 64 bits, and does ``lanes`` such products side by side. A
        ``"schoolbook"`` step with a level below it multiplies only the leftover words.
        Below a ``"bytefft"`` step, each byte of a word belongs to its own product over GF(256).
        Trees below the named levels may change between releases.

    Examples:
        >>> ring = Ring(3840, backend="portable", mul=("toom3_rv", "karatsuba5"))
        >>> splits(ring).head(2)
           depth        step  words  times  lanes
        0      0    toom3_rv     60      1      1
        1      1  karatsuba5     20      3      1
    """
    if not isinstance(ring, Ring):
        raise TypeError(f"'ring' must be a Ring, not {type(ring).__name__}; pass Ring(r, mul=...)")
    require("explore.splits", "pandas")
    import pandas as pd

    rows = _levels(product_tree(ring._native), lanes(ring._native))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    alike = table.groupby(["depth", "step", "words", "lanes"], sort=False, as_index=False)
    return alike.sum()[_COLUMNS]


def _levels(root: Step, width: int) -> Iterator[tuple[int, str, int, int, int]]:
    level, depth = [(root, 1, 1)], 0
    while level:
        below: dict[tuple[int, int], tuple[Step, int, int]] = {}
        for (name, words, children), times, side_by_side in level:
            yield depth, name, words // side_by_side, times, side_by_side
            for place, (count, child) in enumerate(children):
                # The first child of these has a product in each lane of a vector.
                slices = name in ("quarters", "eight", "bytefft") and place == 0
                its_lanes = width if slices else side_by_side
                earlier = below.get((id(child), its_lanes), (child, 0, its_lanes))[1]
                below[id(child), its_lanes] = child, earlier + times * count, its_lanes
        level, depth = list(below.values()), depth + 1
