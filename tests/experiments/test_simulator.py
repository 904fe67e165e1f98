"""The simulator gives exactly bike.Decoder's results."""

import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gf2ring import Ring, bike, experiments

ALGORITHMS = {
    "bgf": {},
    "bg": {"iterations": 3},
    "classic": {"iterations": 6},
    "backflip": {"iterations": 12, "lifetime": (1.1, 0.45)},
    "bike_flip": {"delta": 1},
}


def sinking(state):
    return 8 + state.weight * 4 // state.initial_weight - state.step % 2


def decoder_fails(decoder, trial):
    out = decoder.decode(trial.h0, trial.h1, trial.syndrome)
    return (out.e0 != trial.e0) | (out.e1 != trial.e1)


def compare(r, d, t, trials, classes=None, **options):
    """Check dfr's and failures' verdict on each trial, and return how many failed."""
    run = {"seed": 1, **(classes or {})}
    decoder = bike.Decoder(r, d, t, **options)
    trial = experiments.replay(r, d, t, index=range(trials), **run)
    expected = decoder_fails(decoder, trial)
    assert experiments.failures(decoder, *trial).tolist() == expected.tolist()
    found = experiments.failed_trials(r, d, t, trials=trials, **run, **options)
    assert found.tolist() == np.flatnonzero(expected).tolist()
    return len(found)


@pytest.mark.parametrize("threshold", ["model", bike.Threshold(sinking, name="sinking")], ids=str)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_decoder(backend, algorithm, threshold):
    options = {"algorithm": algorithm, "threshold": threshold, **ALGORITHMS[algorithm]}
    assert 20 < compare(421, 15, 18, 300, backend=backend, **options) < 280


@pytest.mark.parametrize(
    ("r", "d", "t", "options"),
    [
        (9651, 71, 134, {"threshold": "level1"}),
        (10151, 71, 134, {"threshold": "level1", "algorithm": "bike_flip"}),
        (9901, 71, 134, {"threshold": "level1", "algorithm": "backflip", "iterations": 8}),
        (19351, 103, 199, {"threshold": "level3"}),
        (33901, 137, 264, {"threshold": "level5", "iterations": 2}),
    ],
)
def test_bike_sizes(backend, r, d, t, options):
    assert 0 < compare(r, d, t, 12, backend=backend, **options) < 12


@pytest.mark.parametrize(
    "classes",
    [
        {"keys": "fixed"},
        {"keys": "filtered:4"},
        {"keys": "type1:7", "errors": "C:6"},
        {"keys": "type2:7", "errors": "2N:6"},
        {"keys": "type3:6", "errors": "N:7"},
    ],
    ids=str,
)
def test_classes(classes):
    assert 0 < compare(443, 15, 18, 200, classes, threshold="model") < 200


@pytest.mark.parametrize("r", [63, 64, 65, 255, 256, 257, 511, 512, 513, 4096, 4097, 8192, 8705])
def test_word_vector_and_tile_boundaries(backend, r):
    d = int(0.6 * r**0.5) | 1
    failed = [compare(r, d, t, 12, threshold="model", backend=backend) for t in (1, d, 3 * d)]
    assert 0 < sum(failed) < 36


@pytest.mark.parametrize("words", [7, 13, 19, 26, 38, 51, 52, 77, 103, 155])
def test_many_columns_on_tiles_that_overhang(backend, words):
    """A tile has 12, 25, 51 or 103 words, by backend, and the last is at least half full."""
    r, options = 64 * words - words % 3, {"threshold": "model", "backend": backend}
    failed = [compare(r, 11, t, 8, **options) for t in (20, r // 50 + 20, r // 10)]
    assert 0 < sum(failed) < 24


@pytest.mark.parametrize("d", [8, 9, 15, 16, 17, 24, 127, 128, 511, 512, 600])
def test_counter_widths(backend, d):
    rule = bike.Threshold(lambda state: state.d - state.d // 3, name="two thirds")
    options = {"threshold": rule, "iterations": 2, "gray_margin": d // 8, "backend": backend}
    failed = [compare(8 * d + 3, d, t, 6, **options) for t in (1, 2, 3, 9)]
    assert 0 < sum(failed) < 24


@settings(max_examples=150)
@given(data=st.data(), r=st.integers(2, 40), algorithm=st.sampled_from(list(ALGORITHMS)))
def test_any_small_setting_and_any_threshold(backend, data, r, algorithm):
    d = data.draw(st.integers(1, min(r, 7)) | st.integers(1, r))
    t = data.draw(st.integers(1, 3) | st.integers(1, 2 * r))
    values = np.array(data.draw(st.lists(st.integers(-2, d + 3), min_size=1, max_size=5)))
    own = bike.Threshold(lambda s: values[(s.step + s.weight) % len(values)], name="wild")
    options = {"threshold": data.draw(st.sampled_from([own, own, "model"]))}
    if algorithm in ("bgf", "bg"):
        options["gray_margin"] = data.draw(st.integers(0, d))
        options["masked_threshold"] = data.draw(st.integers(1, d))
    compare(r, d, t, 30, algorithm=algorithm, backend=backend, **options, **ALGORITHMS[algorithm])


def test_failures_broadcasts_and_takes_any_error():
    ring, decoder = Ring(131), bike.Decoder(131, 7, 4, threshold="model")
    h0, h1 = ring.random((2, 3, 1), weight=7, seed=1)
    errors = ring.from_bits(np.tri(9, 131, -1, dtype=bool)).ksquare(5)
    trial = type(experiments.replay(131, 7, 4, seed=0, index=0))(h0, h1, errors, ring.zero)
    failed = experiments.failures(decoder, *trial)
    assert failed.shape == (3, 9) and failed.any() and not failed[:, 0].any()
    assert (failed == decoder_fails(decoder, trial)).all()
    assert experiments.failures(decoder, h0[0, 0], h1[0, 0], ring.zero, ring.zero) is False
    assert experiments.failures(decoder, h0[:0], h1[:0], errors, errors).shape == (0, 9)


def test_failures_refuses_what_does_not_fit():
    ring, decoder = Ring(131), bike.Decoder(131, 7, 4, threshold="model")
    h = ring.random(weight=7, seed=1)
    with pytest.raises(ValueError, match="'h1' has weight 1, but the decoder has d=7"):
        experiments.failures(decoder, h, ring.one, h, h)
    with pytest.raises(ValueError, match="'e0' has r=137, but the decoder has r=131"):
        experiments.failures(decoder, h, h, Ring(137).one, h)
    with pytest.raises(TypeError, match="'e1' must be a Poly"):
        experiments.failures(decoder, h, h, h, [1, 2])
    with pytest.raises(TypeError, match="bike.Decoder"):
        experiments.failures("bgf", h, h, h, h)


def test_runs_on_a_small_stack():
    options = {"threshold": "model", "trials": 2, "seed": 1, "iterations": 1}
    previous = threading.stack_size(131072)
    try:
        assert experiments.failed_trials(57637, 601, 3, **options).tolist() == []
    finally:
        threading.stack_size(previous)
