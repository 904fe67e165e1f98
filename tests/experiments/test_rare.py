"""rare_dfr and error_floor, against counts and rules of known chance. See also rare_checks.py."""

import math
import pickle
import shutil
import subprocess
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from matplotlib.figure import Figure

from experiments import planted, published
from experiments.helpers import SAMPLES, NoWork, rows_in, wait_until
from gf2ring import Ring, experiments, explore, mdpc
from gf2ring._cli import main
from gf2ring.experiments._dfr._cases import cases
from gf2ring.experiments._engine._messages import progress_bar
from gf2ring.experiments._rare import _plan, _tasks
from gf2ring.experiments._rare._causes import Sum
from gf2ring.experiments._rare._estimates import OWN_FUNCTION
from gf2ring.experiments._rare._features import Code
from gf2ring.experiments._rare._findings import Findings
from gf2ring.experiments._rare._rare_dfr import rate_by_cause
from gf2ring.experiments._rare._run import Task

TOY = {"r": 467, "d": 15, "t": 18, "threshold": "model", "seed": 1}
QUICK = TOY | {"r": 557, "keys": "fixed", "population": 4, "replicas": 2}  # too rare to count
FLOOR = {"r": 1019, "d": 15, "t": 18, "threshold": "model", "seed": 1, "lowest": 6}
FLOOR["population"] = 64

pytestmark = pytest.mark.filterwarnings("ignore:.* rows are not reliable")


@pytest.fixture(scope="module")
def quick():
    return experiments.rare_dfr(**QUICK, workers=1)


@pytest.fixture(scope="module")
def floor():
    return experiments.error_floor(**FLOOR, trials=8000, keys="fixed")


def assert_all_fail(examples, t, **options):
    decoder = mdpc.Decoder(examples.h.r, 15, 18, **options)
    assert (examples.error.weight.sum(axis=1) == t).all()
    assert (decoder.decode(examples.h, examples.syndrome).error != examples.error).any(axis=1).all()


@pytest.fixture
def short_counts(monkeypatch):
    monkeypatch.setattr(_plan, "_TRIALS", (2, 2, 2))


def assert_meets(found, count):
    assert found.log2_low < math.log2(count.high) and math.log2(count.low) < found.log2_high


@pytest.mark.parametrize("setting", [{"r": 503}, {"r": 563, "blocks": 3, "keys": "filtered:4"}])
def test_what_can_be_counted_is_counted(setting):
    table = experiments.rare_dfr(**TOY | setting)
    assert table.t.tolist() == list(range(table.t[0], 17, -1))
    assert table.reliable.all() and (table.method == "counted").all()
    count = experiments.dfr(**TOY | setting, trials=10**6, max_failures=128).iloc[0]
    assert_meets(table.iloc[-1], count)
    assert table.decodings.sum() < 2 * count.trials
    for row in table.itertuples():
        assert len(row.examples) == 8
        assert_all_fail(row.examples, row.t, threshold="model", blocks=row.blocks)
        assert sum(2**term.log2_term for term in row.causes) == pytest.approx(2**row.log2_dfr)


@pytest.mark.parametrize("keys", ["fixed", "filtered:4"])
def test_estimates_against_counts(keys, short_counts):
    setting = TOY | {"r": 503, "keys": keys}
    last = experiments.rare_dfr(**setting, population=64).iloc[-1]
    assert last.reliable and last.method != "counted"
    assert_meets(last, experiments.dfr(**setting, trials=10**6, max_failures=200).iloc[0])
    assert_all_fail(last.examples, 18, threshold="model")
    assert keys == "fixed" or last.examples.kinds()[["repeats", "key_overlap"]].max(axis=None) < 4


def test_no_estimate_is_reliable_before_the_run_has_ended(short_counts, tmp_path):
    """A cause that has yet to be searched for can be the largest."""
    out = tmp_path / "rare.csv"
    table = experiments.rare_dfr(**TOY | {"r": 503, "keys": "fixed"}, population=64, out=out)
    assert table.reliable.iloc[-1] and experiments.load(out).reliable.iloc[-1]
    out.write_bytes(b"".join(out.read_bytes().splitlines(keepends=True)[:-1]))
    with pytest.warns(UserWarning, match="the run is unfinished"):
        cut = experiments.load(out)
    assert cut.log2_dfr.equals(table.log2_dfr) and cut.reliable.equals(cut.method == "counted")


