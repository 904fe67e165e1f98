import numpy as np
from numpy.typing import NDArray

from gf2ring._core.ring import Ring

def draw(ring: Ring, count: int, weight: int, seed: bytes, /) -> NDArray[np.uint64]: ...
def divide(ring: Ring, blocks: NDArray[np.uint64], divisor: int, /) -> NDArray[np.uint64]: ...
