"""DGK's inversion chain, written out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gf2ring._ring.ring import Ring
from gf2ring._util.checks import block_size
from gf2ring._util.extras import require
from gf2ring.explore._primes import primitive_primes

if TYPE_CHECKING:
    import pandas as pd


def schedule(r: int, *, backend: str | None = None) -> pd.DataFrame:
    """List the operations of DGK's Algorithm 2, which leaves the inverse of ``a`` in ``res``.

    It needs a prime r at which 2 is primitive. The registers are ``a``, ``f``, ``g`` and ``res``.

    Returns:
        A row for each ``step``, from 0. With ``op="mul"`` it means ``dst = src1 * src2``, and with
        ``op="ksquare"``, ``dst = src1.ksquare(k)``. The last row is the final squaring, with
        k = 1. ``plain_squarings`` says whether ``backend`` runs the row as k squarings, and not as
        a permutation.

    Examples:
        >>> a = Ring(11).from_support([0, 1, 4])
        >>> value = {"a": a}
        >>> for row in schedule(11).itertuples():
        ...     x = value[row.src1]
        ...     value[row.dst] = x * value[row.src2] if row.op == "mul" else x.ksquare(row.k)
        >>> value["res"] * a == 1
        True
    """
    require("explore.schedule", "pandas")
    import pandas as pd

    r = block_size(r)
    if not primitive_primes(r, r):
        raise ValueError(
            f"DGK's chain needs a prime r at which 2 is primitive, and {r} is not one. "
            "explore.block_sizes(low, high) lists them."
        )
    native = Ring(r, backend=backend)._native
    rows = [
        (step, op, dst, src1, src2, k, k is not None and native.uses_squarings(k))
        for step, (op, dst, src1, src2, k) in enumerate(_operations(r - 2))
    ]
    columns = ["step", "op", "dst", "src1", "src2", "k", "plain_squarings"]
    return pd.DataFrame(rows, columns=columns).astype({"k": "Int64"})


def _operations(n: int) -> Iterator[tuple[str, str, str, str | None, int | None]]:
    """Raise ``a`` to 2 (2^n - 1), for odd n.

    After round i, f = a^(2^(2^i) - 1) and res = a^(2^m - 1), where m = n mod 2^(i + 1).
    """
    f = res = "a"
    for i in range(1, n.bit_length()):
        yield "ksquare", "g", f, None, 1 << (i - 1)
        yield "mul", "f", f, "g", None
        f = "f"
        if n >> i & 1:
            yield "ksquare", "g", f, None, n % (1 << i)
            yield "mul", "res", res, "g", None
            res = "res"
    yield "ksquare", "res", res, None, 1
