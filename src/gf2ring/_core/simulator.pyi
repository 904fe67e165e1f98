from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

def run_trials_vartime(
    decoder: object,
    backend: str,
    stream: object,
    start: int,
    count: int,
    check: Callable[[], None] | None,
    /,
) -> NDArray[np.bool_]: ...
def run_given_vartime(
    decoder: object, backend: str, words: NDArray[np.uint64], /
) -> NDArray[np.bool_]: ...
def draw_vartime(stream: object, indices: NDArray[np.uint64], /) -> NDArray[np.uint32]: ...
