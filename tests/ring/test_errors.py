"""Bad input gets an error that names the cause."""

import numpy as np
import pytest

import gf2ring
from gf2ring import Poly, Ring

R = Ring(11)
a = R.from_support([0, 1, 3])
batch = R.from_support([[0], [1], [2]])

REFUSED = [
    (lambda: Ring(0), ValueError, "from 2 to 268435456"),
    (lambda: Ring(2**28 + 1), ValueError, "but is 268435457"),
    (lambda: Ring(True), TypeError, "not bool"),
    (lambda: Ring(12323.0), TypeError, "not float"),
    (lambda: Ring(11, threads=0), ValueError, "'threads'"),
    (lambda: Ring(11, backend="sse"), ValueError, "portable"),
    (lambda: Ring(11, backend=1), TypeError, "'backend'"),
    (lambda: Ring(11, mul="fast"), ValueError, "'toom3'"),
    (lambda: Ring(12, ksquare="table"), ValueError, "odd r.*'auto', 'squarings'$"),
    (lambda: Ring(8).one.inverse("fermat"), ValueError, "odd r.*'bernstein_yang'"),
    (lambda: Ring(7).one.inverse("subfield"), ValueError, "-1 is a power of 2"),
    (lambda: a.inverse(None), ValueError, "no inverse method None"),
    (lambda: gf2ring.methods("add"), ValueError, "'mul'"),
    (lambda: Poly(11), TypeError, "exactly one"),
    (lambda: Poly(11, [0, 1]), TypeError, "positional"),
    (lambda: Poly(2, support=[0], bits=[1, 0]), TypeError, "exactly one"),
    (lambda: R([0, 1]), TypeError, "from_support"),
    (lambda: R(2), ValueError, "from_int"),
    (lambda: R(Ring(13).one), ValueError, "r=13"),
    (lambda: R.from_bytes(b"\xff\xff"), ValueError, "bit 11 set"),
    (lambda: R.from_bytes(b"\x01"), ValueError, "1 bytes.*takes 2"),
    (lambda: R.from_bytes("0100"), TypeError, "R.parse"),
    (lambda: R.from_bytes(np.array([1, 0])), TypeError, "uint8"),
    (lambda: R.from_bytes(np.uint8([[1, 0], [0, 8]])), ValueError, "index 1 has bit 11"),
    (lambda: R.from_int(2**11), ValueError, "bit 11 set"),
    (lambda: R.from_int(-1), ValueError, "negative"),
    (lambda: R.from_words([2**12]), ValueError, "bit 12 set"),
    (lambda: R.from_words([-1]), ValueError, "is -1"),
    (lambda: R.from_words([1, 0]), ValueError, "takes 1"),
    (lambda: R.from_words(np.ones(1)), TypeError, "uint64"),
    (lambda: R.from_support([1, 4, 1]), ValueError, "position 1 is repeated"),
    (lambda: R.from_support([[0, 1], [2, 2]]), ValueError, "repeated.*index 1"),
    (lambda: R.from_support([-1]), ValueError, "position -1"),
    (lambda: R.from_support([11]), ValueError, "position 11"),
    (lambda: R.from_support([2**64 + 1]), ValueError, "position 18446744073709551617"),
    (lambda: R.from_support(np.uint64([2**64 - 1])), ValueError, "18446744073709551615"),
    (lambda: R.from_support([1, 2.5]), TypeError, "2.5"),
    (lambda: R.from_support([True, 5]), TypeError, "from_bits"),
    (lambda: R.from_support([[True, 5]]), TypeError, "from_bits"),
    (lambda: R.from_support([[0], [1, 2]]), ValueError, "differ in length"),
    (lambda: R.from_support(3), TypeError, "sequence"),
    (lambda: R.from_support(a), TypeError, "not a Poly"),
    (lambda: R.from_support([R.one, R.x]), TypeError, "Poly"),
    (lambda: R.from_bits([2] + [0] * 10), ValueError, r"has 2 as the coefficient of x\^0"),
    (lambda: R.from_bits([0] * 10 + [np.nan]), ValueError, r"nan .* x\^10"),
    (lambda: R.from_bits([0, 1]), ValueError, "2 coefficients.*takes 11"),
    (lambda: R.from_bits("11000000000"), TypeError, "R.parse"),
    (lambda: R.from_bits(np.ma.masked_equal([1] + [0] * 10, 1)), ValueError, "masked"),
    (lambda: R.random(-1), ValueError, "'shape'"),
    (lambda: R.random(weight=12), ValueError, "from 0 to 11"),
    (lambda: R.random(weight=4, unit=True), ValueError, "odd"),
    (lambda: R.random(seed=-1), ValueError, "'seed'"),
    (lambda: R.random(seed=1.5), TypeError, "'seed'"),
    (lambda: Ring(2**22).random(2**40), MemoryError, "GiB"),
    (lambda: Ring(11).random((2**70, 0)), ValueError, "dimension"),
    (lambda: a * Ring(13).one, ValueError, "r=11 and r=13"),
    (lambda: a + 2, ValueError, "only 0 and 1"),
    (lambda: a == 2, ValueError, "only 0 and 1"),
    (lambda: a == 1.0, TypeError, "0 and 1"),
    (lambda: a == a.bits(), TypeError, "bits"),
    (lambda: a.bits() == a, TypeError, "bits"),
    (lambda: a.bits() * a, TypeError, "bits"),
    (lambda: [1, 0] * a, TypeError, "from_support"),
    (lambda: a ^ 3, TypeError, r"\*\*"),
    (lambda: a**0.5, TypeError, "integer"),
    (lambda: a.gcd("x"), TypeError, "expected a Poly"),
    (lambda: np.add(a, a), TypeError, "ufunc"),
    (lambda: np.sum(batch), TypeError, r"bits\(\)"),
    (lambda: batch * batch[:2], ValueError, r"\(3,\) and \(2,\)"),
    (lambda: bool(batch), ValueError, "ambiguous"),
    (lambda: hash(batch), TypeError, "batch"),
    (lambda: int(batch), TypeError, "batch"),
    (lambda: len(a), TypeError, "weight"),
    (lambda: list(a), TypeError, "support"),
    (lambda: a[0], IndexError, "bits"),
    (lambda: batch[0, 0], IndexError, "1-dimensional"),
    (lambda: batch[3], IndexError, "size 3"),
    (lambda: batch.sum(1), ValueError, "1 batch axes"),
    (lambda: batch.reshape(2), ValueError, "size 3"),
    (lambda: gf2ring.stack([a, R.one]).support(), ValueError, "from 1 to 3"),
    (lambda: gf2ring.stack([]), ValueError, "at least one"),
    (lambda: gf2ring.stack([a, batch]), ValueError, "equal shapes"),
    (lambda: gf2ring.stack([a, Ring(13).one]), ValueError, "r=13"),
]


