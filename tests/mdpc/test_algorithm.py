"""Decoders that users write."""

import pickle

import numpy as np
import pytest

from gf2ring import Ring, mdpc
from gf2ring.experiments._dfr._simulator import run_given, run_trials
from gf2ring.experiments._dfr._streams import draw, make_stream
from mdpc.examples import black_gray_flip


def own(function, r=131, d=9, t=6, **options):
    return mdpc.Decoder(r, d, t, algorithm=mdpc.Algorithm(function, name="own"), **options)


def at_seven(trials):
    while not trials.done.all():
        trials.flip(trials.counters() >= 7)


def test_bgf_as_an_algorithm_is_the_built_in_one(backend):
    stream = make_stream(9701, 71, 134, 1, "fresh", "uniform")
    built_in = mdpc.Decoder(9701, 71, 134, threshold="level1")
    expected = run_trials(built_in, stream, 5, 45)
    found = run_trials(own(black_gray_flip, 9701, 71, 134, backend=backend), stream, 5, 45)
    assert 0 < expected.failed.sum() < 40
    assert np.array_equal(found, expected)


@pytest.mark.parametrize("near_codewords", [False, True])
def test_decoding_and_tracing_over_several_batches(near_codewords):
    h, e = draw(make_stream(131, 9, 6, 1, "fresh", "N:5", 3), range(700))
    options = {"blocks": 3, "iterations": 4, "near_codewords": near_codewords}
    seven = mdpc.Threshold.affine(0, 7, 7)
    built_in = mdpc.Decoder(131, 9, 6, algorithm="classic", threshold=seven, **options)
    decoders = own(at_seven, **options), built_in
    found, expected = (each.decode(h, (e * h).sum(-1), trace="full") for each in decoders)
    assert (found.error == expected.error).all()
    assert np.array_equal(found.success, expected.success)
    for name in ("flips", "syndrome_weight", "counters", "syndrome", "estimate"):
        assert np.array_equal(found.trace[name], expected.trace[name])
    assert np.array_equal(*(run_given(each, h, e) for each in decoders))


def test_what_the_function_sees():
    h, e = draw(make_stream(601, 259, 6, 1, "fresh", "uniform", 3), range(4))
    some = Ring(601).random((4, 3), weight=2, seed=1)

    def look(trials):
        assert (len(trials), trials.r, trials.d, trials.t, trials.blocks) == (4, 601, 259, 6, 3)
        assert (trials.h == h).all() and not trials.estimate.weight.any()
        trials.flip(some)
        left = ((e + some) * h).sum(-1)
        assert (trials.estimate == some).all() and (trials.syndrome == left).all()
        assert np.array_equal(trials.weight, left.weight) and not trials.done.any()
        assert np.array_equal(trials.counters(), h.correlate(left.reshape(4, 1)))
        trials.flip((e + some).bits() == 1)
        trials.flip(some)
        assert trials.done.all() and (trials.estimate == e).all()
        assert not trials.counters().any() and not trials.syndrome.weight.any()

    decoder = own(look, 601, 259, blocks=3)
    failed, steps = run_given(decoder, h, e)
    assert not failed.any() and (steps == 2).all()
    assert decoder.decode(h, (e * h).sum(-1), trace=True).trace.flips.shape == (4, 3)


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda trials: trials.flip(trials.counters()), TypeError, "needs bools"),
        (lambda trials: trials.flip(trials.counters()[0] > 3), ValueError, r"got \(2, 131\)"),
        (lambda trials: trials.estimate, TypeError, "must return nothing"),
        (lambda trials: trials.error, AttributeError, "error"),
        (lambda trials: 1 / 0, ZeroDivisionError, "zero"),
    ],
)
def test_a_bad_function_raises(function, error, message):
    with pytest.raises(error, match=message):
        run_trials(own(function), make_stream(131, 9, 6, 1, "fresh", "uniform"), 0, 3)


def endless(trials):
    while True:
        trials.flip(trials.counters() > 9)


def idle(trials):
    while not trials.done.all():
        pass


def test_an_endless_function_can_be_cancelled():
    answers = iter([None, None, None])
    with pytest.raises(StopIteration):
        stream = make_stream(131, 9, 6, 1, "fresh", "uniform")
        run_trials(own(endless), stream, 0, 3, lambda: next(answers))


@pytest.mark.parametrize(
    ("function", "iterations", "message"),
    [(at_seven, None, "pass iterations="), (endless, 5, "return once"), (idle, 5, "must call")],
)
def test_a_function_that_does_not_finish_gets_an_error(function, iterations, message):
    h, e = draw(make_stream(131, 9, 40, 1, "fresh", "uniform"), 0)
    with pytest.raises(ValueError, match=f"does not finish.*{message}"):
        own(function, iterations=iterations).decode(h, (e * h).sum())
    assert not own(at_seven, iterations=3000).decode(h, (e * h).sum()).success


def test_settings():
    decoder = own(at_seven)
    assert (decoder.iterations, decoder.steps, decoder.constant_time) == (None, None, False)
    assert pickle.loads(pickle.dumps(decoder)) == decoder
    with pytest.raises(ValueError, match="does not use 'threshold'"):
        own(at_seven, threshold="model")
    with pytest.raises(TypeError, match=r"mdpc.Algorithm\("):
        mdpc.Decoder(131, 9, 6, algorithm=at_seven)
    with pytest.raises(ValueError, match="built-in"):
        mdpc.Algorithm(at_seven, name="bgf")
