import numpy as np
from numpy.typing import NDArray

def hash(
    backend: str, functions: list[str], steps: list[list[tuple[tuple[bytes, ...], int]]], /
) -> list[NDArray[np.uint8]]: ...
def fixed_weight(
    backend: str, stream: bytes, n: int, last_first: bool, /
) -> NDArray[np.uint32]: ...
def add_support(
    backend: str, words: NDArray[np.uint64], positions: NDArray[np.uint32], first: int, /
) -> None: ...
