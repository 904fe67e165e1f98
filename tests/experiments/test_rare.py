"""rare_dfr and error_floor, against counts and rules of known chance. See also rare_checks.py."""

import math
import pickle
import shutil
import subprocess
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from matplotlib.figure import Figure

from experiments import planted
from experiments.helpers import SAMPLES, NoWork, rows_in, wait_until
from gf2ring import Ring, experiments, explore, mdpc
from gf2ring._cli import main
from gf2ring.experiments._rare import _bands
from gf2ring.experiments._rare._descent import Rung
from gf2ring.experiments._rare._verdict import pool, pool_descents

TOY = {"r": 467, "d": 15, "t": 18, "threshold": "model", "seed": 1}
QUICK = TOY | {"population": 8, "replicas": 3}
FLOOR = {"r": 1019, "d": 15, "t": 18, "threshold": "model", "seed": 1, "lowest": 6}
FLOOR["population"] = 32

pytestmark = pytest.mark.filterwarnings("ignore:.* rows are not reliable")


@pytest.fixture(scope="module")
def quick():
    return experiments.rare_dfr(**QUICK, workers=1)


@pytest.fixture(scope="module")
def floor():
    return experiments.error_floor(**FLOOR, trials=4000, keys="fixed")


def assert_all_fail(examples, t, **options):
    decoder = mdpc.Decoder(examples.h.r, 15, 18, **options)
    assert (examples.error.weight.sum(axis=1) == t).all()
    assert (decoder.decode(examples.h, examples.syndrome).error != examples.error).any(axis=1).all()


@pytest.mark.parametrize(
    "setting",
    [
        {"r": 503, "keys": "fixed"},
        {"r": 503, "keys": "filtered:4"},
        {"r": 563, "blocks": 3},
    ],
    ids=str,
)
def test_against_counts(setting):
    table = experiments.rare_dfr(**TOY | setting, population=32)
    count = experiments.dfr(**TOY | setting, trials=10**6, max_failures=100).iloc[0]
    last = table.iloc[-1]
    assert table.t.tolist() == list(range(table.t[0], 17, -1))
    assert table.log2_dfr[0] > -5 > -7 > last.log2_dfr
    assert last.reliable and last.log2_high - last.log2_low < 2
    assert last.log2_low < math.log2(count.high) and math.log2(count.low) < last.log2_high
    for row in table.itertuples():
        assert len(row.examples) == 8
        assert_all_fail(row.examples, row.t, threshold="model", blocks=row.blocks)
    if setting.get("keys") == "filtered:4":
        assert last.examples.kinds()[["repeats", "key_overlap"]].max(axis=None) < 4


def test_a_planted_rule():
    rule = planted.Sets(2600, 38)
    rows = planted.run(rule, 40, seed=1)
    assert planted.log2(rule.chance(40)) < -16
    for weight, row in rows.items():
        assert not row.doubt and abs(row.log2 - planted.log2(rule.chance(weight))) < 0.7


def test_a_second_kind_of_failure_is_found_or_warned_of():
    rule = planted.Sets(2600, 38, 40, 5)
    rows = planted.run(rule, 38, seed=1, population=8)
    truths = {weight: planted.log2(rule.chance(weight)) for weight in rows}
    assert rows[38].log2 < truths[38] - 5 and "a count met failures" in rows[38].doubt
    errors = [abs(row.log2 - truths[weight]) for weight, row in rows.items() if not row.doubt]
    assert len(errors) > 3 and max(errors) < 1


def test_weak_keys_that_the_chains_miss_are_warned_of():
    """A count of 10^7 trials gives 2^-20.4, all from keys that repeat a distance 4 or 5 times."""
    table = experiments.rare_dfr(1019, 9, 10, threshold="model", seed=1, population=8, replicas=4)
    last = table.iloc[-1]
    assert "weak keys add more" in last.doubt
    assert last.examples.kinds()[["repeats", "key_overlap"]].max(axis=None) >= 4