def test_fragile_failures_of_a_published_decoder():
    """Descents that mix too little gave -14.95 at weight 23, where counts give -12.6."""
    setting = published.TOY | {"r": 827, "seed": 1, "population": 8, "replicas": 8}
    with mock.patch.object(_plan, "MOST_EFFORT", 0):
        row = experiments.rare_dfr(**setting).set_index("t").loc[23]
    assert not row.reliable or row.log2_dfr == pytest.approx(-12.6, abs=1)
    assert row.trials > 2**14


def test_a_planted_rule(short_counts):
    rule = planted.Sets(2600, 38)
    rows = planted.run(rule, 40, seed=1)
    assert planted.log2(rule.chance(40)) < -16 and not rows[40].is_counted
    for weight, row in rows.items():
        found = (row.count if row.is_counted else row.estimate).log2_ends()[0]
        assert not row.doubt and abs(found - planted.log2(rule.chance(weight))) < 0.8


def test_weak_keys_that_rule_the_average_are_found():
    """A count of 10^7 trials gives 2^-20.4 (-21.8 to -19.4), all from keys with repeats."""
    found = rate_by_cause(1019, 9, 10, threshold="model", seed=1, population=16, target=2**-23)
    assert found.reliable and found.log2_low > -23 and found.log2_high > -21.8
    assert found.log2_low < -19.4 and found.cause in ("type II keys", "type III keys")


def test_the_floor_is_found_where_the_weights_lead_nowhere():
    setting = {"r": 1019, "d": 13, "t": 10, "threshold": "model", "seed": 1, "keys": "fixed"}
    found = rate_by_cause(**setting, population=32)
    classes = experiments.dfr(**setting, errors=[f"N:{i}" for i in range(6, 11)], trials=40_000)
    ways = [math.comb(13, i) * math.comb(2038 - 13, 10 - i) for i in range(6, 11)]
    floor = 2038 * (classes.dfr @ ways) / math.comb(2038, 10)
    assert found.log2_dfr == pytest.approx(math.log2(floor), abs=1)
    assert found.cause == "near-codewords"


def test_half_codewords_that_rule_the_floor_are_found():
    """Counts at each overlap with one give 2^-41.8 (-42.5 to -41.0). Near-codewords add 2^-45."""
    decoder = {"algorithm": "classic", "iterations": 10, "threshold": 11, "keys": "fixed:1"}
    found = rate_by_cause(2039, 21, 22, **decoder, seed=1, population=32, target=2**-46)
    assert found.cause == "half codewords" and found.log2_dfr == pytest.approx(-41.8, abs=1)


@pytest.mark.parametrize("keys", ["fresh", "gathering:60:0", "type2:7", "type3:7"])
def test_a_weak_key_is_recognised(keys):
    """At r = 4099, a gathering key's clustered errors gave over four times a reliable estimate."""
    h = experiments.replay(1019, 15, 10, seed=1, index=0, keys=keys).h
    (case,) = cases(1019, 15, 18, seed=1, keys=h, threshold="model").values()
    survey = _tasks.start(_tasks.subject_of(case, 128, lambda: None), Task("survey", 18), {})
    assert survey.advance()["weak"] == (keys != "fresh")


# Keys with five columns that share two checks pairwise. The second's decode when they are alone.
TRAPPED = {
    1019: [
        [21, 34, 37, 40, 84, 103, 180, 275, 307, 360, 392, 500, 564, 686, 1015],
        [9, 15, 28, 65, 161, 214, 237, 320, 326, 345, 350, 697, 752, 856, 944],
    ],
    2039: [
        [62, 314, 324, 352, 486, 490, 562, 639, 732, 883, 983, 1427, 1460, 1586, 1834],
        [209, 254, 280, 362, 383, 437, 443, 595, 770, 857, 980, 1166, 1481, 1560, 1716],
    ],
}


