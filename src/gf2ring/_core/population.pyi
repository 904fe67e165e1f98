from collections.abc import Callable

class Count:
    trials: int
    failures: int
    nearest: int

class Visit:
    complete: bool
    proposed: int
    accepted: int
    onward: int
    survivors: int
    back: int
    returns: int
    overlaps: list[int]
    syndromes: list[int]
    nearest: float
    children: list[int]

class Population:
    def __init__(
        self,
        judge: object,
        backend: str,
        stream: object,
        check: Callable[[], None],
        index: int,
        chains: int,
        block: int | None,
        cap: int | None,
        /,
    ) -> None: ...
    def count(self, weight: int, overlap: int, wanted: int, most: int, /) -> Count: ...
    def count_on_chains(self, wanted: int, most: int, turns: bool, /) -> Count: ...
    def visit(
        self,
        burn_in: int,
        moves: int,
        survivors: int,
        returns: int,
        onward_every: int,
        back_every: int,
        most_onward: int,
        most_rounds: int,
        patience: int,
    ) -> Visit: ...
    def example(self) -> list[int]: ...
    def decodings(self) -> int: ...
