"""Decoders that users write, and their fingerprints."""

import functools
import pickle
import subprocess
import sys
import textwrap
import threading
import types
from concurrent.futures import CancelledError

import numpy as np
import pytest

from gf2ring import Ring, mdpc
from gf2ring.experiments._simulator import run_given, run_trials
from gf2ring.experiments._streams import draw, make_stream
from gf2ring.mdpc._fingerprint import fingerprint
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


def test_an_endless_function_can_be_cancelled():
    cancelled = threading.Event()

    def endless(trials):
        cancelled.set()
        while True:
            trials.flip(trials.counters() > 9)

    with pytest.raises(CancelledError):
        run_trials(own(endless), make_stream(131, 9, 6, 1, "fresh", "uniform"), 0, 3, cancelled)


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


SOURCE = """
import dataclasses, functools, threading
import numpy as np

MARGIN, TABLE, NAMES, LOCK = 2, np.arange(5000), {"a", "b", "c"}, threading.Lock()

@functools.cache
def cached(n):
    return n + 11

@dataclasses.dataclass
class Rule:
    slope: float
    def __call__(self, x):
        return self.slope * x + 12

rule = Rule(0.5)

def make(closed):
    def decoder(trials, limit=13, *, stop=14):
        with LOCK:
            inner = [MARGIN + TABLE[i] + 15 for i in range(limit)]  # a comment
        return np.maximum(inner, cached(closed)), rule(stop), NAMES, helpers.WIDTH, decoder
    return decoder

function = functools.partial(make(16), stop=17)
"""


def digest_of(source, width=1):
    module, helpers = types.ModuleType("users_code"), types.ModuleType("helpers")
    module.helpers, helpers.WIDTH = helpers, width
    sys.modules["users_code"] = module
    try:
        exec(source, vars(module))
        return fingerprint(module.function)
    finally:
        del sys.modules["users_code"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((str(number), "99") for number in range(11, 18)),
        ("= 2, np", "= 3, np"),
        ("np.arange(5000)", "np.where(np.arange(5000) == 2500, 0, np.arange(5000))"),
        ('"c"', '"d"'),
        ("0.5", "0.25"),
        ("maximum", "minimum"),
        ("MARGIN + T", "MARGIN - T"),
    ],
)
def test_every_edit_changes_the_fingerprint(old, new):
    assert digest_of(SOURCE.replace(old, new)) != digest_of(SOURCE)


def test_the_fingerprint_follows_modules_but_not_comments():
    assert digest_of(SOURCE, width=2) != digest_of(SOURCE)
    assert digest_of("\n\n" + SOURCE.replace("a comment", "another")) == digest_of(SOURCE)


def test_the_fingerprint_is_the_same_in_each_process_and_after_running(monkeypatch):
    script = SOURCE + textwrap.dedent("""
        import pickle, numpy as helpers
        from gf2ring.mdpc._fingerprint import fingerprint
        print(fingerprint(function))
        cached(1), rule(1), pickle.dumps(rule)
        print(fingerprint(function))
    """)
    digests = []
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        digests += subprocess.check_output([sys.executable, "-c", script]).split()
    assert len(digests) == 4 and len(set(digests)) == 1
    before = fingerprint(functools.partial(at_seven))
    run_trials(own(at_seven, iterations=30), make_stream(131, 9, 9, 1, "fresh", "uniform"), 0, 50)
    assert fingerprint(functools.partial(at_seven)) == before


WRAPPED = """
import functools

def flip(trials, margin=1):
    trials.flip(trials.counters() >= 9 - margin)

class Bound:
    def __init__(self, function, margin):
        functools.update_wrapper(self, function)
        self.margin = margin

    def __call__(self, trials):
        self.__wrapped__(trials, self.margin)
"""


@pytest.mark.parametrize(
    "wrapper",
    [
        "Bound(flip, MARGIN)",
        "functools.update_wrapper(functools.partial(flip, margin=MARGIN), flip)",
        "functools.cache(Bound(flip, MARGIN).__call__)",
        "functools.singledispatch(lambda trials: flip(trials, MARGIN))",
    ],
)
def test_the_digest_covers_what_a_wrapper_holds(wrapper):
    def digest(margin):
        scope = {"__name__": "__main__", "MARGIN": margin}
        exec(WRAPPED, scope)
        return fingerprint(eval(wrapper, scope))

    assert digest(1) == digest(1) != digest(3)
