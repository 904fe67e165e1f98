from typing import Any

import numpy as np
from numpy.typing import NDArray

_Words = NDArray[np.uint64]

max_blocks: int
max_threshold: int
max_lifetime: int
line_bits: int
max_lines: int

class Settings:
    def __init__(
        self, algorithm: str, iterations: int, rule: object, fields: dict[str, Any], /
    ) -> None: ...
    def steps(self) -> int: ...
    def has_constant_time_steps(self) -> bool: ...
    def list_steps(self, most: int, /) -> list[tuple[str, bool]]: ...
    def decode(
        self, backend: str, count: int, keys: _Words, syndromes: _Words, detail: int, /
    ) -> tuple[_Words, NDArray[np.bool_], NDArray[np.int32], _Words]: ...

def table() -> list[tuple[str, str, bool]]: ...
def model_line(r: int, d: int, t: int, blocks: int, /) -> tuple[float, float] | None: ...
