import numpy as np
from numpy.typing import NDArray

from gf2ring._core.ring import Ring

def make(
    ring: Ring,
    requests: tuple[tuple[bytes, int, int], ...],
    tail: bytes,
    seeded: bool,
    divisor: int,
    /,
) -> list[NDArray[np.uint64]]: ...
