"""A user's algorithm or sampler in a run: it resumes, is told from an edit, and may fail."""

import traceback
import warnings

import pytest
from pandas.testing import assert_frame_equal

from experiments.helpers import NoWork, counts, toy
from gf2ring import experiments, mdpc


@pytest.fixture
def out(tmp_path):
    return tmp_path / "dfr.csv"


def at_least(threshold, name="=mine, 1"):
    def flip(trials):
        for _ in range(6):
            trials.flip(trials.counters() >= threshold)

    return {"algorithm": mdpc.Algorithm(flip, name=name), "threshold": None, "r": 587}


@pytest.mark.parametrize("blocks", [2, 3])
def test_an_algorithm_has_the_counts_of_the_decoder_that_it_copies(blocks):
    rule = mdpc.Threshold(lambda state: 10, name="ten")
    run = {"trials": 500, "blocks": blocks, "histogram": True, "iterations": [3, 6]}
    mine = toy(**run, **at_least(10))
    theirs = toy(**run, r=587, algorithm="classic", threshold=rule)
    assert counts(mine) == counts(theirs) and mine.histogram.equals(theirs.histogram)
    assert 0 < mine.failures[1] < mine.failures[0] < 500


def test_an_algorithm_resumes_until_it_is_edited(out):
    first = toy(trials=200, out=out, **at_least(10))
    assert first.algorithm[0] == "=mine, 1" and first.iterations.isna().all()
    assert_frame_equal(experiments.load(out), first)
    assert_frame_equal(toy(trials=200, out=out, executor=NoWork(), **at_least(10)), first)
    with pytest.warns(UserWarning, match="a new count starts"):
        edited = toy(trials=200, out=out, **at_least(11))
    assert counts(edited) == counts(toy(trials=200, **at_least(11))) != counts(first)
    assert experiments.load(out).algorithm_digest.nunique() == 2


def within(span):
    return mdpc.Sampler(lambda draw: draw.subset(draw.t, span), name="near", density=1e-9)


def test_a_sampler_resumes_until_it_is_edited(out):
    first = toy(trials=100, out=out, errors=within(100))
    assert_frame_equal(experiments.load(out), first)
    assert_frame_equal(toy(trials=100, out=out, executor=NoWork(), errors=within(100)), first)
    assert first.weighted_dfr[0] == pytest.approx(1e-9 * first.dfr[0])
    trial = experiments.replay(419, 15, 18, seed=1, index=range(100), errors=within(100))
    assert trial.e0.degree.max() < 100 and not trial.e1.weight.any()
    decoder = mdpc.Decoder(419, 15, 18, threshold="model")
    assert experiments.failures(decoder, *trial).sum() == first.failures[0]
    with pytest.warns(UserWarning, match="a new count starts"):
        toy(trials=100, out=out, errors=within(101))
    assert len(experiments.load(out)) == 2


def is_trapped(trials):
    """Whether this is the first trial at r = 443, which no probe is."""
    first = experiments.replay(trials.r, 15, 18, seed=1, index=0).h
    return trials.r == 443 and (trials.h == first).all(axis=-1).any()


def raises(trials):
    trials.flip(trials.counters() >= (1 // 0 if is_trapped(trials) else 10))


def misshapen(trials):
    trials.flip((trials.counters() >= 10)[..., int(is_trapped(trials)) :])


@pytest.mark.parametrize("max_failures", [None, 10**6])
@pytest.mark.parametrize(("bad", "error"), [(raises, ZeroDivisionError), (misshapen, ValueError)])
def test_a_function_that_fails_keeps_its_traceback_and_the_finished_chunks(
    out, bad, error, max_failures
):
    run = {"algorithm": mdpc.Algorithm(bad, name="bad"), "threshold": None, "trials": 300}
    with pytest.raises(error) as caught:
        toy(r=[419, 443], out=out, workers=1, max_failures=max_failures, **run)
    assert bad.__name__ in [frame.name for frame in traceback.extract_tb(caught.tb)]
    with warnings.catch_warnings():  # of a gap, if a later trial has finished too
        warnings.simplefilter("ignore")
        assert counts(experiments.load(out))[:1] == counts(toy(**run))
