"""key_statistics, against the parity-check matrix written out."""

from itertools import combinations

import numpy as np
import pytest

from gf2ring import Ring, mdpc


def by_definition(key):
    r, bits = key.r, key.bits()
    columns = {
        (b, j): set(np.flatnonzero(np.roll(block, j)).tolist())
        for b, block in enumerate(bits)
        for j in range(r)
    }
    type3, cycles = 0, set()
    for ((a, i), first), ((b, j), second) in combinations(columns.items(), 2):
        type3 = max(type3, len(first & second) * (a != b))
        for x, y in combinations(first & second, 2):
            turns = (
                (sorted([(a, (i + k) % r), (b, (j + k) % r)]), sorted([(x + k) % r, (y + k) % r]))
                for k in {-i, -j}
            )
            cycles.add(str(min(turns)))
    distances = [
        [min(q - p, r - q + p) for p, q in combinations(np.flatnonzero(block), 2)] for block in bits
    ]
    return max(max(map(row.count, row), default=0) for row in distances), type3, len(cycles)


@pytest.mark.parametrize(("r", "blocks"), [(2, 2), (7, 1), (8, 2), (12, 3), (13, 2), (67, 2)])
def test_against_the_tanner_graph(r, blocks):
    chances = np.linspace(0, min(1, 12 / r), 6)[:, None, None]
    keys = Ring(r).from_bits(np.random.default_rng(r).random((6, blocks, r)) < chances)
    assert mdpc.key_statistics(keys).tolist() == list(map(by_definition, keys))


def test_shapes_and_lists_of_blocks():
    keys = Ring(587).random((3, 4, 2), weight=15, seed=1)
    found = mdpc.key_statistics(keys)
    assert (found.type2 == keys.distance_spectrum().max((-1, -2))).all()
    assert (found.type3 == keys[..., 0].correlate(keys[..., 1]).max(-1)).all()
    assert (mdpc.key_statistics([keys[..., 1], keys[..., 0]]) == found).all()
    assert mdpc.key_statistics(keys[1, 2]).four_cycles == found.four_cycles[1, 2]
    assert mdpc.key_statistics(keys[:0]).shape == (0, 4)


@pytest.mark.parametrize("d", [255, 256, 600])
def test_counts_as_large_as_the_weight(d):
    h = Ring(2003).from_support([range(d), range(5, d + 5)])
    pairs = [m * (m - 1) // 2 for m in range(d + 1)]  # of m equal differences
    assert mdpc.key_statistics(h).tolist() == (d - 1, d, 4 * sum(pairs[:d]) + pairs[d])


def test_what_is_no_key():
    with pytest.raises(ValueError, match=r"pass \[h\]"):
        mdpc.key_statistics(Ring(7).one)
    with pytest.raises(ValueError, match="1 to 16 blocks"):
        mdpc.key_statistics(Ring(7).random(17))
    with pytest.raises(ValueError, match="weight up to 65535"):
        mdpc.key_statistics(Ring(2**18).random(2, seed=1))
    with pytest.raises(TypeError, match="must be a Poly"):
        mdpc.key_statistics([[0, 1], [2, 3]])
