"""A decoder's settings, operands and pickles; counters; and random errors."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from gf2ring import Ring, bike, mdpc
from gf2ring.mdpc import Decoder


@pytest.mark.parametrize(
    ("r", "d", "dtype"),
    [
        (2, 0, np.uint8),
        (67, 1, np.uint8),
        (512, 255, np.uint8),
        (1031, 256, np.uint16),
        (12323, 71, np.uint8),
        (40973, 137, np.uint8),
    ],
)
def test_counters(backend, r, d, dtype):
    ring = Ring(r, backend=backend)
    h, syndromes = ring.random(2, weight=d, seed=1), ring.random((2, 1), seed=2)
    syndromes = ring.from_bits(syndromes.bits() | [[[0]], [[1]]])  # the second is all ones
    found = mdpc.counters(h, syndromes)
    assert (found.dtype, found.shape) == (dtype, (2, 2, r))
    for i, block in np.ndindex(2, 2):
        bits = syndromes[i, 0].bits().astype(int)
        assert (found[i, block] == sum(np.roll(bits, -p) for p in h[block].support())).all()


def test_counters_beyond_16_bits_and_of_unequal_weights():
    ring = Ring(2**16 + 1)
    h = ring.from_bits(np.arange(ring.r) < [[2**16], [3]])
    found = mdpc.counters(h, ring.from_int(2**ring.r - 1))
    assert found.dtype == np.uint32 and (found == [[2**16], [3]]).all()


@pytest.mark.parametrize("count", [2, 3])
def test_counters_of_a_batch_of_keys(count):
    ring = Ring(31)
    h, syndromes = ring.random((count, 2), weight=5, seed=1), ring.random(count, seed=2)
    with pytest.raises(ValueError, match=r"pass syndrome\[..., None\]; .* pass syndrome\[None\]"):
        mdpc.counters(h, syndromes)
    by_key, by_block = mdpc.counters(h, syndromes[..., None]), mdpc.counters(h, syndromes[:2][None])
    for i, block in np.ndindex(h.shape):
        for found, syndrome in (by_key, syndromes[i]), (by_block, syndromes[block]):
            expected = sum(np.roll(syndrome.bits(), -p) for p in h[i, block].support())
            assert (found[i, block] == expected).all()


def test_bad_operands_of_counters():
    with pytest.raises(TypeError, match="'syndrome' must be a Poly"):
        mdpc.counters(Ring(7).one, [0] * 7)
    with pytest.raises(ValueError, match="r="):
        mdpc.counters(Ring(7).one, Ring(9).one)


def test_random_errors_are_uniform_across_the_blocks():
    errors = mdpc.random_error(Ring(5), 2, blocks=3, shape=21000, seed=1)
    assert errors.shape == (21000, 3)
    patterns, counts = np.unique(errors.bits().reshape(-1, 15), axis=0, return_counts=True)
    assert len(patterns) == 105 and (patterns.sum(axis=1) == 2).all()
    assert ((counts - 200) ** 2 / 200).sum() < 104 + 5 * 208**0.5


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"blocks": 1}, ValueError, "'blocks' must be from 2 to 16"),
        ({"blocks": 3, "t": 682}, ValueError, "at most 3r=681"),
        ({"threshold": None}, TypeError, "needs 'threshold'"),
        ({"algorithm": "bf_max"}, ValueError, "does not use 'threshold'"),
        ({"near_codeword": True}, TypeError, "Did you mean 'near_codewords'"),
        ({"near_codewords": 1}, TypeError, "True or False"),
        ({"near_codewords": True, "r": 228}, ValueError, "odd r"),
        ({"threshold": "level1", "model_floor": False}, ValueError, "threshold='model'"),
        ({"algorithm": "pickyfix", "iterations": 2}, ValueError, "needs 'fix_flips'"),
        ({"algorithm": "pickyfix", "iterations": 2, "fix_flips": 455}, ValueError, "1 to 454"),
        ({"algorithm": "bf_max", "threshold": None, "draw_seed": 1}, ValueError, "ties='random'"),
        ({"algorithm": "bf_max", "threshold": None, "ties": "first"}, ValueError, "'lowest'"),
        ({"algorithm": "min_sum", "threshold": None}, ValueError, "needs 'iterations'"),
        (
            {"algorithm": "min_sum", "threshold": None, "iterations": 2, "alpha": 0},
            ValueError,
            "above 0",
        ),
        (
            {"algorithm": "min_sum", "threshold": None, "iterations": 2, "t": 454},
            ValueError,
            "below",
        ),
    ],
)
def test_bad_settings(options, error, message):
    with pytest.raises(error, match=message):
        Decoder(**{"r": 227, "d": 11, "t": 5, "threshold": "model", **options})


@pytest.mark.parametrize(
    ("options", "steps", "constant_time"),
    [
        ({"threshold": "level1", "near_codewords": True}, 7, True),
        ({"threshold": "model"}, 7, False),
        ({"algorithm": "bf_max"}, 201, True),
        ({"algorithm": "bf_max", "ties": "random"}, 201, False),
        ({"algorithm": "pickyfix", "threshold": "level1", "iterations": 3}, 5, True),
        ({"algorithm": "step_by_step", "threshold": "level1"}, 71 * 134, False),
        ({"algorithm": "min_sum", "iterations": 9}, 9, False),
    ],
)
def test_steps_constant_time_and_pickles(options, steps, constant_time):
    decoder = Decoder(12323, 71, 134, blocks=3, **options)
    assert (decoder.steps, decoder.constant_time) == (steps, constant_time)
    assert eval(repr(decoder)) == decoder
    for protocol in (0, pickle.HIGHEST_PROTOCOL):
        data = pickle.dumps(decoder, protocol)
        assert b"mdpc._" not in data and pickle.loads(data) == decoder


def test_stored_pickles():
    data = (Path(__file__).parent / "decoders_v2.pickle").read_bytes()
    line = mdpc.Threshold.affine(0.03, 6.35, 0, rounding="up")
    three, two = pickle.loads(data)
    assert three == Decoder(227, 11, 5, blocks=3, algorithm="bike_flip", threshold=line, delta=1)
    assert type(two) is bike.Decoder and two == Decoder(227, 11, 5, algorithm="bf_max")
    with pytest.raises(ValueError, match="format version 3"):
        pickle.loads(data.replace(b"I2\n", b"I3\n", 1))


def test_operands_broadcast_and_are_checked():
    ring = Ring(227)
    h = ring.random((2, 1, 3), weight=11, seed=1)
    e = mdpc.random_error(ring, 2, blocks=3, shape=4, seed=1)
    decoder, syndromes = Decoder(227, 11, 2, blocks=3, algorithm="bf_max"), (e * h).sum(-1)
    out = decoder.decode(h, syndromes, trace="full")
    assert (out.error == e).all() and out.trace.counters.shape == (2, 4, 3, 3, 227)
    assert repr(decoder.decode(list(h[0, 0]), syndromes[0, 0])) == "<Decoded: r=227, success=True>"
    assert decoder.decode(h[0, 0], syndromes[0, :0], trace="full").error.shape == (0, 3)
    with pytest.raises(ValueError, match=r"3 blocks, but has shape \(2,\)"):
        decoder.decode(h[0, 0, :2], syndromes)
    with pytest.raises(ValueError, match=r"'h\[0\]' has weight"):
        decoder.decode(h[0, 0] + ring.one, syndromes)
    with pytest.raises(ValueError, match="'trace' must be"):
        decoder.decode(h, syndromes, trace="all")