def test_failures_behind_a_wall_in_the_syndromes_weight(monkeypatch):
    rule = planted.Steps(24, 60, 5)

    def at_37():
        bands = _bands.Bands(planted.search(rule, 37, 1, 0, 64), 43)
        for weight in range(43, 36, -1):
            bands.visit(weight)
        return bands.total(37)

    truth, found = math.log2(rule.chance(37)), at_37()
    assert found.log2_rate == pytest.approx(truth, abs=1)
    assert found.overlaps.sum() == pytest.approx(1)
    monkeypatch.setattr(_bands, "PRESSED", 0)  # one population alone stays behind
    assert at_37().log2_rate < truth - 3


def test_the_floor_is_found_where_the_weights_lead_nowhere():
    setting = {"r": 1019, "d": 13, "t": 10, "threshold": "model", "seed": 1, "keys": "fixed"}
    last = experiments.rare_dfr(**setting, population=8, replicas=2).iloc[-1]
    assert math.isnan(last.log2_by_weight) and "in the weight" in last.doubt
    classes = experiments.dfr(**setting, errors=[f"N:{i}" for i in range(6, 11)], trials=40_000)
    ways = [math.comb(13, i) * math.comb(2038 - 13, 10 - i) for i in range(6, 11)]
    floor = 2038 * (classes.dfr @ ways) / math.comb(2038, 10)
    assert last.log2_dfr == pytest.approx(math.log2(floor), abs=1)
    assert last.examples.kinds().overlap.min() >= 6


def test_rules_and_algorithms_in_python(quick):
    def classic(trials):
        for _ in range(3):
            trials.flip(trials.counters() >= 11)

    small = QUICK | {"t": 5, "population": 4, "replicas": 1, "threshold": None}
    steps = {"algorithm": "classic", "iterations": 3}
    tables = [
        experiments.rare_dfr(**small | options)
        for options in (
            steps | {"threshold": mdpc.Threshold.affine(0, 11, 11)},
            steps | {"threshold": mdpc.Threshold(lambda state: 11, name="11")},
            {"algorithm": mdpc.Algorithm(classic, name="classic in Python")},
        )
    ]
    assert len(tables[0]) > 1
    assert len({tuple(table.log2_dfr) for table in tables}) == 1