@pytest.mark.parametrize(
    ("r", "t", "line", "options", "counted"),
    [
        (1019, 16, ([0, 0, 0, 0.155], [15, 15, 15, -13], 8), {}, -23.3),
        (
            2039,
            20,
            ([0.06, 0.03], [0, 6], [7, 8]),
            {"algorithm": "classic", "iterations": 6},
            -24.6,
        ),
        (
            2039,
            20,
            ([0.06, 0.03], [0, 6], [1, 8]),
            {"algorithm": "classic", "iterations": 6},
            -24.6,
        ),
    ],
)
def test_a_trapping_set_that_no_chain_meets_enters_the_upper_end(r, t, line, options, counted):
    """The values are from separate counts of the errors near the planted set."""
    h, rule = Ring(r).from_support(TRAPPED[r]), mdpc.Threshold.affine(*line)
    (case,) = cases(r, 15, t, seed=1, keys=h, threshold=rule, **options).values()
    subject, task = _tasks.subject_of(case, 128, lambda: None), Task("traps", t)
    findings = Findings()
    findings.add(task, _tasks.start(subject, task, {"start": t}).advance())
    (gap,) = Sum(findings, Code(r, 15, t, 2)).tails[""].gaps
    assert math.log2(gap.size) == pytest.approx(counted, abs=0.7) and "trapping" in gap.reason


def test_rules_and_algorithms_in_python():
    def classic(trials):
        for _ in range(3):
            trials.flip(trials.counters() >= 11)

    small = QUICK | {"t": 6, "replicas": 1, "threshold": None}
    steps = {"algorithm": "classic", "iterations": 3}
    line, rule, own = (
        experiments.rare_dfr(**small | options)
        for options in (
            steps | {"threshold": mdpc.Threshold.affine(0, 11, 11)},
            steps | {"threshold": mdpc.Threshold(lambda state: 11, name="11")},
            {"algorithm": mdpc.Algorithm(classic, name="classic in Python")},
        )
    )
    assert line.log2_by_weight.count() > 1 and own.log2_by_tilt.isna().all()
    pd.testing.assert_series_equal(line.log2_dfr, rule.log2_dfr)
    pd.testing.assert_series_equal(line.log2_by_weight, own.log2_by_weight)


def test_a_file_tells_a_function_from_an_affine_rule(tmp_path):
    doubts = []
    for rule in mdpc.Threshold.affine(0, 10, 1), mdpc.Threshold(lambda state: 10, name="ten"):
        path, options = tmp_path / f"{len(doubts)}.csv", {"threshold": rule, "lowest": 5}
        experiments.error_floor(**FLOOR | options, trials=200, keys="fixed", workers=1, out=path)
        doubts.append(set(experiments.load(path).query("method == 'descent'").doubt))
    assert "" in doubts[0] and "" not in doubts[1] and OWN_FUNCTION in doubts[1]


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


def test_shards_merge(tmp_path):
    setting = TOY | {"replicas": 12}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for k in range(4):
            experiments.rare_dfr(**setting, shard=(k, 4), out=tmp_path / f"{k}.csv")
    whole = experiments.rare_dfr(**setting)
    assert whole.failures.iloc[-1] == 12 * 16
    pd.testing.assert_frame_equal(experiments.load(tmp_path / "*.csv"), whole)
    with pytest.warns(UserWarning, match="lack 3 of 12 replicas") as caught:
        experiments.load(tmp_path / "[012].csv")
    assert caught[0].filename == __file__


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


