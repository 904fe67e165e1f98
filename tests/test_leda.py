import hashlib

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
