"""Users' code is known by what it does: in files, on workers, and in an earlier release's rows."""

import functools
import importlib
import os
import shutil
import subprocess
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from unittest import mock

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from experiments.helpers import SAMPLES, NoWork, counts, dask_cluster, rows_in
from gf2ring import experiments, mdpc

RUN = {"r": 587, "d": 15, "t": 18, "trials": 200, "seed": 1}


def decode(trials, margin=1, steps=20, late_margin=None, rescue=False):
    for step in range(steps):
        counters = trials.counters()
        slack = margin if late_margin is None or step <= 12 else late_margin
        mask = counters + slack >= counters.max(axis=(1, 2), keepdims=True)
        if rescue:
            mask[trials.weight == trials.d] = False
        trials.flip(mask)


def run(function, **changes):
    return experiments.dfr(**RUN | changes, algorithm=mdpc.Algorithm(function, name="mine"))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "dfr.csv"


def test_the_probes_tell_small_edits_apart():
    edits = [{}, {"steps": 19}, {"margin": 2}, {"late_margin": 0}, {"rescue": True}]
    digests = {run(functools.partial(decode, **e), trials=1).algorithm_digest[0] for e in edits}
    assert len(digests) == len(edits)


def test_other_text_with_the_same_behaviour_is_the_same_code(out):
    def wordy(trials):
        from scipy.stats import binom

        decode(trials, margin=int(binom(1, 1).mean()))

    first = run(decode, out=out)
    assert_frame_equal(run(wordy, out=out, executor=NoWork()), first)
    assert first.algorithm_digest[0] == "p1-f839b0edc70194a4"  # which stored counts rely on


def test_an_edit_out_of_sight_of_bytecode_starts_a_new_count(out, monkeypatch):
    def mine(trials):
        decode(trials, margin=int(os.environ["MARGIN"]))

    monkeypatch.setenv("MARGIN", "9")
    assert counts(run(mine, out=out)) == [(200, 200)]
    monkeypatch.setenv("MARGIN", "1")
    with pytest.warns(UserWarning, match="'mine' at r=587.* a new count starts"):
        assert counts(run(mine, out=out)) == counts(run(decode)) != [(200, 200)]


@pytest.mark.parametrize("seed", [1, 2])
def test_an_edit_that_only_the_replay_sees(out, seed):
    """The first version gives up on one late trial, which is none of the probes."""
    key = experiments.replay(587, 15, 18, seed=1, index=190).h

    def first(trials):
        spared = (trials.h == key).all(axis=-1)
        for _ in range(20):
            counters = trials.counters()
            mask = counters + 1 >= counters.max(axis=(1, 2), keepdims=True)
            trials.flip(mask & ~spared[:, None, None])

    before = run(first, out=out)
    with pytest.warns(UserWarning, match="a new count starts"):
        after = run(decode, out=out, seed=seed)
    assert after.algorithm_digest[0] == before.algorithm_digest[0] and after.revision[0] == 1
    assert counts(after) == counts(run(decode, seed=seed))
    assert before.failures[0] == run(decode).failures[0] + 1
    assert_frame_equal(run(decode, out=out, seed=seed, executor=NoWork()), after)
    assert_frame_equal(run(first, out=out, executor=NoWork()), before)
    assert sorted(experiments.load(out).revision) == [0, 1]
    run(decode, out=(other := out.with_name("other.csv")), seed=3)  # as its revision 0
    with pytest.warns(UserWarning, match="may pool different code"):
        experiments.load(out, other)


def test_the_replay_sees_one_more_step_in_a_late_trial(out):
    """With many workers, the file starts with many rows of a single trial."""
    key = experiments.replay(587, 15, 18, seed=1, index=180).h

    def dawdles(trials):
        late = (trials.h == key).all(axis=-1)
        for step in range(20):
            counters = trials.counters()
            mask = counters + 1 >= counters.max(axis=(1, 2), keepdims=True)
            trials.flip(mask & ~(late & (step == 0))[:, None, None])

    run(decode, out=out, trials=31, workers=11)
    with mock.patch("gf2ring.experiments._dfr._experiment._guess", return_value=1e-9):
        run(decode, out=out, progress=False)
    assert rows_in(out) == 32
    with pytest.warns(UserWarning, match="a new count starts"):
        assert run(dawdles, out=out).revision[0] == 1


def test_two_functions_that_would_share_a_count_are_refused():
    same = [mdpc.Algorithm(f, name="a") for f in (decode, decode, functools.partial(decode))]
    assert len(experiments.dfr(**RUN, algorithm=same[:2])) == 1
    with pytest.raises(ValueError, match="Give each a name of its own"):
        experiments.dfr(**RUN, algorithm=same)


def by_chance(trials):
    decode(trials, margin=np.random.default_rng().integers(3))


