"""Real processes are interrupted, killed and starved of disk, and the counts come out the same."""

import os
import signal
import subprocess
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pandas as pd
import pytest

from experiments.helpers import TOY, counts, dask_cluster, rows_in, toy, wait_until
from gf2ring import bike, experiments, mdpc
from gf2ring._cli import main

ENDLESS = {**TOY, "trials": 10**12}
KILL = getattr(signal, "SIGKILL", signal.SIGTERM)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def start(out, prelude="", **changes):
    """Run a script with no __main__ guard."""
    options = {**ENDLESS, "out": str(out), "workers": 1, **changes}
    script = f"{prelude}\nfrom gf2ring import experiments\nexperiments.dfr(**{options})"
    return subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True)


def ctrl_c_after(wait):
    """A prelude in which another thread takes the signal, as on Windows."""
    return f"""
import pandas, scipy, signal, threading, time, gf2ring.experiments
def press():
    {wait}
    signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=press, daemon=True).start()
"""


def assert_resumes(out):
    kept = out.read_bytes().rpartition(b"\n")[0]
    trials = 50000 + int(pd.read_csv(out).trials.sum())
    assert counts(toy(trials=trials, out=out)) == counts(toy(trials=trials))
    assert out.read_bytes().startswith(kept)
    assert list(out.parent.iterdir()) == [out]


@pytest.fixture
def running(tmp_path):
    out = tmp_path / "dfr.csv"
    # A shell starts background jobs with Ctrl-C ignored.
    heed = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with start(out, heed) as process:
        try:
            wait_until(lambda: rows_in(out) >= 3 or process.poll() is not None)
            yield process, out
        finally:
            process.kill()


def test_a_second_writer_is_refused_until_the_first_is_killed(running):
    process, out = running
    with pytest.raises(OSError, match="Another run is writing"):
        toy(out=out)
    assert experiments.load(out).trials[0] > 0
    process.kill()
    process.wait()
    assert_resumes(out)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_forked_workers_that_outlive_a_killed_run_do_not_keep_its_lock(tmp_path):
    out = tmp_path / "dfr.csv"
    script = f"""
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from gf2ring import experiments
pool = ProcessPoolExecutor(1, get_context("fork"))
experiments.dfr(**{ENDLESS}, out={str(out)!r}, executor=pool)
"""
    with subprocess.Popen([sys.executable, "-c", script], start_new_session=True) as process:
        try:
            wait_until(lambda: rows_in(out) >= 3 or process.poll() is not None)
            process.kill()
            process.wait()
            assert_resumes(out)
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@posix_only
def test_ctrl_c(running):
    process, out = running
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[1].rstrip().endswith("and the same call resumes.")
    assert_resumes(out)


def test_ctrl_c_on_another_thread(tmp_path):
    out = tmp_path / "dfr.csv"
    size = f"sum(path.stat().st_size for path in pathlib.Path({str(tmp_path)!r}).glob('*.csv'))"
    prelude = "import pathlib" + ctrl_c_after(f"while {size} < 2000: time.sleep(0.05)")
    with start(out, prelude) as process:
        try:
            said = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert said.rstrip().endswith("and the same call resumes.")
    assert_resumes(out)


def test_ctrl_c_reaches_into_a_trial_that_would_take_hours(tmp_path):
    alarm = ctrl_c_after("time.sleep(1)")
    huge = {"r": 2**22, "d": 10001, "t": 10**5, "algorithm": "classic", "iterations": 10000}
    with start(tmp_path / "dfr.csv", alarm, **huge) as process:
        try:
            assert (
                process.communicate(timeout=60)[1].rstrip().endswith("and the same call resumes.")
            )
        finally:
            process.kill()


@posix_only
def test_a_full_disk(tmp_path):
    out = tmp_path / "dfr.csv"
    limit = (
        "import resource, sys; sys.dont_write_bytecode = True\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))"
    )
    with start(out, limit) as process:
        assert "The finished rows are kept" in process.communicate(timeout=120)[1]
    assert rows_in(out) > 0 and out.read_bytes().endswith(b"\n")
    assert_resumes(out)


