"""hqc.Code with sizes of the user's own."""

import functools
import pickle

import numpy as np
import pytest

from gf2ring import Ring, hqc

SHAPES = [(1, 1), (1, 2), (4, 10), (3, 10), (65, 130), (1, 255), (190, 255), (255, 255)]


@functools.cache
def reed_muller(version, n2):
    flip = 7 if version == "5.1" else 0
    rows = [[b >> 7 ^ (b & (j ^ flip)).bit_count() & 1 for j in range(128)] for b in range(256)]
    return np.tile(np.array(rows, np.uint8), n2 // 128)


def words_of(blocks):
    return np.packbits(blocks.reshape(len(blocks), -1), axis=-1, bitorder="little")


def values_at_roots(symbols, count, version):
    """Those of the polynomial with these coefficients, at the generator's powers from the first."""
    modulus, powers = 0x11B if version == "5.1" else 0x11D, [1]
    for _ in range(254):
        twice = powers[-1] << 1 ^ (powers[-1] >> 7) * modulus
        powers.append(twice ^ powers[-1] * (version == "5.1"))
    (places,) = symbols.nonzero()
    logs = np.argsort(powers)[symbols[places] - 1]
    terms = np.array(powers)[(logs + np.arange(1, count + 1)[:, None] * places) % 255]
    return np.bitwise_xor.reduce(terms, axis=1)


@pytest.mark.parametrize("version", ["5.1", "5.0"])
@pytest.mark.parametrize(("k", "n1"), SHAPES)
def test_outer_codes(backend, version, k, n1):
    code = hqc.Code(version=version, k=k, n1=n1, n2=128, backend=backend)
    rng, table = np.random.default_rng(n1), reed_muller(version, 128)
    assert (code.level, code.delta) == (None, (n1 - k) // 2)
    messages = rng.integers(0, 256, (code.delta + 3, k), np.uint8)
    symbol_of = {block.tobytes(): symbol for symbol, block in enumerate(words_of(table))}
    blocks = code.encode(messages).reshape(-1, 16)
    symbols = np.array([symbol_of[block.tobytes()] for block in blocks]).reshape(-1, n1)
    assert np.array_equal(symbols[:, n1 - k :], messages)
    assert not any(values_at_roots(row, n1 - k, version).any() for row in symbols[:3])
    for i, row in enumerate(symbols):
        count = min(i, code.delta)
        row[rng.permutation(n1)[:count]] ^= rng.integers(1, 256, count)
    assert np.array_equal(code.decode(words_of(table[symbols])), messages)


@pytest.mark.parametrize("copies", [1, 2, 15, 16, 31, 255])
def test_inner_codes_decode_to_the_nearest_symbol_and_ties_to_the_least(backend, copies):
    code = hqc.Code(version="5.1", k=37, n1=37, n2=128 * copies, backend=backend)
    blocks = np.random.default_rng(copies).integers(0, 2, (37, code.n2), np.uint8)
    table = reed_muller("5.1", code.n2)
    blocks[:4] = [table[0], table[128], table[255], np.arange(code.n2) // 128 % 2]
    order = np.arange(256).reshape(2, 128).T.ravel()  # by the low seven bits
    votes = 2 * blocks.reshape(37, copies, 128).sum(1, dtype=int) - copies
    expected = order[(votes @ (2 * table[order, :128].astype(int) - 1).T).argmax(1)]
    assert list(code.decode(words_of(blocks[None])[0])) == expected.tolist()
    assert code.encode(bytes(range(37))) == words_of(table[None, :37]).tobytes()


def test_elements_pickles_and_repr():
    code = hqc.Code(version="5.0", k=2, n1=4, n2=128)
    word = Ring(521).from_bytes(code.encode(b"ab") + b"\xff\x01")
    assert code.decode(word) == b"ab"
    with pytest.raises(ValueError, match="r=511, but HQC code with k=2.* has 512 bits"):
        code.decode(Ring(511).one)
    assert pickle.loads(pickle.dumps(code)) == code != hqc.Code(1, version="5.0")
    assert repr(code) == "hqc.Code(version='5.0', k=2, n1=4, n2=128)"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({}, TypeError, "either a level, or all of"),
        ({"k": 1, "n1": 2}, TypeError, "either a level"),
        ({"level": 1, "k": 1}, TypeError, "either a level"),
        ({"k": 3, "n1": 2, "n2": 128}, ValueError, "'k' must be from 1 to 2"),
        ({"k": 3, "n1": 256, "n2": 128}, ValueError, "'n1' must be from 1 to 255"),
        ({"k": 3, "n1": 9, "n2": 200}, ValueError, "multiple of 128"),
    ],
)
def test_bad_sizes(arguments, error, message):
    with pytest.raises(error, match=message):
        hqc.Code(version="5.1", **arguments)
