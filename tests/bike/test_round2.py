import hashlib

import galois
import pytest

from bike.model import times_sparse
from gf2ring import Ring, bike


@pytest.mark.parametrize("name", bike.ROUND2_PRESETS)
def test_presets_give_keys_of_their_variant(name):
    preset = bike.ROUND2_PRESETS[name]
    r = preset.r
    assert galois.is_prime(r)
    keys = preset.keygen(seed=1)
    assert keys.secret.weight.tolist() == [preset.d] * 2
    h0, h1 = keys.secret
    public = [int(block) for block in keys.public]
    if preset.variant == "BIKE-1":
        assert times_sparse(public[0], h0.support(), r) == times_sparse(public[1], h1.support(), r)
        assert all(block.bit_count() % 2 for block in public)
    elif preset.variant == "BIKE-2":
        assert [times_sparse(block, h0.support(), r) for block in public] == [int(h1)]
    else:
        assert public[0] == int(h1) ^ times_sparse(public[1], h0.support(), r)
        assert public[1].bit_count() % 2
    assert all(abs(block.bit_count() - r / 2) < 3 * r**0.5 for block in public)
    assert (keys.sigma is not None) == ("CCA" in name)


def test_the_presets_are_the_confirmed_ones():
    assert len(bike.ROUND2_PRESETS) == 15
    assert [bike.ROUND2_PRESETS[f"BIKE-2-CCA-level{n}"].r for n in "135"] == [11779, 24821, 40597]
    assert not any(name.startswith("BIKE-3-CCA") for name in bike.ROUND2_PRESETS)


@pytest.mark.parametrize(("variant", "count"), [("BIKE-1", 2), ("BIKE-2", 2), ("BIKE-3", 3)])
def test_the_cca_form_has_further_secrets(variant, count):
    keys = bike.round2_keygen(variant, 947, 15, cca=True, seed=1)
    assert len({*keys.sigma, *keys.public}) == count + len(keys.public)
    assert repr(keys) == "<Round2Keys: r=947, CCA form>"


def test_g_always_has_odd_weight():
    assert all(bike.round2_keygen("BIKE-3", 101, 5, seed=s).public[1].weight % 2 for s in range(20))


def test_seeds(backend):
    def h0(variant="BIKE-2", **options):
        return bike.round2_keygen(variant, 947, 15, **options).secret[0]

    assert h0(seed=1) == h0(seed=1, backend=backend)
    others = [h0(seed=2), h0(), h0(), h0("BIKE-1", seed=1), Ring(947).random(weight=15, seed=1)]
    assert len({h0(seed=1), *others}) == 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("BIKE-4", 947, 15), "'BIKE-1', 'BIKE-2', 'BIKE-3'"),
        (("BIKE-2", 23, 5), "2 is primitive"),
        (("BIKE-2", 947, 14), "'d' must be odd"),
        (("BIKE-2", 947, 947), "'d' must be from 1 to 946"),
    ],
)
def test_bad_parameters(arguments, message):
    with pytest.raises(ValueError, match=message):
        bike.round2_keygen(*arguments)


def test_a_seed_expands_as_documented(backend):
    def drawn(name, shape, **options):
        digest = hashlib.shake_256(f"gf2ring/BIKE-3-CCA/15/{name}/ff".encode()).digest(32)
        return Ring(947).random(shape, seed=int.from_bytes(digest, "little"), **options)

    keys = bike.round2_keygen("BIKE-3", 947, 15, cca=True, seed=255, backend=backend)
    assert (keys.secret == drawn("h", 2, weight=15)).all()
    assert (keys.sigma == drawn("sigma", 3)).all()
    assert keys.public[1] + drawn("g", ()) in (0, 1)