class Unreliable(Executor):
    """Finishes each three tasks in the opposite order, and loses the one numbered `lost`."""

    def __init__(self, lost=None):
        self.lost, self.count, self.thread = lost, 0, ThreadPoolExecutor(1)
        self.waiting = []

    def submit(self, function, *args):
        future = Future()
        self.count += 1
        self.waiting.append((future, function, args, self.count == self.lost))
        self.thread.submit(self.finish_the_latest)
        return future

    def finish_the_latest(self):
        future, function, args, lost = self.waiting.pop()
        if not future.set_running_or_notify_cancel():
            return
        if lost:
            future.set_exception(ConnectionError("worker lost"))
        else:
            future.set_result(function(*args))


@pytest.mark.parametrize("max_failures", [None, 900])
def test_the_order_of_finishing_does_not_matter(max_failures):
    table = toy(executor=Unreliable(), workers=4, max_failures=max_failures)
    assert counts(table) == counts(toy(max_failures=max_failures))


def test_a_lost_task_ends_the_run_and_keeps_the_rest(tmp_path):
    out = tmp_path / "dfr.csv"
    with pytest.raises(ConnectionError):
        toy(trials=10**6, executor=Unreliable(lost=9), workers=1, out=out)
    assert rows_in(out) >= 6
    assert_resumes(out)


def test_an_error_in_a_rule_reaches_the_caller():
    def rule(state):
        return 10 if len(state.weight) > 1000 else 1 // 0  # the digest's grid is larger

    with pytest.raises(ZeroDivisionError):
        toy(threshold=bike.Threshold(rule, name="broken"), trials=10)


def test_a_process_pool():
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        assert counts(toy(executor=pool, keys="fixed")) == counts(toy(keys="fixed"))
        assert pool.submit(abs, -1).result() == 1  # it is still open


def test_a_process_pool_that_loses_its_worker(tmp_path):
    out = tmp_path / "dfr.csv"
    with (
        ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool,
        ThreadPoolExecutor(1) as thread,
    ):
        table = thread.submit(toy, **ENDLESS, executor=pool, out=out)
        wait_until(lambda: rows_in(out) >= 3 or table.done())
        # Between two tasks: Python's pool waits for ever for the rest of a result that was cut off.
        pool.submit(os._exit, 1)
        with pytest.raises(ConnectionError, match="lost its workers"):
            table.result(120)
    assert_resumes(out)


def test_a_dask_cluster_that_loses_a_worker(tmp_path, capsys):
    out, run = tmp_path / "dfr.csv", {"trials": 200000}
    run["threshold"] = bike.Threshold(lambda state: 7 + state.weight // 50, name="a lambda")
    with ThreadPoolExecutor(1) as thread, dask_cluster(tmp_path, 2) as client:
        victim = min(client.run(os.getpid).values())
        table = thread.submit(toy, executor=client, out=out, **run)
        wait_until(lambda: rows_in(out) >= 3 or table.done())
        os.kill(victim, KILL)
        assert not table.done()
        assert counts(table.result(120)) == counts(experiments.load(out)) == counts(toy(**run))

        def near_the_top(trials):
            for _ in range(9):
                counters = trials.counters()
                trials.flip(counters >= counters.max(axis=(1, 2), keepdims=True) - 1)

        mine = mdpc.Algorithm(near_the_top, name="mine")
        run = {"algorithm": [mine, "bf_max"], "threshold": None, "blocks": 3, "trials": 300}
        assert counts(toy(executor=client, **run)) == counts(toy(**run))

        command = "dfr -r 419 -d 15 -t 18 --threshold model --trials 20000 --seed 1 --format csv"
        assert main([*command.split(), "--scheduler", client.scheduler.address]) == 0
        assert f"\n20000,{toy().failures[0]}," in capsys.readouterr().out


def test_a_dask_cluster_that_is_empty_and_then_closed(tmp_path, monkeypatch, recwarn):
    monkeypatch.setattr("gf2ring.experiments._engine._executors._RECOUNT_SECONDS", 0)
    with ThreadPoolExecutor(1) as thread:
        with dask_cluster(tmp_path, 0) as client:
            table = thread.submit(toy, executor=client)
            wait_until(lambda: any("no workers" in str(w.message) for w in recwarn) or table.done())
            monkeypatch.undo()
        with pytest.raises(ConnectionError, match="or its scheduler"):
            table.result(120)
