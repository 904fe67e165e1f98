import functools
import pickle

import galois
import numpy as np
import pytest

from gf2ring import Ring, hqc

SHAPES = {1: (16, 46, 384, 15), 3: (24, 56, 640, 16), 5: (32, 90, 640, 29)}


@pytest.fixture(params=[(level, v) for level in SHAPES for v in ("5.1", "2026-02")], ids=str)
def code(request, backend):
    level, version = request.param
    return hqc.Code(level, version=version, backend=backend)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@functools.cache
def reed_muller(version, n2):
    """The block of each of the 256 symbols, as bits."""
    flip = 7 if version == "5.1" else 0
    rows = [[b >> 7 ^ (b & (j ^ flip)).bit_count() & 1 for j in range(128)] for b in range(256)]
    return np.tile(np.array(rows, np.uint8), n2 // 128)


def blocks_of(code, words):
    return np.unpackbits(words, axis=-1, bitorder="little").reshape(-1, code.n1, code.n2)


def words_of(blocks):
    return np.packbits(blocks.reshape(len(blocks), -1), axis=-1, bitorder="little")


def nearest(code, blocks):
    """The nearest symbol to each block, by brute force, and whether that was a tie."""
    order = np.arange(256).reshape(2, 128).T.ravel()  # by the low seven bits
    table = reed_muller(code.version, code.n2)[order]
    agreement = np.array([(block == table).sum(-1) for block in blocks])
    tied = (agreement == agreement.max(-1, keepdims=True)).sum(-1) > 1
    return order[agreement.argmax(-1)], tied


def random_codewords(code, rng, count):
    messages = rng.integers(0, 256, (count, code.k), np.uint8)
    # These eight bits of a block tell the 256 symbols apart.
    telling = np.array([0, 1, 2, 4, 8, 16, 32, 64]) ^ (7 if code.version == "5.1" else 0)
    symbol_of = np.argsort(np.packbits(reed_muller(code.version, code.n2)[:, telling]))
    blocks = blocks_of(code, code.encode(messages))
    return messages, symbol_of[np.packbits(blocks[..., telling], axis=-1)[..., 0]]


@functools.cache
def galois_codewords(level, version):
    k, _, _, delta = SHAPES[level]
    modulus, alpha = (0x11B, 3) if version == "5.1" else (0x11D, 2)
    field = galois.GF(
        256, irreducible_poly=modulus, primitive_element=alpha, compile="python-calculate"
    )
    generator = galois.Poly.Roots(field(alpha) ** np.arange(1, 2 * delta + 1))
    messages = np.random.default_rng(level).integers(0, 256, (3, k), np.uint8)
    shifted = [galois.Poly([0] * 2 * delta + m.tolist(), field, order="asc") for m in messages]
    codewords = [(m + m % generator).coefficients(k + 2 * delta, "asc") for m in shifted]
    return messages, np.array(codewords)


def test_shape(code):
    assert (code.k, code.n1, code.n2, code.delta) == SHAPES[code.level]


def test_encoding_is_reed_solomon_by_galois_then_reed_muller(code):
    messages, symbols = galois_codewords(code.level, code.version)
    expected = words_of(reed_muller(code.version, code.n2)[symbols])
    assert np.array_equal(code.encode(messages), expected)
    assert code.encode(messages[0].tobytes()) == expected[0].tobytes()
    assert code.decode(expected[0].tobytes()) == messages[0].tobytes()


@pytest.mark.parametrize(
    ("version", "block"),
    [
        ("5.1", "aa55aa55aa55aa5555aa55aa55aa55aa"),
        ("5.0", "55aa55aa55aa55aaaa55aa55aa55aa55"),
        ("2026-02", "55aa55aa55aa55aaaa55aa55aa55aa55"),
    ],
)
def test_published_block(version, block):
    assert hqc.Code(1, version=version).encode(bytes(15) + b"\xc9")[-48:].hex() == 3 * block


def test_every_count_of_symbol_errors(code, rng):
    counts = np.repeat(np.arange(code.n1 + 1), 4)
    messages, symbols = random_codewords(code, rng, len(counts))
    for i, count in enumerate(counts):
        ends = [np.arange(count), code.n1 - 1 - np.arange(count)]
        where = ends[i % 4] if i % 4 < 2 else rng.permutation(code.n1)[:count]
        symbols[i, where] ^= rng.integers(1, 256, count)
    decoded = code.decode(words_of(reed_muller(code.version, code.n2)[symbols]))
    right = (decoded == messages).all(axis=1)
    assert right[counts <= code.delta].all()
    assert not right[counts > 2 * code.delta].any()
    assert decoded.shape == messages.shape


def test_many_patterns_of_delta_errors(code, rng):
    """Enough of them that Berlekamp-Massey meets a zero discrepancy at most steps."""
    messages, symbols = random_codewords(code, rng, 1000)
    for row in symbols:
        row[rng.permutation(code.n1)[: code.delta]] ^= rng.integers(1, 256, code.delta)
    decoded = code.decode(words_of(reed_muller(code.version, code.n2)[symbols]))
    assert np.array_equal(decoded, messages)


def test_blocks_decode_to_the_nearest_symbol_and_ties_to_the_least(code, rng):
    """With delta other symbols wrong, the message is right only if one more block decodes right."""
    table = reed_muller(code.version, code.n2)
    noise = rng.integers(0, 2, (300, code.n2), np.uint8)
    noise[:3] = [table[0], table[128], table[5] & table[77]]
    expected, tied = nearest(code, noise)
    assert tied.sum() > 30

    messages = rng.integers(0, 256, (len(noise), code.k), np.uint8)
    rows, places = np.arange(len(noise)), np.arange(len(noise)) % code.k
    messages[rows, places] = expected
    blocks = blocks_of(code, code.encode(messages))
    blocks[:, : code.delta] ^= 1
    blocks[rows, 2 * code.delta + places] = noise
    assert np.array_equal(code.decode(words_of(blocks)), messages)


def test_noise_like_that_of_decryption(code, rng):
    messages = rng.integers(0, 256, (20, code.k), np.uint8)
    blocks = blocks_of(code, code.encode(messages))
    blocks ^= rng.random(blocks.shape) < 0.35
    assert np.array_equal(code.decode(words_of(blocks)), messages)


def test_ring_elements_are_truncated():
    kem = hqc.KEM(3, version="5.0")
    messages = [bytes([i]) * 24 for i in range(3)]
    padded = np.pad(kem.code.encode(messages), ((0, 0), (0, 2)))
    elements = kem.ring.from_bytes(padded) + kem.ring.from_support([35850])
    assert kem.code.decode(elements[1]) == messages[1]
    assert kem.code.decode(elements[::-1]).tobytes() == b"".join(messages[::-1])


def test_bad_input():
    code = hqc.Code(1, version="5.1")
    with pytest.raises(ValueError, match="'message' has 24 bytes; expected 16 bytes"):
        code.encode(bytes(24))
    with pytest.raises(ValueError, match="row 1 of 'word' has 2209 bytes; expected 2208 bytes"):
        code.decode([bytes(2208), bytes(2209)])
    with pytest.raises(ValueError, match="r=101, but HQC level 1.* has r=17669"):
        code.decode(Ring(101).one)
    with pytest.raises(TypeError, match="not str"):
        code.encode("sixteen letters.")
    assert code.decode([]).shape == (0, 16)


def test_pickle():
    code = hqc.Code(3, version="5.0", backend="portable")
    again = pickle.loads(pickle.dumps(code))
    assert again == code
    assert repr(again) == "hqc.Code(3, version='5.0', backend='portable')"
