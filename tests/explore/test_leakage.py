"""explore.leakage on a made-up clock. What it finds on the real one is in the benchmarks."""

import math
import pickle
import statistics

import numpy as np
import pytest
from matplotlib.figure import Figure

import gf2ring
from gf2ring import Ring, bike, explore, hqc
from gf2ring._core import leakage as native
from gf2ring.explore import _leakage

R = Ring(101)
KEMS = [bike.KEM(1, version="5.1"), hqc.KEM(1, version="5.1")]


def fake_clock(monkeypatch, operation, time):
    """Replace a native timer by time(rows), and return the list of the calls that it gets."""
    calls = []

    def timer(*arguments):
        calls.append(arguments)
        return np.array(time(arguments[-1]), np.int64)

    monkeypatch.setattr(native, operation, timer)
    return calls


def weights(rows):
    return R.from_words(rows).weight


def welch(a, b):
    a, b = a.tolist(), b.tolist()
    spread = math.sqrt(statistics.variance(a) / len(a) + statistics.variance(b) / len(b))
    return (statistics.mean(a) - statistics.mean(b)) / spread


@pytest.mark.parametrize("operation", ["mul", "ksquare", "inverse"])
def test_every_method_is_timed(backend, operation):
    for method in gf2ring.methods(operation):
        result = explore.leakage(Ring(587, backend=backend), operation, method=method, samples=10)
        assert result.what == f"{operation} by {method}, r = 587"
        for times in result.fixed_ns, result.random_ns:
            assert times.shape == (10,) and times.min() >= 0 and times.max() > 0


@pytest.mark.parametrize("kem", KEMS, ids=repr)
def test_decapsulation_is_timed(kem):
    result = explore.leakage(kem, "decaps", samples=10)
    assert len(result.fixed_ns) == len(result.random_ns) == 10
    assert result.fixed_ns.min() > 0


@pytest.mark.parametrize("kem", KEMS, ids=repr)
def test_only_the_fixed_ciphertext_is_valid(monkeypatch, kem):
    sent = []
    encaps = type(kem).encaps
    monkeypatch.setattr(type(kem), "encaps", lambda *a: sent.append(encaps(*a)) or sent[0])
    calls = fake_clock(monkeypatch, "decaps", lambda rows: range(len(rows)))
    explore.leakage(kem, "decaps", samples=10)
    ((_, key, rows),) = calls
    secrets = [secret.tobytes() for secret in kem.decaps_many(key, rows)]
    assert secrets.count(sent[0].shared_secret) == 10
    assert len(set(secrets)) == 11


def test_each_time_goes_to_its_kind_across_chunks(monkeypatch):
    monkeypatch.setattr(_leakage, "_CHUNK_BYTES", 16 * 7)
    calls = fake_clock(monkeypatch, "inverse", weights)
    result = explore.leakage(R, "inverse", samples=200)
    assert (result.fixed_ns == 3).all() and (result.random_ns > 15).all()
    assert result.t < -4.5
    inputs = R.from_words(np.concatenate([call[-1] for call in calls]))
    assert inputs.is_unit().all() and len(set(inputs)) == 201
    changes = np.count_nonzero(np.diff(inputs.weight == 3))
    assert 130 < changes < 270  # seven standard deviations of a random order


def test_t_is_the_largest_of_three_welch_statistics():
    def statistics_of(fixed, random):
        times = [*fixed.tolist(), *random.tolist()]
        deciles = statistics.quantiles(times, n=10, method="inclusive")
        return [welch(fixed.clip(0, c), random.clip(0, c)) for c in (max(times), *deciles[8:3:-4])]

    noise = np.random.default_rng(1).integers(1000, 1100, (2, 500))
    for interrupted, best in (5, 1), (200, 2):
        pauses = 10**7 * (np.arange(500) < interrupted)
        fixed, random = noise[0] + pauses, noise[1] + 30 + pauses
        values = statistics_of(fixed, random)
        assert abs(values[0]) < 1 and min(values) == values[best] < -4.5
        assert _leakage._welch(fixed, random) == pytest.approx(values[best])

    fixed = noise[1]
    random = fixed + 10**4 * (np.arange(500) < 40)  # a rare slow path is among the slowest tenth
    assert _leakage._welch(fixed, random) == pytest.approx(welch(fixed, random))
    assert welch(fixed, random) < -4.5


