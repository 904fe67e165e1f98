import io
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from experiments.helpers import TOY, counts, rows_in, toy
from experiments.published import OTHER_DECODERS, RATES, UNPUBLISHED
from gf2ring import Ring, bike, experiments, mdpc

LEVEL1 = {"r": 9701, "d": 71, "t": 134, "threshold": "level1", "trials": 300}

# Users keep results by seed, so these hold in every release. They come from trial_model.py and
# bike.Decoder, not from the simulator.
PINNED = [
    ({}, 825),
    ({"seed": 2**70}, 806),
    (LEVEL1, 101),
    ({"algorithm": "bg", "iterations": 3}, 798),
    ({"algorithm": "classic", "iterations": 6}, 864),
    ({"algorithm": "backflip", "iterations": 10, "lifetime": (1.1, 0.45)}, 1471),
    ({"algorithm": "bike_flip", "delta": 1}, 670),
    ({"keys": "fixed"}, 807),
    ({"keys": "filtered:4"}, 766),
    ({"keys": "type1:6", "errors": "N:4"}, 776),
    ({"keys": "type2:5", "errors": "2N:5"}, 799),
    ({"keys": "type3:5", "errors": "C:5"}, 757),
]


@pytest.mark.parametrize(("options", "failures"), PINNED, ids=str)
def test_pinned_counts(backend, options, failures):
    assert toy(**{"trials": 2000, **options}, backend=backend).failures[0] == failures


@pytest.mark.parametrize("rate", [*RATES[:-1], *OTHER_DECODERS, *UNPUBLISHED[:-1]], ids=str)
def test_published_rates(rate):
    """`make check-rates` does this with more trials."""
    ours = rate.ours(max(300, 20 * rate.trials // rate.failures))
    assert ours.failures > 0 and rate.p_value(ours) > 0.001


def test_the_table():
    table = toy(r=np.array([443, 419, 443]), trials=500)
    assert table.r.tolist() == [443, 419]
    row = table.iloc[1]
    assert (row.d, row.t, row.algorithm, row.threshold, row.seed) == (15, 18, "bgf", "model", 1)
    assert (row.iterations, row.steps, row.gray_margin, row.masked_threshold) == (5, 7, 3, 9)
    assert row.dfr == row.failures / 500
    assert (row.low, row.high) == pytest.approx(binomtest(row.failures, 500).proportion_ci(0.95))


def test_intervals_at_the_ends():
    none = toy(r=1301, trials=1000).iloc[0]
    assert (none.failures, none.low, none.high) == (0, 0, pytest.approx(0.003682, abs=1e-6))
    every = toy(r=101, trials=10, confidence=0.99).iloc[0]
    assert (every.failures, every.low, every.high) == (10, pytest.approx(0.005**0.1), 1)


def test_a_class_without_failures_has_a_weighted_bound():
    row = toy(r=1301, trials=100, errors="N:3").iloc[0]
    assert (row.failures, row.weighted_low) == (0, 0) and 0 < row.density <= 1
    assert row.weighted_high == pytest.approx(row.density * (1 - 0.025**0.01))
    row = toy(trials=100, keys="type2:9").iloc[0]
    ends = np.array(binomtest(row.failures, 100).proportion_ci(0.95)) * row.density
    assert row.density < 1e-3 and [row.weighted_low, row.weighted_high] == pytest.approx(ends)


@pytest.mark.parametrize("workers", [1, 2, 7])
def test_max_failures_stops_at_that_failure(workers):
    failed = experiments.failed_trials(**TOY)
    for limit in (1, 500, len(failed)):
        assert counts(toy(max_failures=limit, workers=workers)) == [(failed[limit - 1] + 1, limit)]
    assert counts(toy(max_failures=10**30, workers=workers)) == [(20000, len(failed))]
    assert counts(toy(max_failures=5, trials=10**18, workers=workers)) == [(failed[4] + 1, 5)]


def test_a_longer_run_extends_a_shorter_one():
    failed = experiments.failed_trials(**TOY)
    assert toy(trials=777).failures[0] == (failed < 777).sum()
    assert experiments.failed_trials(**TOY, max_failures=9).tolist() == failed[:9].tolist()


@pytest.mark.parametrize(("trials", "n"), [(1000, 1), (1000, 7), (3, 5)])
def test_shards_add_up(trials, n):
    parts = pd.concat(toy(trials=trials, shard=(k, n)) for k in range(n))
    assert [(parts.trials.sum(), parts.failures.sum())] == counts(toy(trials=trials))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"d": 420}, ValueError, "'d'"),
        ({"t": 839}, ValueError, "'t'"),
        ({"r": [419, 11]}, ValueError, "'d'"),
        ({"r": []}, ValueError, "'r' is empty"),
        ({"r": 419.0}, TypeError, "'r' must be an integer"),
        ({"trials": 0}, ValueError, "'trials'"),
        ({"trials": 1e3}, TypeError, "'trials' must be an integer"),
        ({"seed": -1}, ValueError, "'seed'"),
        ({"seed": None}, TypeError, "'seed'"),
        ({"max_failures": 0}, ValueError, "'max_failures'"),
        ({"workers": 0}, ValueError, "'workers'"),
        ({"executor": "dask"}, TypeError, "'executor'"),
        ({"confidence": 95}, ValueError, "'confidence'"),
        ({"shard": (2, 2)}, ValueError, "k of shard"),
        ({"shard": 2}, TypeError, "pair"),
        ({"shard": (0, 2), "max_failures": 5}, ValueError, "does not combine"),
        ({"threshold": "level2"}, ValueError, "level2"),
        ({"algorithm": "classic"}, ValueError, "iterations"),
        ({"iteration": 5}, TypeError, "Did you mean 'iterations'"),
        ({"max_failure": 3}, TypeError, r"dfr\(\) has no argument 'max_failure'.*'max_failures'"),
        ({"zzz": 3}, TypeError, "It takes r, d, t"),
        ({"blocks": 1}, ValueError, "'blocks'"),
        ({"blocks": [2, 3], "t": 839}, ValueError, "'t'"),
        ({"iterations": [3, 0]}, ValueError, "'iterations'"),
        ({"iterations": []}, ValueError, "'iterations' is empty"),
        ({"algorithm": ["bgf", "bf_maks"]}, ValueError, "bf_maks"),
        ({"algorithm": ["bgf", "bf_max"], "alpha": 0.5}, ValueError, "alpha"),
        ({"algorithm": "bf_max"}, ValueError, "threshold"),
        ({"threshold": None}, (TypeError, ValueError), "threshold"),
        ({"errors": ["uniform", "N:16"]}, ValueError, "from 0 to 15"),
        ({"keys": "weak"}, ValueError, "'keys' must be 'fresh'"),
        ({"keys": "type1:16"}, ValueError, "from 2 to 15"),
        ({"keys": "type2:15"}, ValueError, "from 1 to 14"),
        ({"keys": "filtered:2"}, ValueError, "Hardly any key"),
        (
            {"keys": (Ring(419).one, Ring(419).one)},
            ValueError,
            "has weight 1, but the decoder has d=15",
        ),
        ({"keys": Ring(419).one}, TypeError, "pair"),
        ({"errors": "N:16"}, ValueError, "from 0 to 15"),
        ({"errors": None}, TypeError, "'errors'"),
        ({"threshold": bike.Threshold(lambda s: s.weight / 9, name="x")}, TypeError, "integers"),
    ],
    ids=str,
)
def test_impossible_settings_are_refused_before_any_work(tmp_path, options, error, message):
    with pytest.raises(error, match=message):
        toy(out=tmp_path / "dfr.csv", **options)
    assert list(tmp_path.iterdir()) == []


