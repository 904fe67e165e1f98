"""Every backend and method against plain integers, on both sides of each boundary."""

import functools
import random

import numpy as np
import pytest

import gf2ring
import integers
from gf2ring import NotInvertibleError, Ring
from gf2ring._core import backend as native
from gf2ring._ring.methods import objections

AROUND = [r + d for r in (64, 128, 256, 512, 1024, 2048, 4096) for d in (-1, 0, 1)]
SCHEMES = [12323, 17669, 24659, 35851, 40973, 57637]
# One r for each count of words, since the planner's splits depend on that alone.
EACH_LENGTH = [64 * words - words * 37 % 64 for words in [*range(1, 136), *range(190, 660, 19)]]


@pytest.fixture(params=[*native.status(), "avx2_vpclmul"])
def backend(request):
    """Each backend, and avx2 with each of its two multipliers."""
    name = request.param.removesuffix("_vpclmul")
    if (status := native.status().get(name, "for another architecture")) != "usable":
        pytest.skip(f"backend {name}: {status}")
    usual = native.avx2_uses_vpclmul()
    if not native.set_avx2_uses_vpclmul(name != request.param):
        pytest.skip("avx2 with VPCLMULQDQ: this CPU lacks it, or the compiler did")
    yield name
    native.set_avx2_uses_vpclmul(usual)


def applicable(slot, r):
    return [name for name, reason in objections(slot, r).items() if not reason]


@functools.cache
def operands(r):
    source = random.Random(r)
    a, b = (source.getrandbits(r) | 1 << (r - 1) for _ in range(2))
    return a, b, integers.mul(a, b, r)


@pytest.mark.parametrize("method", gf2ring.methods("mul"))
def test_product_at_each_length(backend, method):
    for r in [2, 3, *AROUND, *EACH_LENGTH, *SCHEMES]:
        R = Ring(r, backend=backend, mul=method)
        a, b, product = operands(r)
        assert int(R.from_int(a) * R.from_int(b)) == product, r


def test_eight_products_at_each_remainder(backend):
    """Parts end at every place in a vector, and the top part is short by each amount."""
    for words in range(240, 280):
        R = Ring(64 * words, backend=backend)
        a, b, product = operands(R.r)
        assert int(R.from_int(a) * R.from_int(b)) == product, words


@pytest.mark.parametrize("r", [100_003, 131_072, 131_200, 150_001, 300_007])
def test_large_product(backend, r):
    a, b, product = operands(r)
    for method in gf2ring.methods("mul"):
        R = Ring(r, backend=backend, mul=method)
        assert int(R.from_int(a) * R.from_int(b)) == product, method


@pytest.mark.parametrize(
    "levels",
    [
        ("toom3_rv", "karatsuba5"),
        ("toom4", "toom4", "schoolbook"),
        ("bernstein5", "toom3", "fafft"),
        ("karatsuba",) * 7,
        ["karatsuba3", "auto"],
    ],
    ids="-".join,
)
def test_successive_splits(backend, levels):
    for r in [65, 4097, 17669]:
        R = Ring(r, backend=backend, mul=levels)
        a, b, product = operands(r)
        assert int(R.from_int(a) * R.from_int(b)) == product, r


def test_batches_of_products(backend):
    """Whole vectors of products and a remainder, with and without a shared operand."""
    for r in [2, *EACH_LENGTH[:40], *EACH_LENGTH[40::9], *SCHEMES[1::2], 140_000]:
        R = Ring(r, backend=backend)
        a, b, product = operands(r)
        count = 19 if backend != "m4_ref" else 2
        shifted = R.from_words(np.stack([R.from_int(a).shift(i).words for i in range(count)]))
        expected = [integers.reduce(product << i % r, r) for i in range(count)]
        one = R.from_int(b)
        copies = R.from_words(np.stack([one.words] * count))
        for result in shifted * one, one * shifted, shifted * copies:
            assert [int(c) for c in result] == expected, r


def sparse_operands(r):
    source = random.Random(r)
    a = source.getrandbits(r) | 1 << (r - 1)
    sparse = sum(1 << i for i in {0, r - 1, *(source.randrange(r) for _ in range(5))})
    return a, sparse, integers.mul(a, sparse, r)