def test_workers_change_nothing(quick):
    pd.testing.assert_frame_equal(experiments.rare_dfr(**QUICK, workers=3), quick)
    with ProcessPoolExecutor(1, get_context("spawn")) as processes:
        pd.testing.assert_frame_equal(experiments.rare_dfr(**QUICK, executor=processes), quick)
    cluster = LocalCluster(
        n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        pd.testing.assert_frame_equal(experiments.rare_dfr(**QUICK, executor=client), quick)
    assert experiments.rare_dfr(**QUICK | {"seed": 2}).log2_dfr.iloc[-1] != quick.log2_dfr.iloc[-1]


def test_shards_merge(quick, tmp_path):
    for k in range(4):
        experiments.rare_dfr(**QUICK, shard=(k, 4), out=tmp_path / f"{k}.csv")
    pd.testing.assert_frame_equal(experiments.load(tmp_path / "*.csv"), quick)


def test_load_warns_for_the_shards(tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for k in (0, 2):
            experiments.rare_dfr(**QUICK, shard=(k, 3), out=tmp_path / f"{k}.csv")
    with pytest.warns(UserWarning, match="replicas") as caught:
        experiments.load(tmp_path / "*.csv")
    gap, doubt = (str(warning.message) for warning in caught)
    assert "replicas 1 to 1 are missing" in gap and "fewer than 8 replicas" in doubt
    assert {warning.filename for warning in caught} == {__file__}


def test_an_empty_shard_has_the_columns(quick):
    empty = experiments.rare_dfr(**QUICK, shard=(0, 8))
    assert empty[empty.reliable].empty
    assert {"log2_dfr", "doubt", "population"} <= set(empty) <= set(quick)


def test_floors_extend_with_equal_shares(tmp_path):
    options = FLOOR | {"lowest": 14, "out": tmp_path / "floor.csv"}
    for trials, replicas in (20, 2), (30, 3), (30, 2):
        experiments.error_floor(**options, trials=trials, replicas=replicas)
    table = experiments.load(options["out"])
    found = table[["most_trials", "replicas", "overlap"]].to_numpy().tolist()
    assert found == [[10, 3, 15], [10, 3, 14], [15, 2, 15], [15, 2, 14]]
    ax = explore.plot_rare(table, Figure().subplots())
    assert {"most trials = 10", "most trials = 15"} <= {line.get_label() for line in ax.lines}


@pytest.mark.parametrize(("r", "t", "iterations"), [(1009, 4, 3), (31, 2, 2)])
def test_a_common_failure_is_simply_counted(r, t, iterations):
    setting = {"algorithm": "bf_max", "iterations": iterations, "keys": "fixed", "seed": 1}
    row = experiments.rare_dfr(r, 3, t, **setting).iloc[-1]
    count = experiments.dfr(r, 3, t, **setting, trials=20_000).iloc[0]
    assert row.reliable and row.log2_low <= row.log2_dfr <= row.log2_high <= 0
    assert row.log2_dfr == pytest.approx(math.log2(count.failures / count.trials), abs=0.3)


def test_noise_lifts_no_rate_above_one():
    estimate = pool([0.1, 0.0] * 4, [9] * 8, False, 0.95)
    assert estimate.low < estimate.log2 == estimate.high == 0


def test_half_a_replica_is_run_again(quick, tmp_path):
    out = tmp_path / "rare.csv"
    experiments.rare_dfr(**QUICK | {"replicas": 2}, out=out, workers=1)
    out.write_bytes(b"".join(out.read_bytes().splitlines(keepends=True)[:-1]))
    with pytest.warns(UserWarning, match="replicas 1 to 1 are missing|not reliable") as caught:
        assert experiments.load(out).replicas[0] == 1
    assert len(caught) == 2
    pd.testing.assert_frame_equal(experiments.rare_dfr(**QUICK, out=out), quick)
    pd.testing.assert_frame_equal(experiments.rare_dfr(**QUICK, out=out, executor=NoWork()), quick)


def test_resumes_after_a_kill(quick, tmp_path):
    out = tmp_path / "rare.csv"
    options = QUICK | {"replicas": 10**5, "out": str(out), "workers": 1}
    script = f"from gf2ring import experiments; experiments.rare_dfr(**{options})"
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        try:
            wait_until(lambda: rows_in(out) or process.poll() is not None)
            assert process.poll() is None
        finally:
            process.kill()
    pd.testing.assert_frame_equal(experiments.rare_dfr(**QUICK, out=out), quick)


def test_stored_samples(quick, tmp_path):
    pd.testing.assert_frame_equal(experiments.load(SAMPLES / "rare-1.csv"), quick)
    out = shutil.copy(SAMPLES / "floor-1.csv", tmp_path)
    options = FLOOR | {"lowest": 7, "trials": 500, "replicas": 2}
    stored = experiments.error_floor(**options, out=out, executor=NoWork())
    pd.testing.assert_frame_equal(stored, experiments.error_floor(**options))


def test_doubts_warn():
    with pytest.warns(UserWarning, match=r"not reliable: fewer than 8 replicas") as caught:
        assert not experiments.rare_dfr(**QUICK).reliable.any()
    assert caught[0].filename == __file__


SOUND = Rung(18, "measured", -40.0, 9.0, 0.1, "floor", -60.0, 9.0, -40.0)
ENDED = {"weight_rate": -math.inf, "rest": -math.inf}


@pytest.mark.parametrize(
    ("all_have", "one_has", "rate", "doubt"),
    [
        ({}, {}, -40, ""),
        ({"overlap_rate": -35.0}, {}, -35, ""),
        ({"overlap_rate": -50.0, "rest": -math.inf}, {}, -40, ""),
        (ENDED | {"by_weight": "extinct"}, {}, -60, "die out"),
        (ENDED | {"by_weight": "extinct", "by_overlap": "whole"}, {}, -60, ""),
        (ENDED | {"by_weight": "lost", "undone": -40.0}, {}, -60, "in the weight is lost"),
        (ENDED | {"by_weight": "stopped", "undone": -70.0}, {}, -60, ""),
        ({}, {"undone": -42.0}, -40, "in the weight is lost"),
        ({"trials": 10**5}, {"failures": 1}, -40, ""),
        ({"trials": 10**5}, {"failures": 2}, -40, "a count met failures"),
        ({}, {"weak_rate": -30.0}, -40, ""),
        ({"weak_rate": -38.0}, {}, -40, "weak keys add more"),
        (
            {"overlap_rate": -39.0, "rest": -50.0, "weight_rate": -50.0},
            {"weight_rate": -39.0},
            -39,
            "disagree",
        ),
        ({}, {"weight_rate": -33.0, "rest": -33.0}, -36, "replicas disagree"),
        ({}, {"overlap_rate": -30.0}, -33, "replicas disagree"),
        ({}, {"by_overlap": "lost"}, -40, "in the overlap is lost"),
        ({}, {"by_overlap": "blind"}, -40, "found no start"),
        ({"weight_families": 1.5}, {}, -40, "too few ancestors"),
    ],
)
def test_verdicts(all_have, one_has, rate, doubt):
    rung = SOUND._replace(**all_have)
    replicas = [[rung._replace(**one_has)]] + [[rung]] * 7
    (estimate,) = pool_descents(replicas, False, 0.95)
    assert estimate.log2 == pytest.approx(rate, abs=0.3)
    assert doubt in estimate.doubt and bool(doubt) == bool(estimate.doubt)


def test_the_interval_reaches_the_sum_of_both_routes():
    rung = SOUND._replace(by_overlap="whole", overlap_rate=-40.0, rest=-math.inf)
    assert pool_descents([[rung]] * 8, False, 0.95)[0][:3] == pytest.approx((-40, -40, -39))


def test_deep_averages_over_keys_are_doubted():
    assert "weak keys" in pool_descents([[SOUND]] * 8, True, 0.95)[0].doubt


@pytest.mark.parametrize("spread", [0.3, 1.2])
def test_intervals_hold_the_mean(spread):
    samples = np.random.default_rng(1).normal(-40 - spread**2 * math.log(2) / 2, spread, (2000, 8))
    estimates = [pool(sample.tolist(), [9], False, 0.95) for sample in samples]
    assert 0.93 < np.mean([e.low <= -40 <= e.high for e in estimates]) < 0.98


def test_floor_terms(floor):
    assert floor.overlap.tolist() == list(range(15, 5, -1))
    assert floor.method.iloc[[0, -1]].tolist() == ["counted", "descent"]
    assert floor.reliable.all()
    for overlap, trials in ((8, 5000), (6, 150_000)):
        setting = {
            name: value for name, value in FLOOR.items() if name not in ("lowest", "population")
        }
        count = experiments.dfr(**setting, keys="fixed", errors=f"N:{overlap}", trials=trials)
        row, count = floor.set_index("overlap").loc[overlap], count.iloc[0]
        ways = math.comb(15, overlap) * math.comb(2038 - 15, 18 - overlap)
        density = 2038 * ways / math.comb(2038, 18)
        assert row.log2_density == pytest.approx(math.log2(density))
        assert 2**row.log2_low < density * count.high and density * count.low < 2**row.log2_high
        assert (row.examples.kinds().overlap == overlap).all()
        assert_all_fail(row.examples, 18, threshold="model")
    assert np.exp2(floor.log2_sum).tolist() == pytest.approx(
        np.exp2(floor.log2_term).cumsum().tolist(), rel=1e-9, abs=0
    )


def test_unseen_terms_are_bounded():
    last = experiments.error_floor(**FLOOR | {"lowest": 4}, trials=80, descend=False).iloc[-1]
    assert (last.method, last.trials, last.failures, len(last.examples)) == ("bounded", 80, 0, 0)
    assert math.isnan(last.log2_term) and last.log2_sum_high > last.log2_high > last.log2_sum
    assert 2 ** (last.log2_high - last.log2_density) == pytest.approx(1 - 0.025 ** (1 / 80))


def test_kinds():
    ring = Ring(101)
    h = ring.from_support([[[0, 1, 2, 3, 50], [10, 12, 13, 40, 77]]])
    error = ring.from_support([[[7, 9, 57], [0, 20, 41]]])
    examples = pickle.loads(pickle.dumps(experiments.Examples(h, error)))
    weight = (h[0, 0] * error[0, 0] + h[0, 1] * error[0, 1]).weight
    assert examples.kinds().to_numpy().tolist() == [[3, weight, 3, 3]]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"keys": "type2:5"}, ValueError, "no move is known"),
        ({"errors": "N:5"}, ValueError, "chooses its errors itself"),
        ({"population": 3}, ValueError, "'population' must be from 4"),
        ({"replicas": 0}, ValueError, "'replicas' must be"),
        ({"replica": 4}, TypeError, "Did you mean 'replicas'"),
        ({"confidence": 95}, ValueError, "'confidence'"),
        ({"shard": (3, 3)}, ValueError, "k of shard"),
    ],
)
def test_bad_arguments(change, error, message, tmp_path):
    with pytest.raises(error, match=message):
        experiments.rare_dfr(**TOY | change, out=tmp_path / "a.csv")
    with pytest.raises(error, match=message):
        experiments.error_floor(**TOY | change, trials=10, out=tmp_path / "a.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("r", "d", "t"), [(2, 1, 1), (3, 3, 6), (5, 5, 2), (7, 1, 3), (13, 3, 1)])
def test_tiny_codes_end(r, d, t):
    setting = {"r": r, "d": d, "t": t, "algorithm": "bf_max", "seed": 1, "keys": "fixed"}
    few = {"replicas": 1, "population": 4}
    assert experiments.rare_dfr(**setting, **few).t.iloc[-1] == t
    assert experiments.error_floor(**setting, **few, trials=9).overlap[0] == min(d, t)


def test_plots(quick, floor):
    def legend(ax):
        return " ".join(text.get_text() for text in ax.get_legend().get_texts())

    counts = experiments.dfr(**TOY | {"r": [419, 443]}, trials=2000)
    ax = explore.plot_rare(
        quick, Figure().subplots(), counts=counts, models=[mdpc.models.bf_max], extrapolate_to=500
    )
    for words in ("counted", "descent", "not reliable", "model: bf_max", "extrapolat"):
        assert words in legend(ax)
    assert [[467, 2 ** quick.log2_dfr.iloc[-1]]] in [x.get_xydata().tolist() for x in ax.lines]
    assert "descent" in legend(explore.plot_rare(floor, Figure().subplots()))
    with pytest.raises(ValueError, match="from rare_dfr or error_floor"):
        explore.plot_rare(counts)


def test_commands(quick, tmp_path, capsys, monkeypatch):
    warnings.simplefilter("always", UserWarning)
    monkeypatch.chdir(tmp_path)
    code = "-r 467 -d 15 -t 18 --threshold model --seed 1 --population 8 --replicas 3"
    assert main(f"rare {code} --out rare.csv".split()) == 0
    out, err = capsys.readouterr()
    assert f"{quick.log2_dfr.iloc[-1]:.2f}" in out and "not reliable" in err
    assert main(f"floor {code} --trials 1e2 --lowest 9 --no-descent -o floor.csv".split()) == 0
    assert "counted" in capsys.readouterr().out
    for name in ("rare", "floor"):
        assert main(["plot", f"{name}.csv", "--format", "json"]) == 0
        assert '"log2_high"' in capsys.readouterr().out and (tmp_path / f"{name}.png").exists()
