"""What a prompt, a notebook or an error shows does not depend on a secret."""

import pickle

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

from gf2ring import Ring, bike, leda, mdpc, stack


def shown(value):
    """Every form that a notebook saves, and what print gives."""
    return [*DisplayFormatter().format(value)[0].values(), str(value), f"{value}"]


@pytest.mark.parametrize("shape", [(), 2, (3, 4)])
@pytest.mark.parametrize(("r", "weight"), [(513, 11), (12323, 71), (12323, 6000)])
def test_elements_of_one_weight_look_alike(r, weight, shape):
    a, b = (Ring(r).random(shape, weight=weight, seed=seed) for seed in (1, 2))
    assert shown(a) == shown(b)


def test_what_is_no_key_is_shown():
    for r, weight in (512, 11), (513, 10):
        a = Ring(r).random(weight=weight, seed=1)
        assert all(str(a.degree) in text for text in shown(a))
        assert f"x<sup>{a.degree}</sup>" in stack([a, a])._repr_html_()


def test_a_picture_shows_the_ones():
    a = Ring(2400).from_support(range(1200, 1220))
    for picture in a.picture(), stack([a, a]).picture():
        assert "x^1219 + x^1218" in repr(picture)
        page = picture._repr_html_()
        assert all((f'<rect x="{cell}"' in page) == (cell in (120, 121)) for cell in range(240))


def test_keys_and_results_look_alike():
    def secrets(seed):
        kem = bike.KEM(1, version="5.1")
        pair = kem.keygen(np.random.default_rng(seed).bytes(kem.sizes.keygen_randomness))
        key, keys = kem.load_secret_key(pair.secret_key), leda.keygen(587, 2, 15, seed=seed)
        error = mdpc.random_error(key.h0.ring, 134, seed=1)
        found = bike.Decoder(12323, 71, 134, threshold="level1").decode(
            key.h0, key.h1, error[0] * key.h0 + error[1] * key.h1
        )
        return pair, key, key.h0, [key.h1], keys, keys.secret, found, found.e0.shift(seed)

    assert list(map(shown, secrets(1))) == list(map(shown, secrets(2)))


def test_a_full_trace_does_not_print_its_arrays():
    R = Ring(587)
    h, error = R.random(2, weight=15, seed=1), mdpc.random_error(R, 18, seed=1)
    decoder = mdpc.Decoder(587, 15, 18, threshold="model")
    # Rotating the error changes every array, and no other field.
    a, b = (decoder.decode(h, (h * error).sum().shift(k), trace="full").trace for k in (0, 1))
    assert not np.array_equal(a.estimate, b.estimate)
    for part in (lambda t: t, lambda t: t[-1], lambda t: t[1:], lambda t: next(iter(t))):
        assert shown(part(a)) == shown(part(b))
        stored = pickle.dumps(part(a))
        assert b"gf2ring" not in stored
        assert np.array_equal(pickle.loads(stored).counters, part(a).counters)
    assert f"'mark', {a[0].threshold}, {a[0].flips}" in repr(a[0])


@pytest.mark.parametrize("form", [bytes, bytearray, list, np.array])
def test_a_key_in_the_wrong_place_is_not_quoted(form):
    def message(call, seed):
        with pytest.raises((TypeError, ValueError)) as caught:
            call(form(np.random.default_rng(seed).integers(256, size=64).tolist()))
        return str(caught.value)

    for call in (lambda key: bike.KEM(1, version=key), lambda key: stack([key, key]), Ring(7)):
        assert message(call, 1) == message(call, 2)