def test_without_out_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    toy(trials=10)
    assert list(tmp_path.iterdir()) == []


def test_progress_shows_in_terminals_and_not_in_logs(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr("gf2ring.experiments._engine._messages._DELAY_SECONDS", 0)
    for stream, progress, shown in [
        (Terminal(), None, True),
        (Terminal(), False, False),
        (io.StringIO(), None, False),
        (io.StringIO(), True, True),
    ]:
        monkeypatch.setattr(sys, "stderr", stream)
        toy(progress=progress)
        assert "20.0k/20.0k [" in stream.getvalue() if shown else stream.getvalue() == ""


def test_a_table_leads_with_what_differs_and_then_the_result():
    table = toy(trials=9, algorithm=["bgf", "bf_max"], errors=["uniform", "N:9"], keys="fixed")
    leading = ["algorithm", "threshold", "iterations", "errors", "trials", "failures", "dfr"]
    assert list(table)[:7] == leading and table.attrs["kind"] == "dfr"
    assert set(table) >= set(toy(trials=1))
    assert list(toy(trials=9, gray_margin=[2, 3]))[:2] == ["gray_margin", "trials"]


def test_too_many_settings_are_refused_at_once():
    with pytest.raises(ValueError, match=r"68,000,000 settings \(100 d x 170 t x 4,000 r\)"):
        toy(r=range(1000, 5000), d=range(1, 101), t=range(1, 171))
    with pytest.raises(ValueError, match="'t' has more than 100,000 values"):
        toy(t=range(1, 10**15))


def test_what_cannot_fit_in_memory_is_refused_at_once(monkeypatch):
    monkeypatch.setattr("gf2ring._util.machine.memory_bytes", lambda: 2**30)
    for index in range(10**7), range(10**12), np.zeros(10**6, np.uint8):
        with pytest.raises(MemoryError, match="a part at a time"):
            experiments.replay(12323, 71, 134, seed=1, index=index)
    with pytest.raises(MemoryError, match="fewer 'workers'"):
        toy(**LEVEL1 | {"threshold": None}, algorithm="sum_product", iterations=1, workers=200)


def test_ctrl_c_says_what_was_saved_and_resuming_says_so_again(tmp_path, capsys):
    class Interrupting(ThreadPoolExecutor):
        def submit(self, *call):
            if rows_in(out):
                raise KeyboardInterrupt
            return super().submit(*call)

    out = tmp_path / "dfr.csv"
    with Interrupting(1) as executor, pytest.raises(KeyboardInterrupt) as caught:
        toy(trials=10**5, out=out, executor=executor)
    saved = f"{out} has {pd.read_csv(out).trials.sum():,} of 100,000 trials"
    assert caught.value._render_traceback_() == [
        f"Interrupted. {saved}, and the same call resumes."
    ]
    toy(trials=10**5, out=out)
    assert capsys.readouterr().err == f"Resuming: {saved}.\n"


def test_slow_trials_are_saved_one_by_one(tmp_path):
    def slow(draw):
        time.sleep(0.06 * out.exists())  # the probes come before the file
        return draw.subset(draw.t, draw.r)

    out = tmp_path / "dfr.csv"
    toy(trials=8, errors=mdpc.Sampler(slow, name="slow"), out=out, workers=1)
    assert pd.read_csv(out).trials.tolist() == [1] * 8
