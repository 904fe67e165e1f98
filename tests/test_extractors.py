"""The functions of docs/privacy-amplification.md, which people paste."""

import itertools
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import sympy

GUIDE = Path(__file__).parents[1] / "docs" / "privacy-amplification.md"


@pytest.fixture(scope="module")
def guide():
    """Its definitions, without the examples that follow them."""
    blocks = re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)
    names = {}
    for block in blocks[0], blocks[-1].rpartition("\n\n\n")[0]:
        exec(block, names)
    return SimpleNamespace(**names)


def all_rows(length):
    return np.array(list(itertools.product([0, 1], repeat=length)), np.uint8).reshape(2**length, -1)


@pytest.mark.parametrize(
    ("name", "accepted"),
    [
        ("toeplitz", {(n, n + m - 1, m) for n in (2, 3, 4) for m in range(1, n + 1)}),
        ("modified_toeplitz", {(n, n - 1, m) for n in (3, 4) for m in range(1, n)}),
        ("circulant", {(n, n + 1, m) for n in (2, 4) for m in range(1, n + 1)}),
    ],
)
def test_whatever_is_not_refused_is_universal(guide, name, accepted):
    """The hashes are linear, so two inputs collide when their difference gives zero."""
    found = set()
    for n, length, m in itertools.product(range(5), range(1, 9), range(-1, 7)):
        if name == "toeplitz" and m != length - n + 1:
            continue
        function, more = getattr(guide, name), [m] * (name != "toeplitz")
        try:
            function(np.zeros(n, int), np.zeros(length, int), *more)
        except ValueError:
            continue
        found.add((n, length, m))
        for data in all_rows(n)[1:]:
            hashes = np.array([function(data, seed, *more) for seed in all_rows(length)])
            assert hashes.shape[1] == m
            assert (~hashes.any(1)).mean() <= 2.0**-m
    assert found == accepted


def test_circulant_lengths(guide):
    for r in [*range(3, 3000), 2**28 - 57, 2**28 - 89, 2**28 - 125]:
        assert guide.suits_circulant(r) == (sympy.isprime(r) and sympy.is_primitive_root(2, r))
    with pytest.raises(ValueError, match="2 primitive"):
        guide.circulant(np.ones(1023, int), np.ones(1024, int), 100)


def test_only_a_row_of_bits_is_taken(guide):
    for data in ([0, 1, 0, 2], np.zeros((4, 3), int), b"abcd"):
        with pytest.raises(ValueError):
            guide.modified_toeplitz(data, [1, 0, 1], 1)


def test_packed_bytes_against_matrices(guide):
    rng = np.random.default_rng(1)
    n, m, r = 80, 24, 101
    data, seed = rng.integers(2, size=n), rng.integers(2, size=n + m)
    i, j = np.ogrid[:m, :n]

    def pack(bits):
        return np.packbits(bits % 2).tobytes()

    assert guide.toeplitz_bytes(pack(data), pack(seed)) == pack(seed[i - j] @ data)
    matrix = np.hstack([seed[:n][i - j][:, : n - m], np.eye(m, dtype=int)])
    assert guide.modified_toeplitz_bytes(pack(data), pack(seed[:n]), 3) == pack(matrix @ data)
    expected = pack(seed[(i + j) % r] @ data)
    assert guide.circulant_bytes(pack(data), pack(seed[:r]), 3, r) == expected


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("toeplitz_bytes", (bytes(4), bytes(4))),
        ("toeplitz_bytes", (bytes(4), bytes(9))),
        ("toeplitz_bytes", (np.zeros(4, int), bytes(6))),
        ("modified_toeplitz_bytes", (bytes(4), bytes(3), 2)),
        ("modified_toeplitz_bytes", (bytes(4), bytes(4), 4)),
        ("circulant_bytes", (bytes(4), bytes(5), 2, 33)),
        ("circulant_bytes", (bytes(4), bytes(4), 2, 29)),
        ("circulant_bytes", (bytes(4), bytes(4), 2, 37)),
        ("circulant_bytes", (bytes(4), bytes(5), 5, 37)),
    ],
)
def test_packed_bytes_refuse(guide, name, arguments):
    with pytest.raises(ValueError):
        getattr(guide, name)(*arguments)