@pytest.mark.parametrize(("action", "error", "message"), REFUSED)
def test_refused(action, error, message):
    with pytest.raises(error, match=message):
        action()


def test_a_broadcast_larger_than_memory():
    row = Ring(2**16).random(2**12, weight=0)
    with pytest.raises(MemoryError, match="GiB"):
        row[:, None, None] * row[:, None] * row


def test_a_backend_that_the_cpu_lacks():
    for name in {"avx512", "avx2", "neon"} - set(gf2ring.backends()):
        with pytest.raises(ValueError, match=".*".join(gf2ring.backends())):
            Ring(11, backend=name)


def test_the_environment_sets_the_default_backend(monkeypatch):
    monkeypatch.setenv("GF2RING_BACKEND", "portable")
    assert Ring(11).backend == "portable"
    assert Ring(11, backend="m4_ref").backend == "m4_ref"
    monkeypatch.setenv("GF2RING_BACKEND", "sse")
    with pytest.raises(ValueError, match="GF2RING_BACKEND"):
        Ring(11)
    monkeypatch.delenv("GF2RING_BACKEND")
    assert Ring(11).backend == gf2ring.backends()[0] != "m4_ref"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a << 3", r"a\.shift\(k\)"),
        ("a >> 3", r"a\.shift\(k\)"),
        ("1 << a", r"a\.shift\(k\)"),
        ("a | a", "terms of either"),
        ("~a", r"inverse\(\)"),
        ("three[a]", "no index"),
        ("three[[a]]", "no index"),
        ("three[None, [a, a]]", "no index"),
        ("three[..., three]", "no index"),
    ],
)
def test_what_works_for_integers_alone(text, message):
    with pytest.raises(TypeError, match=message):
        eval(text, {"a": Ring(3).one, "three": Ring(3).random(3, seed=1)})


@pytest.mark.parametrize("sparse", [False, True])
def test_a_matrix_larger_than_memory(sparse):
    with pytest.raises(MemoryError, match="matrix"):
        Ring(2**22).random(seed=1).circulant(sparse=sparse)