def test_a_clock_that_stands_still_gives_no_verdict(monkeypatch):
    fake_clock(monkeypatch, "mul", lambda rows: [0] * len(rows))
    result = explore.leakage(R, "mul", samples=10)
    assert math.isnan(result.t)
    assert "too coarse" in explore.plot_leakage(result, Figure().subplots()).get_title()


def test_options_reach_the_native_call(monkeypatch):
    calls = fake_clock(monkeypatch, "ksquare", weights)
    ring = Ring(101, ksquare="table")
    result = explore.leakage(ring, "ksquare", k=-1, fixed=R.x, samples=10)
    assert calls[0][1] == 99 and (result.fixed_ns == 1).all()
    assert result.what == "ksquare by table, r = 101"

    calls = fake_clock(monkeypatch, "inverse", weights)
    explore.leakage(R, "inverse", method="brunner", samples=10)
    assert gf2ring.methods("inverse")[1 + calls[0][1]] == "brunner"


@pytest.mark.parametrize("r", [2, 3, 4, 9, 64])
def test_the_fixed_input_is_a_unit_at_any_r(r):
    assert len(explore.leakage(Ring(r), "inverse", samples=10).fixed_ns) == 10


@pytest.mark.parametrize(
    ("subject", "operation", "options", "error", "message"),
    [
        (101, "mul", {}, TypeError, "a Ring or a KEM, not int"),
        (R, "decaps", {}, ValueError, "'mul', 'ksquare', 'inverse'"),
        (KEMS[0], "mul", {}, ValueError, "one of 'decaps'"),
        (KEMS[0], "decaps", {"method": "fermat"}, ValueError, "go with a Ring"),
        (R, "mul", {"method": "fermat"}, ValueError, "no mul method 'fermat'"),
        (Ring(100), "inverse", {"method": "fermat"}, ValueError, "needs an odd r"),
        (R, "mul", {"samples": 1}, ValueError, "'samples' must be from 10"),
        (R, "mul", {"k": 3}, ValueError, "'k' goes with"),
        (R, "ksquare", {"k": 1.5}, TypeError, "'k' must be an integer"),
        (R, "mul", {"fixed": [0, 1]}, TypeError, "one element"),
        (R, "mul", {"fixed": R.random(2, seed=1)}, TypeError, "one element"),
        (R, "mul", {"fixed": Ring(11).x}, ValueError, "r=11"),
        (R, "inverse", {"fixed": R.zero}, ValueError, "must be a unit"),
    ],
)
def test_bad_input(subject, operation, options, error, message):
    with pytest.raises(error, match=message):
        explore.leakage(subject, operation, **options)


def test_plot(monkeypatch):
    fake_clock(monkeypatch, "inverse", weights)
    result = explore.leakage(R, "inverse", samples=100)
    ax = explore.plot_leakage(result, Figure().subplots())
    assert "depends on the input" in ax.get_title()
    fixed, random = (patch.get_data() for patch in ax.patches)
    assert fixed.values[0] == 100 and fixed.edges[0] < 0.003 < fixed.edges[1]
    assert random.values[0] == 0 and random.values.sum() >= 90
    with pytest.raises(TypeError, match="explore.leakage"):
        explore.plot_leakage(result.t)


def test_a_result_pickles_by_its_public_name():
    data = pickle.dumps(explore.leakage(R, "mul", samples=10), protocol=0)
    assert b"gf2ring.explore\nLeakage\n" in data
    assert isinstance(pickle.loads(data), explore.Leakage)