def test_runs_continue_from_any_stored_stage(quick, tmp_path, monkeypatch):
    monkeypatch.setattr(_tasks, "SECONDS", 0)
    monkeypatch.setattr(_tasks, "_LONGEST_CELL", 400)
    out = tmp_path / "rare.csv"
    pd.testing.assert_frame_equal(experiments.rare_dfr(**QUICK, out=out), quick)
    lines = out.read_bytes().splitlines(keepends=True)
    out.write_bytes(b"".join(lines[: len(lines) // 2]))
    assert not experiments.load(out).reliable.iloc[-1]
    pd.testing.assert_frame_equal(experiments.rare_dfr(**QUICK, out=out), quick)
    pd.testing.assert_frame_equal(experiments.rare_dfr(**QUICK, out=out, executor=NoWork()), quick)
    pd.testing.assert_frame_equal(experiments.load(out), quick)


def test_progress_shows_before_a_run_ends(monkeypatch):
    from tqdm.auto import tqdm

    with progress_bar(10, 0, "runs", True) as bar:
        bar.mininterval = 0
        bar.update(5)
        monkeypatch.setattr(tqdm, "display", shown := mock.Mock())
        bar.update(0)
        assert shown.call_count == 1


def test_resumes_after_a_kill(quick, tmp_path):
    out = tmp_path / "rare.csv"
    options = QUICK | {"r": [557, 12323], "out": str(out), "workers": 1}
    script = f"from gf2ring import experiments; experiments.rare_dfr(**{options})"
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        try:
            wait_until(lambda: rows_in(out) or process.poll() is not None)
            assert process.poll() is None
        finally:
            process.kill()
    pd.testing.assert_frame_equal(experiments.rare_dfr(**QUICK, out=out), quick)


def test_samples_of_version_1_load_and_stand_apart(tmp_path):
    """The rates are those that release 0.2.0 gave for these files."""
    old = experiments.load(SAMPLES / "rare-1.csv")
    assert old.log2_dfr.round(2).tolist() == [-2.91, -4.35] and old.replicas.tolist() == [3, 3]
    assert not old.reliable.any() and old.doubt.str.contains("0.2.0").all()
    assert_all_fail(old.examples[1], 18, threshold="model")
    out = shutil.copy(SAMPLES / "rare-1.csv", tmp_path)
    new = experiments.rare_dfr(**TOY, population=8, out=out)
    pd.testing.assert_frame_equal(new, experiments.rare_dfr(**TOY, population=8))
    assert experiments.load(out).log2_dfr.tolist() == [*old.log2_dfr, *new.log2_dfr]

    terms = experiments.load(SAMPLES / "floor-1.csv")
    assert terms.log2_term.round(2).tolist() == [
        -103.9,
        -91.02,
        -79.55,
        -69.04,
        -59.29,
        -50.18,
        -41.77,
        -34.84,
        -30.81,
    ]
    assert (terms.reliable == (terms.failures >= 24)).all() and terms.reliable.any()


def test_samples_of_version_2_load():
    """The rates are those of the runs that wrote them. The first file has every route."""
    with pytest.warns(UserWarning, match="not reliable"):
        rates, terms = (experiments.load(SAMPLES / f"{kind}-2.csv") for kind in ("rare", "floor"))
    assert rates.log2_dfr.round(2).tolist() == [-2.72, -4.25, -7.16, -9.24, -11.05, -14.91]
    assert [round(term.log2_term) for term in rates.causes.iloc[-1]] == [-15, -19, -19, -20, -18]
    assert_all_fail(rates.examples.iloc[-1], 18, threshold="model")
    assert terms.overlap.tolist() == list(range(15, 5, -1))
    assert terms.log2_term.round(2).tolist()[-3:] == [-34.9, -30.49, -28.74]


def test_doubts_warn():
    with pytest.warns(UserWarning, match=r"not reliable: fewer than 8 replicas") as caught:
        assert not experiments.rare_dfr(**QUICK).reliable.iloc[-1]
    assert caught[0].filename == __file__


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
    assert examples.kinds().to_numpy().tolist() == [[3, weight, 3, 3, 2]]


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
        quick, Figure().subplots(), counts=counts, models=[mdpc.models.bf_max], extrapolate_to=600
    )
    for words in ("counted", "estimate", "not reliable", "model: bf_max", "extrapolat"):
        assert words in legend(ax)
    assert [[557, 2 ** quick.log2_dfr.iloc[-1]]] in [x.get_xydata().tolist() for x in ax.lines]
    assert "descent" in legend(explore.plot_rare(floor, Figure().subplots()))
    with pytest.raises(ValueError, match="from rare_dfr or error_floor"):
        explore.plot_rare(counts)


def test_commands(quick, tmp_path, capsys, monkeypatch):
    warnings.simplefilter("always", UserWarning)
    monkeypatch.chdir(tmp_path)
    code = "-r 557 -d 15 -t 18 --threshold model --seed 1 --keys fixed --population 4 --replicas 2"
    assert main(f"rare {code} --out rare.csv".split()) == 0
    out, err = capsys.readouterr()
    assert f"{quick.log2_dfr.iloc[-1]:.2f}" in out and "not reliable" in err
    assert main(f"floor {code} --trials 1e2 --lowest 9 --no-descent -o floor.csv".split()) == 0
    assert "counted" in capsys.readouterr().out
    for name in ("rare", "floor"):
        assert main(["plot", f"{name}.csv", "--format", "json"]) == 0
        assert '"log2_high"' in capsys.readouterr().out and (tmp_path / f"{name}.png").exists()
