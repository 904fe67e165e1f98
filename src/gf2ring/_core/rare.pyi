from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

_Rows = NDArray[np.uint32]

SCORE_UNIT: float

# The least size of a Fourier coefficient on each level.
def gathering_edges(d: int, /) -> list[float]: ...

class Paused(Exception): ...

class Chains:
    def __init__(
        self,
        judge: object,
        backend: str,
        stream: object,
        check: Callable[[], None],
        feature: int,
        /,
    ) -> None: ...
    # These three return the tries, and the members that they led to.
    def draw(
        self, index: int, weight: int, level: int, failing: bool, wanted: int, most: int, /
    ) -> tuple[int, _Rows]: ...
    def redraw(
        self, index: int, chains: _Rows, weight: int, wanted: int, most: int, /
    ) -> tuple[int, _Rows]: ...
    def step(
        self, index: int, chains: _Rows, up: bool, failing: bool, wanted: int, most: int, /
    ) -> tuple[int, _Rows]: ...
    def wait(
        self, index: int, states: _Rows, up: bool, failing: bool, returns: int, most: int, /
    ) -> NDArray[np.uint64]: ...
    # The chains, and for each the accepted moves of the error and of the key.
    def mix(
        self, index: int, chains: _Rows, failing: bool, rounds: int, /
    ) -> tuple[_Rows, NDArray[np.uint64]]: ...
    # The same, and then the mean and the variance of the score, and what the window bounds:
    # the syndrome's weight, or the largest counter of the watched entries.
    def anneal(
        self,
        index: int,
        chains: _Rows,
        costs: Sequence[int],
        slope: int,
        betas: tuple[float, float],
        window: Sequence[int],
        failing: bool,
        rounds: int,
        tries: int,
        watched: int,
        /,
    ) -> tuple[_Rows, NDArray[np.float64]]: ...
    # How many of the error's positions have each counter, and then the syndrome's weight.
    def counters(self, states: _Rows, /) -> NDArray[np.uint32]: ...
    # A weighted sum of the wrong positions after each step, the steps, and whether it failed.
    def severities(self, states: _Rows, /) -> NDArray[np.uint64]: ...
    # The largest level of each marked feature, each followed by the number of marks that have it.
    def extremes(self, states: _Rows, /) -> NDArray[np.uint32]: ...
    # For the syndrome weights from 1 on.
    def first_thresholds(self, errors: int, heaviest: int, /) -> list[int]: ...
    def begin_stage(self, journal: bytes, seconds: float) -> None: ...
    def journal(self) -> bytes: ...
    def decodings(self) -> int: ...