def by_the_batch(trials):
    for _ in range(5):
        counters = trials.counters()
        trials.flip(counters == counters.max())


@pytest.mark.parametrize(
    "code",
    [
        {"algorithm": mdpc.Algorithm(by_chance, name="a"), "threshold": None},
        {"algorithm": mdpc.Algorithm(by_the_batch, name="a"), "threshold": None},
        {"threshold": mdpc.Threshold(lambda state: os.urandom(1)[0], name="a")},
        {"errors": mdpc.Sampler(lambda draw: np.arange(18) + os.urandom(1)[0], name="a")},
    ],
)
def test_a_function_that_does_not_repeat_itself_is_refused(out, code):
    with pytest.raises(ValueError, match="'a' gave different results"):
        experiments.dfr(**RUN | {"threshold": "model"} | code, out=out)
    assert not out.exists()


def test_a_function_need_not_know_trials_that_the_run_never_has():
    def with_a_table(trials):
        np.zeros(trials.d * trials.t + 1)[trials.weight]
        decode(trials)

    assert counts(run(with_a_table)) == counts(run(decode))


def half(draw):
    return draw.subset(draw.t, draw.r)


def test_rows_of_release_2_resume_if_their_replay_agrees(out):
    """That release gave `decode` two digests in two shards, and stored a sampler's count too."""
    shutil.copy(SAMPLES / "dfr-2-own.csv", out)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of the gaps
        assert sorted(experiments.load(out).trials) == [100, 100, 200]
    with pytest.warns(UserWarning, match="a new count starts"):
        run(functools.partial(decode, margin=2), out=out, trials=10)
    sampled = RUN | {"threshold": "model", "errors": mdpc.Sampler(half, name="half")}
    with pytest.warns(UserWarning, match="earlier release") as caught:
        assert_frame_equal(run(decode, out=out, executor=NoWork()), run(decode))
        resumed = experiments.dfr(**sampled, out=out, executor=NoWork())
    assert len(caught) == 2
    assert_frame_equal(resumed, experiments.dfr(**sampled))
    assert counts(run(decode, out=out, trials=300)) == counts(run(decode, trials=300))
    assert sorted(experiments.load(out).trials) == [10, 200, 300]


MODULE = """
import numpy as np
THRESHOLD = {}

def flip(trials):
    for _ in range(6):
        trials.flip(trials.counters() >= THRESHOLD)

def count(seed, n):
    return {{"total": n * THRESHOLD}}

def rare(seed, n):
    return {{"hits": (np.random.default_rng(seed).random(n) < THRESHOLD / 1e4).sum()}}
"""


@pytest.mark.parametrize("kind", ["spawn", "dask"])
def test_workers_with_an_older_copy_of_a_module(tmp_path, out, monkeypatch, kind):
    name = f"edited_under_{kind}"
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / f"{name}.py").write_text(MODULE.format(3))
    module = importlib.import_module(name)
    pool = ProcessPoolExecutor(1, get_context(kind)) if kind == "spawn" else None
    with pool or dask_cluster(tmp_path, 1) as workers:
        assert counts(run(module.flip, executor=workers)) == [(200, 200)]
        (tmp_path / f"{name}.py").write_text(MODULE.format(11))
        importlib.reload(module)
        with pytest.raises(ValueError, match="On a worker, the algorithm 'mine' behaves otherwise"):
            run(module.flip, executor=workers, out=out)
        assert rows_in(out) == 0
        with pytest.raises(ValueError, match="On a worker, the function 'count'"):
            experiments.sweep(module.count, trials=9, seed=1, executor=workers)
        with pytest.raises(ValueError, match="On a worker, the function 'rare'"):
            experiments.sweep(module.rare, trials=10**7, batch=10**4, seed=1, executor=workers)

        (tmp_path / "later").mkdir()
        (tmp_path / "later" / f"{name}_too.py").write_text(MODULE.format(11))
        monkeypatch.syspath_prepend(tmp_path / "later")
        with pytest.raises(ImportError, match=f"A worker cannot load .*{name}_too"):
            run(importlib.import_module(f"{name}_too").flip, executor=workers)


def test_a_cells_function_and_its_globals_reach_spawned_workers():
    cell = f"""{MODULE.format(3)}
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from gf2ring import experiments, mdpc
THRESHOLD = 11
with ProcessPoolExecutor(1, get_context("spawn")) as pool:
    mine = mdpc.Algorithm(flip, name="mine")
    print(experiments.dfr(**{RUN}, algorithm=mine, executor=pool).failures[0])
"""
    expected = experiments.dfr(**RUN, algorithm="classic", threshold=11, iterations=6).failures[0]
    assert int(subprocess.check_output([sys.executable, "-c", cell])) == expected < 200
