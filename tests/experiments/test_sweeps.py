"""Lists of settings, one pass for all limits, and the histogram of steps."""

import itertools
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from experiments.helpers import SAMPLES, TOY, NoWork, counts, toy
from gf2ring import Ring, experiments, mdpc

DECODERS = [
    {"algorithm": "bgf"},
    {"algorithm": "bg"},
    {"algorithm": "classic", "near_codewords": True},
    {"algorithm": "backflip", "lifetime": (1.1, 0.45)},
    {"algorithm": "bike_flip", "delta": 1},
    {"algorithm": "pickyfix", "fix_flips": 6},
    {"threshold": mdpc.Threshold(lambda state: 11 - state.step // 2, name="falling")},
    {"algorithm": "min_sum", "threshold": None},
    {"algorithm": "bf_max", "threshold": None, "ties": "random", "iterations": [18, 20, 27]},
    {"algorithm": "step_by_step", "iterations": [18, 22, 40]},
]


class Counting(ThreadPoolExecutor):
    trials = 0

    def submit(self, *call):
        *_, start, stop, _ = call
        self.trials += stop - start
        return super().submit(*call)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "dfr.csv"


def test_lists_multiply_out(out):
    lists = {"blocks": [3, 2], "t": range(17, 19), "gray_margin": np.array([2, 3]), "r": (443, 419)}
    table = toy(trials=100, out=out, **lists)
    combinations = list(itertools.product(*lists.values()))
    assert list(table[list(lists)].itertuples(index=False, name=None)) == combinations
    singles = [toy(trials=100, **dict(zip(lists, values, strict=True))) for values in combinations]
    assert_frame_equal(table, pd.concat(singles, ignore_index=True), check_like=True)
    assert sorted(counts(experiments.load(out))) == sorted(counts(table))


def test_a_pair_and_a_key_are_one_value_each():
    key = Ring(419).random(2, weight=15, seed=1)
    backflip = {"algorithm": "backflip", "iterations": 5, "trials": 10}
    assert len(toy(**backflip, lifetime=[1.1, 0.45], keys=list(key))) == 1
    table = toy(**backflip, lifetime=[(1.1, 0.45), [1, 0.5]], keys=["fresh", key, tuple(key)])
    assert table.lifetime.tolist() == [(1.1, 0.45), (1.0, 0.5)] * 2


def test_each_algorithm_gets_the_options_that_it_uses(out):
    options = {"gray_margin": [2, 3], "ties": ["lowest", "random"], "trials": 50}
    table = toy(algorithm=["bgf", "bf_max"], **options, out=out)
    assert table.algorithm.tolist() == ["bgf", "bgf", "bf_max", "bf_max"]
    assert table.gray_margin[:2].tolist() == [2, 3] and table.ties[:2].isna().all()
    assert table.ties[2:].tolist() == ["lowest", "random"] and table.threshold[2:].isna().all()
    assert_frame_equal(experiments.load(out), table.iloc[[3, 2, 0, 1]].reset_index(drop=True))


@pytest.mark.parametrize("options", DECODERS, ids=lambda options: options.get("algorithm", "rule"))
def test_one_pass_serves_all_limits(options):
    options = {"iterations": [3, 2, 6], "trials": 200, "histogram": True, **options}
    with Counting(2) as executor:
        table = toy(**options, executor=executor)
    assert executor.trials == 200 and table.failures.nunique() > 1
    singles = [toy(**{**options, "iterations": n}) for n in options["iterations"]]
    assert_frame_equal(table, pd.concat(singles, ignore_index=True), check_like=True)


@pytest.mark.parametrize("max_failures", [None, 300])
def test_limits_that_stand_at_different_points(out, max_failures):
    toy(iterations=3, trials=500, out=out)
    toy(iterations=9, trials=3000, shard=(1, 3), out=out)
    run = {"trials": 3000, "max_failures": max_failures, "histogram": True}
    table = toy(iterations=[3, 5, 9], out=out, **run)
    singles = pd.concat((toy(iterations=n, **run) for n in (3, 5, 9)), ignore_index=True)
    assert_frame_equal(table, singles, check_like=True)
    assert_frame_equal(
        toy(iterations=[3, 5, 9], out=out, executor=NoWork(), **run), singles, check_like=True
    )


def steps_needed(trials, blocks=2):
    """From the traces of the constant-time decoder."""
    trial = experiments.replay(419, 15, 18, blocks=blocks, seed=1, index=range(trials))
    decoder = mdpc.Decoder(419, 15, 18, blocks=blocks, threshold="model")
    decoded = decoder.decode(trial.h, trial.syndrome, trace=True)
    right = (decoded.error == trial.e).all(axis=-1)
    return tuple(np.bincount(1 + (decoded.trace.syndrome_weight[right] == 0).argmax(axis=-1)))


@pytest.mark.parametrize("blocks", [2, 3])
def test_the_histogram(out, blocks):
    table = toy(trials=500, blocks=blocks, histogram=True, out=out)
    assert table.histogram[0] == steps_needed(500, blocks)
    assert_frame_equal(experiments.load(out, histogram=True), table)


def test_a_histogram_of_part_of_a_stored_chunk(out):
    toy(trials=500, out=out)
    assert toy(trials=123, histogram=True, out=out).histogram[0] == steps_needed(123)
    row = toy(max_failures=20, histogram=True, out=out).iloc[0]
    assert row.failures == 20 and row.histogram == steps_needed(row.trials)
    assert experiments.load(out, histogram=True).histogram[0] == steps_needed(500)


def test_a_histogram_is_filled_in_for_old_rows(out):
    shutil.copy(SAMPLES / "dfr-1.csv", out)
    assert toy(trials=200, histogram=True, out=out).histogram[0] == steps_needed(200)
    with pytest.warns(UserWarning, match="3 of 4 settings have no histogram"):
        table = experiments.load(out, histogram=True)
    assert table.histogram.tolist() == [None, None, steps_needed(200), None]
    assert table.trials.tolist() == [200] * 4


def test_histograms_of_seeds_are_pooled(out):
    runs = [toy(trials=300, seed=seed, histogram=True, out=out).histogram[0] for seed in (1, 2)]
    assert experiments.load(out, histogram=True).histogram[0] == tuple(np.sum(runs, axis=0))


def test_failed_trials_takes_one_setting():
    with pytest.raises(TypeError, match="one setting, but its lists make 2"):
        experiments.failed_trials(**TOY, iterations=[3, 5])
    with pytest.raises(TypeError, match="'max_failures'"):
        experiments.failed_trials(**TOY, max_failure=3)


@pytest.mark.parametrize("blocks", [2, 3, 4])
def test_failures_are_replayed_with_any_number_of_blocks(blocks):
    failed = experiments.failed_trials(**{**TOY, "trials": 100, "t": 17}, blocks=blocks)
    trial = experiments.replay(419, 15, 17, blocks=blocks, seed=1, index=range(100))
    assert trial.h.shape == trial.e.shape == (100, blocks) and 0 < len(failed) < 100
    decoder = mdpc.Decoder(419, 15, 17, blocks=blocks, threshold="model")
    wrong = (decoder.decode(trial.h, trial.syndrome).error != trial.e).any(axis=-1)
    assert np.flatnonzero(wrong).tolist() == failed.tolist()
    assert experiments.failures(decoder, *trial).tolist() == wrong.tolist()
    assert experiments.failures(decoder, h=trial.h[failed[0]], e=trial.e[failed[0]]) is True
    with pytest.raises(TypeError, match=r"takes \(decoder, h, e\)"):
        experiments.failures(decoder, trial.h)
