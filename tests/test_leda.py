import hashlib

import numpy as np
import pytest

from bike.model import times_sparse
from gf2ring import Ring, leda


@pytest.mark.parametrize("name", leda.PRESETS)
def test_presets_give_valid_keys(name):
    preset = leda.PRESETS[name]
    keys = preset.keygen(seed=1)
    assert keys.secret.weight.tolist() == [preset.v] * preset.n0
    last = keys.secret[-1].support()
    products = [times_sparse(int(block), last, preset.p) for block in keys.public]
    assert products == [int(block) for block in keys.secret[:-1]]


def test_the_published_sets():
    assert len(leda.PRESETS) == 27
    assert leda.PRESETS["category1-n2-ephemeral"] == leda.Preset(1, 2, 10883, 71, 133)
    assert leda.PRESETS["category5-n2-dfr256"] == leda.Preset(5, 2, 83579, 135, 260)


def test_a_seed_expands_as_documented(backend):
    digest = hashlib.shake_256(b"gf2ring/LEDAcrypt/3/5/h/ff").digest(32)
    expected = Ring(101).random(3, weight=5, seed=int.from_bytes(digest, "little"))
    assert (leda.keygen(101, 3, 5, 255, backend=backend).secret == expected).all()


def test_keys_without_a_seed_differ_and_show_nothing():
    first, second = (leda.keygen(947, 2, 15) for _ in range(2))
    assert first.secret[0] != second.secret[0]
    assert repr(first) == "<LEDAcrypt keys: p=947, n0=2>"


def test_p_is_accepted_exactly_when_two_has_full_order():
    for p in range(2, 700):
        if p % 2 and len({pow(2, k, p) for k in range(p)}) == p - 1:
            assert leda.keygen(p, 2, 1).public.shape == (1,)
        else:
            with pytest.raises(ValueError, match="'p' must be a prime"):
                leda.keygen(p, 2, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((101, 5, 5), "'n0'"), ((101, 2, 4), "'v' must be odd"), ((101, 2, 5, -1), "'seed'")],
)
def test_bad_parameters(arguments, message):
    with pytest.raises(ValueError, match=message):
        leda.keygen(*arguments)


def passes_by_definition(blocks, tau):
    """From the overlaps of all pairs of columns of the binary matrix."""
    columns = blocks[None].block_circulant().astype(int)
    overlaps = columns.T @ columns
    np.fill_diagonal(overlaps, 0)
    g = -np.sort(-overlaps)
    alpha = g[:, : tau - 1].sum(1)
    beta = alpha + np.maximum(g[:, tau - 1], g[:, tau - 2] - 1)
    return alpha.max() + beta.max() < blocks[0].weight


def test_the_key_test_keeps_exactly_the_keys_that_pass():
    kept = []
    for seed in range(12):
        plain, tested = (leda.keygen(101, 2, 7, seed, tau=tau) for tau in (None, 2))
        kept.append(bool((plain.secret == tested.secret).all()))
        assert kept[-1] == passes_by_definition(plain.secret, 2)
        assert passes_by_definition(tested.secret, 2)
        assert tested.public[0] * tested.secret[1] == tested.secret[0]
    assert any(kept) and not all(kept)


def test_the_key_test_of_presets():
    preset = leda.PRESETS["category1-n2-dfr64"]
    assert (preset.tau, leda.PRESETS["category5-n4-dfr256"].tau) == (10, 15)
    for seed in range(4):
        own = leda.keygen(preset.p, 2, preset.v, seed, tau=10)
        assert (preset.keygen(seed, test=True).secret == own.secret).all()
    with pytest.raises(ValueError, match="only the published long-term sets"):
        leda.PRESETS["category1-n2-ephemeral"].keygen(test=True)
    with pytest.raises(ValueError, match="none of 1000 keys passes"):
        leda.keygen(101, 2, 7, tau=7)


@pytest.mark.parametrize("p", [3, 67, 947])
def test_blocks_are_those_of_ring_random(backend, p):
    """Seed 609's digest ends in a zero byte, which an integer does not keep."""
    for seed in (0, 1, 609):
        digest = hashlib.shake_256(f"gf2ring/LEDAcrypt/4/1/h/{seed:x}".encode()).digest(32)
        expected = Ring(p).random(4, weight=1, seed=int.from_bytes(digest, "little"))
        assert (leda.keygen(p, 4, 1, seed, backend=backend).secret == expected).all()
