"""From a level, or sizes of the user's, to HQC's parameters."""

from typing import Any, NamedTuple

from gf2ring._core import hqc as _native
from gf2ring._schemes.variant import check_level
from gf2ring._util.checks import block_size, integer

_MAX_N1 = 255
_WORD_BITS = 128
_MAX_N2 = 255 * _WORD_BITS


class Parameters(NamedTuple):
    n: int
    w: int
    wr: int
    k: int
    n1: int
    n2: int


def published(level: object, version: str) -> Parameters:
    return Parameters(*_native.levels(version)[check_level(level)])


def code_sizes(k: Any, n1: Any, n2: Any) -> tuple[int, int, int]:
    n1 = integer("n1", n1, 1, _MAX_N1)
    k, n2 = integer("k", k, 1, n1), integer("n2", n2, _WORD_BITS, _MAX_N2)
    if n2 % _WORD_BITS:
        raise ValueError(
            f"'n2' must be a multiple of {_WORD_BITS}, the length of a Reed-Muller word, "
            f"but is {n2}"
        )
    return k, n1, n2


def resolve(level: Any, version: str, **given: Any) -> tuple[int | None, Parameters]:
    """Return the level, or None if the sizes are not a level's, and all six sizes.

    The level, in this native version, gives the sizes that are None.
    """
    usual = None if level is None else published(level, version)
    own = usual._asdict() if usual else {}
    own |= {name: value for name, value in given.items() if value is not None}
    if missing := [name for name in Parameters._fields if name not in own]:
        raise TypeError(f"give a level, or else also {', '.join(map(repr, missing))}")
    n, (k, n1, n2) = block_size(own["n"], "n"), code_sizes(own["k"], own["n1"], own["n2"])
    if n < n1 * n2:
        raise ValueError(f"'n' must be at least n1 * n2 = {n1 * n2}, but is {n}")
    sizes = Parameters(n, integer("w", own["w"], 1, n), integer("wr", own["wr"], 1, n), k, n1, n2)
    return check_level(level) if sizes == usual else None, sizes
