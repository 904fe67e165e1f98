import numpy as np
from numpy.typing import NDArray

from gf2ring._core.ring import Ring

_Words = NDArray[np.uint64]

def searched_chain(n: int, /) -> list[int]: ...
def subfield_chain(ring: Ring, /) -> tuple[int, list[int]]: ...
def invert_along(
    ring: Ring, a: _Words, steps: NDArray[np.uint32], threads: int, /
) -> _Words | None: ...
