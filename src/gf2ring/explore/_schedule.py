"""The operations of an inversion, written out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from gf2ring._core.chains import subfield_chain
from gf2ring._core.ring import Ring as NativeRing
from gf2ring._ring import chains
from gf2ring._ring.primes import primitive_primes
from gf2ring._ring.ring import Ring
from gf2ring._util.checks import block_size
from gf2ring._util.extras import require

if TYPE_CHECKING:
    import pandas as pd

_NAMES = (*chains.NAMES, "subfield", "auto")


class _Row(NamedTuple):
    op: str
    dst: str
    src1: str
    src2: str | None = None
    k: int | None = None


def schedule(
    r: int, chain: str | Sequence[int] = "dgk", *, backend: str | None = None
) -> pd.DataFrame:
    """List the operations that leave the inverse of the register ``a`` in the register ``res``.

    Args:
        r: A prime at which 2 is primitive.
        chain: The addition chain to follow. ``"dgk"`` is Drucker, Gueron and Kostic's Algorithm 2.
            ``"bp"``, by Barenghi and Pelosi, has as many products, and each k is a power of two.
            ``"shortest"`` is the shortest chain found. A list such as ``[1, 2, 3, 6, 9]`` is your
            own, from 1 to r - 2. ``"subfield"`` is what that method runs on ``backend``, and
            ``"auto"`` what ``a.inverse()`` runs.
        backend: As for `Ring`.

    Returns:
        A row for each ``step``, from 0. With ``op="mul"`` it means ``dst = src1 * src2``, and with
        ``op="ksquare"``, ``dst = src1.ksquare(k)``. ``plain_squarings`` says whether ``backend``
        runs that call as k squarings, and not as a permutation.

        The subfield method may also have ``op="inverse"``, for ``dst = src1.inverse()`` in a small
        field. It adds the column ``bits``, the size of the operands as that method stores them.

    Examples:
        >>> a = Ring(11).from_support([0, 1, 4])
        >>> value = {"a": a}
        >>> for row in schedule(11, [1, 2, 3, 6, 9]).itertuples():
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
            f"A schedule needs a prime r at which 2 is primitive, and {r} is not one. "
            "explore.block_sizes(low, high) lists them."
        )
    native = Ring(r, backend=backend)._native
    name = chain if isinstance(chain, str) else None
    if name == "auto":
        name = _default_chain(native, r)
    if name == "subfield":
        rows, bits = zip(*_subfield(native, r), strict=True)
    elif name in ("dgk", "bp"):
        rows = tuple(_binary(r - 2, name))
    else:
        rows = tuple(_along(chains.checked(chain, r, r - 2, _NAMES), "a"))
    if name != "subfield":
        rows += (_Row("ksquare", "res", rows[-1].dst if rows else "a", k=1),)
    table = pd.DataFrame(rows).astype({"k": "Int64"})
    table.insert(0, "step", range(len(rows)))
    table["plain_squarings"] = [row.k is not None and native.uses_squarings(row.k) for row in rows]
    return table.assign(bits=bits) if name == "subfield" else table


def _default_chain(native: NativeRing, r: int) -> str:
    method = native.fastest_inverse()
    if method not in ("fermat", "subfield"):
        raise ValueError(
            f"At r={r} the default inverse on this backend is {method!r}, which follows no "
            "addition chain. Pass chain='subfield', 'shortest' or 'dgk'."
        )
    return "dgk" if method == "fermat" else method


def _join(dst: str, low: str, high: str, k: int) -> Iterator[_Row]:
    yield _Row("ksquare", "g", high, k=k)
    yield _Row("mul", dst, low, "g")


def _binary(n: int, name: str) -> Iterator[_Row]:
    """Raise ``a`` to 2^n - 1, for odd n.

    After round i, f = a^(2^(2^i) - 1) and res = a^(2^m - 1), where m = n mod 2^(i + 1).
    """
    f = res = "a"
    for i in range(1, n.bit_length()):
        yield from _join("f", f, f, 1 << (i - 1))
        f = "f"
        if n >> i & 1:
            parts = (res, f, n % (1 << i)) if name == "dgk" else (f, res, 1 << i)
            yield from _join("res", *parts)
            res = "res"


def _along(chain: chains.Chain, base: str) -> Iterator[_Row]:
    """Raise ``base`` to 2^n - 1, for a chain to n, in the registers f1, f2 and so on."""
    for *registers, k in chains.steps(chain):
        total, low, high = (f"f{number}" if number else base for number in registers)
        yield from _join(total, low, high, k)


def _subfield(native: NativeRing, r: int) -> Iterator[tuple[_Row, int]]:
    """Invert through the norm n = a(x) a(1/x), and a small field of 2^s elements if s > 1.

    The chain is in powers of q = 2^s. Each step k-squares its larger term, as `_along` does.
    """
    half, (s, addends) = r // 2, subfield_chain(native)
    yield _Row("ksquare", "c", "a", k=half), r
    yield _Row("mul", "n", "a", "c"), r
    last = "n"
    for row in _along(chains.from_addends(addends), "n"):
        yield row._replace(k=row.k and row.k * s), half
        last = row.dst
    if s == 1:
        yield _Row("ksquare", "res", last, k=1), r
    elif s == half:
        yield _Row("inverse", "res", "n"), s
    else:
        yield from ((row, half) for row in _join("res", "n", last, s))
        yield _Row("inverse", "res", "res"), s
        yield _Row("mul", "res", "res", "g"), half
    yield _Row("mul", "res", "res", "c"), r
