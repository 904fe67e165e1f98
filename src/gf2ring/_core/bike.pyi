from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

_Words = NDArray[np.uint64]
_Rule = Callable[[int, NDArray[np.int64], NDArray[np.int64]], NDArray[np.int32]]

max_threshold: int
max_lifetime: int

class Settings:
    def __init__(
        self,
        r: int,
        d: int,
        t: int,
        algorithm: str,
        steps: int,
        rule: int | _Rule | None,
        gray_margin: int,
        masked_threshold: int,
        delta: int,
        lifetime_margins: tuple[int, ...],
        /,
    ) -> None: ...
    def step_kinds(self) -> list[str]: ...
    def decode(
        self, backend: str, count: int, h0: _Words, h1: _Words, syndromes: _Words, traced: bool, /
    ) -> tuple[_Words, _Words, NDArray[np.bool_], NDArray[np.int32]]: ...

def parameters(level: int, /) -> tuple[int, int, int]: ...
