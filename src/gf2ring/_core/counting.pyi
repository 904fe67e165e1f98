from typing import Any

import numpy as np
from numpy.typing import NDArray

from gf2ring._core.ring import Ring

_Words = NDArray[np.uint64]

def counters(
    ring: Ring, keys: _Words, syndromes: _Words, threads: int, /
) -> NDArray[np.unsignedinteger[Any]]: ...
def distance_spectrum_vartime(ring: Ring, a: _Words, threads: int, /) -> NDArray[np.int64]: ...
def key_statistics_vartime(
    ring: Ring, keys: NDArray[np.uint64], threads: int, /
) -> NDArray[np.int64]: ...
