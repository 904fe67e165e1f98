"""The operations that `timing` can measure."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from math import sqrt
from typing import Any, NamedTuple

from gf2ring import Poly, Ring, mdpc
from gf2ring._schemes.variant import Variant
from gf2ring.mdpc._base import DecoderBase

Call = Callable[[], object]


class Operation(NamedTuple):
    """The slot whose methods apply to an operation, and how to set up one call of it."""

    slot: str | None
    prepare: Callable[[int, str, str], Call]  # of r, the backend and the method


def _operands(ring: Ring) -> Poly:
    return ring.random(2, seed=0)


def _key_weight(r: int) -> int:
    """An odd weight that grows as BIKE's does: 71 at r = 12323."""
    return int(0.64 * sqrt(r)) | 1


def _add(r: int, backend: str, method: str) -> Call:
    return partial(Poly.__add__, *_operands(Ring(r, backend=backend)))


def _mul(r: int, backend: str, method: str) -> Call:
    return partial(Poly.__mul__, *_operands(Ring(r, backend=backend, mul=method)))


def _mul_sparse(r: int, backend: str, method: str) -> Call:
    ring = Ring(r, backend=backend)
    return partial(_operands(ring)[0].mul_sparse, ring.random(weight=_key_weight(r), seed=0))


def _square(r: int, backend: str, method: str) -> Call:
    return _operands(Ring(r, backend=backend))[0].square


def _ksquare(r: int, backend: str, method: str) -> Call:
    k = 1 << max(0, (r - 2).bit_length() - 2)  # the last doubling step of the inversion chain
    return partial(_operands(Ring(r, backend=backend, ksquare=method))[0].ksquare, k)


def _inverse(r: int, backend: str, method: str) -> Call:
    return partial(Ring(r, backend=backend).random(unit=True, seed=0).inverse, method=method)


def _keygen(r: int, backend: str, method: str) -> Call:
    """BIKE-2's arithmetic: divide one sparse element by another."""
    pairs = (Ring(r, backend=backend).random(2, weight=_key_weight(r), seed=s) for s in count())
    h0, h1 = next(pair for pair in pairs if pair[0].is_unit())
    return lambda: h1 * h0.inverse(method=method)


OPERATIONS = {
    "add": Operation(None, _add),
    "mul": Operation("mul", _mul),
    "mul_sparse": Operation(None, _mul_sparse),
    "square": Operation(None, _square),
    "ksquare": Operation("ksquare", _ksquare),
    "inverse": Operation("inverse", _inverse),
    "keygen": Operation("inverse", _keygen),
}


def operations_of(subject: Any) -> tuple[str, ...]:
    """Return what can be timed of a block size, a decoder or a KEM."""
    if isinstance(subject, int):
        return tuple(OPERATIONS)
    if isinstance(subject, DecoderBase):
        return ("decode",)
    return ("keygen", "encaps", "decaps", *["decode"] * hasattr(subject, "decoder"))


def prepare(subject: Any, operation: str, backend: str, method: str) -> Call:
    """Return one call of an operation, with its operands made."""
    if isinstance(subject, int):
        return OPERATIONS[operation].prepare(subject, backend, method)
    if operation == "decode":
        return _decode(getattr(subject, "decoder", subject), backend)
    if isinstance(subject, Variant):
        make: Any = type(subject)
        subject = make(subject.level, **subject._options() | {"backend": backend})
    if operation == "keygen":
        return partial(subject.keygen)
    public_key, secret_key = subject.keygen()
    if operation == "encaps":
        return partial(subject.encaps, public_key)
    return partial(subject.decaps, secret_key, subject.encaps(public_key).ciphertext)


def _decode(given: DecoderBase, backend: str) -> Call:
    r, d, t, blocks = given.r, given.d, given.t, given.blocks
    decoder = mdpc.Decoder(r, d, t, blocks=blocks, backend=backend, **given._options())
    h = Ring(r, backend=backend).random(blocks, weight=d, seed=0)
    error = mdpc.random_error(h.ring, t, blocks=blocks, seed=1)
    return partial(decoder.decode, h, (error * h).sum())