@pytest.mark.parametrize("threads", [1, 3])
def test_transform_of_each_shape(backend, threads):
    """Sizes on both sides of each step: one transform, or a second of each smaller size."""
    powers = [2**17, 2**20] if backend in ("avx512", "avx2") else [2**17]
    for r in [p * eighths // 8 + d for p in powers for eighths in (8, 9, 10, 12) for d in (0, 1)]:
        R = Ring(r, backend=backend, mul="fafft", threads=threads)
        a, sparse, product = sparse_operands(r)
        assert int(R.from_int(a) * R.from_int(sparse)) == product, r
        both = R.from_words(np.stack([R.from_int(sparse).words] * 2)) * R.from_int(a)
        assert [int(c) for c in both] == [product] * 2, r


def test_largest_ring(backend):
    r = 2**22
    R = Ring(r, backend=backend)
    a, sparse = random.Random(1).getrandbits(r), 1 | 1 << 1234567 | 1 << (r - 1)
    assert int(R.from_int(a) * R.from_int(sparse)) == integers.mul(a, sparse, r)


def test_every_remainder_of_r(backend):
    for r in range(512, 1024):
        R = Ring(r, backend=backend)
        ones = R.from_int(2**r - 1)
        assert R.from_support([r - 1]) * R.x == 1
        assert ones * ones == ones.square() == (ones if r % 2 else 0), r


@pytest.mark.parametrize("r", [2, 3, 5, 6, 12, 100, *AROUND, 1531, 12323, 12324, 40973])
def test_linear_maps(backend, r):
    R = Ring(r, backend=backend)
    a = operands(r)[0]
    x = R.from_int(a)
    assert int(x.square()) == integers.substitute(a, 2, r)
    assert int(x.conjugate()) == integers.substitute(a, -1, r)
    for k in (0, 1, 63, 64, r // 2, r - 1, -1, 2**70):
        assert int(x.shift(k)) == integers.reduce(a << k % r, r), k
    assert (x.weight, x.degree) == (a.bit_count(), r - 1)
    assert x.support().tolist() == integers.support(a)


@pytest.mark.parametrize("r", [2, 3, 7, 96, 101, *AROUND, 1535, 2561, 3585, 12323, 24660, 40973])
def test_ksquare(backend, r):
    a = operands(r)[0]
    for k in [0, 1, 2, 3, 4, 7, 16, 33, 1000, 2**64 + 5] + [-1, -4] * (r % 2):
        expected = integers.substitute(a, pow(2, k, r), r)
        for method in applicable("ksquare", r):
            if method != "squarings" or r < 5000 or 0 <= k <= 1000:
                x = Ring(r, backend=backend, ksquare=method).from_int(a)
                assert int(x.ksquare(k)) == expected, (method, k)


@pytest.mark.parametrize("r", [24659, 26000, 100_003])
def test_ksquare_in_tiles_of_many_shapes(backend, r):
    R = Ring(r, backend=backend)
    a = R.from_int(operands(r)[0])
    for k in [*range(1, 40), *(range(-20, 0) if r % 2 else [])]:
        counts = np.bincount(a.support() * pow(2, k, r) % r, minlength=r)
        assert np.array_equal(a.ksquare(k).bits(), counts % 2), k


@pytest.mark.parametrize("r", range(2, 11))
def test_every_element_of_a_tiny_ring(backend, r):
    R = Ring(r, backend=backend)
    values = range(2**r)
    everything = R.from_words(np.array(values, np.uint64)[:, None])
    if r <= 6:
        table = (everything[:, None] * everything).words[..., 0]
        assert table.tolist() == [[integers.mul(a, b, r) for b in values] for a in values]
    units = [integers.is_unit(a, r) for a in values]
    assert everything.is_unit().tolist() == units
    for method in applicable("inverse", r):
        inverses = everything[np.array(units)].inverse(method)
        for a, b in zip(np.flatnonzero(units).tolist(), inverses, strict=True):
            assert integers.mul(a, int(b), r) == 1, method
        for a in everything[~np.array(units)][:: 1 if r < 9 else 7]:
            with pytest.raises(NotInvertibleError):
                a.inverse(method)


def test_inverse_at_every_small_r(backend):
    # This passes through every shape of addition chain that fits.
    for r in range(11, 700 if backend != "m4_ref" else 100):
        a = Ring(r, backend=backend).random(unit=True, seed=1)
        for method in {"auto", "fermat", "subfield"} & {*applicable("inverse", r)}:
            assert integers.mul(int(a), int(a.inverse(method)), r) == 1, (r, method)


@pytest.mark.parametrize("r", [*AROUND, 1019, 2053, 11779, 12323, 24659, 32749, 40973, 83579])
def test_inverse(backend, r):
    a = Ring(r, backend=backend).random(weight=31, unit=True, seed=2)
    for method in applicable("inverse", r):
        if r < 13000 or method in ("auto", "fermat", "subfield", "bernstein_yang"):
            inverse = a.inverse(method)
            assert integers.mul(int(a), int(inverse), r) == 1, method
            assert inverse.inverse(method) == a, method


@pytest.mark.parametrize("slot", ["mul", "ksquare"])
def test_inverse_over_named_methods(backend, slot):
    for name in gf2ring.methods(slot):
        a = Ring(1019, backend=backend, **{slot: name}).random(unit=True, seed=3)
        for method in ("fermat", "subfield"):
            assert integers.mul(int(a), int(a.inverse(method)), 1019) == 1, (name, method)


@pytest.mark.parametrize("r", [2, 3, 63, 64, 65, 513, 1000, 12323, 49155, 49156, 300_007])
def test_correlate(backend, r):
    R = Ring(r, backend=backend)
    a, b = R.random(weight=min(r, 40), seed=4), R.random(seed=5)
    expected = sum(np.roll(b.bits().astype(np.int64), -i) for i in a.support())
    assert np.array_equal(a.correlate(b), expected)
    ones = R.from_int(2**r - 1)
    assert (ones.correlate(ones) == r).all()


@pytest.mark.parametrize("r", [4096, 8193, 16384, 24659, 49155, 49156, 57344, 57345, 65536, 76459])
def test_dense_correlations_and_spectra(backend, r):
    """Half of the ring against itself takes every value that the weights allow."""
    R = Ring(r, backend=backend)
    half, most = R.from_int(2 ** (r // 2) - 1), R.random(weight=r - r // 9, seed=2)
    for a, b in [(half, half), (most, most), (most, half), (R.random(seed=1), R.random(seed=2))]:
        spectra = np.fft.rfft(a.bits().astype(float)).conj() * np.fft.rfft(b.bits().astype(float))
        assert np.array_equal(a.correlate(b), np.fft.irfft(spectra, r).round())
    for a in (most, R.random(weight=99, seed=3) + R.from_support([0, r // 2])):
        pairs = [(a & a.shift(j)).weight for j in (1, 77, r // 2 - 1, r // 2)]
        pairs[-1] //= 2 - r % 2
        spectrum = a.distance_spectrum()
        assert spectrum[[1, 77, -2, -1]].tolist() == pairs
        assert spectrum.sum() == a.weight * (a.weight - 1) // 2
