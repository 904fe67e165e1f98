"""Threads, forks, small stacks, Ctrl-C and the plan cache."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import gf2ring
import integers
from gf2ring import NotInvertibleError, Ring
from gf2ring._core import backend as native

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork")


def test_threads_that_are_each_first_to_use_a_ring(backend):
    native.clear_cache()
    start = threading.Barrier(4)

    def invert(r):
        start.wait()
        return int(Ring(r, backend=backend).from_int(0b1011).inverse())

    sizes = [101, 12323, 101, 12323]
    with ThreadPoolExecutor(4) as pool:
        for r, inverse in zip(sizes, pool.map(invert, sizes), strict=True):
            assert integers.mul(inverse, 0b1011, r) == 1


@pytest.mark.parametrize("method", gf2ring.methods("inverse"))
def test_a_small_stack(backend, method):
    before = threading.stack_size(131072)
    try:
        with ThreadPoolExecutor(1) as pool:
            inverse = pool.submit(lambda: Ring(57637, backend=backend).x.inverse(method)).result()
    finally:
        threading.stack_size(before)
    assert inverse.support().tolist() == [57636]


def batch_results(threads):
    a = Ring(4099, threads=threads).random(1500, unit=True, seed=1)
    results = [a * a[::-1], a.inverse(), a.ksquare(100), a[:40].inverse("fermat"), a[:40].gcd()]
    return [result.words.tobytes() for result in results]


def test_results_do_not_depend_on_threads():
    assert batch_results(2) == batch_results(5) == batch_results(1)


def test_a_non_unit_in_any_thread_raises():
    R = Ring(4099, threads=2)
    with pytest.raises(NotInvertibleError, match="index 999"):
        gf2ring.stack([R.x] * 999 + [R.zero]).inverse()


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_threads_after_a_fork():
    expected = batch_results(2)
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe()
    child = context.Process(target=lambda: sender.send(batch_results(2) == expected))
    child.start()
    assert receiver.poll(120)
    assert receiver.recv() is True
    child.join()


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "work",
    [
        lambda a: a.inverse("bernstein_yang"),
        lambda a: a.inverse("fermat"),
        lambda a: a.ksquare(-1),
        lambda a: a[:, None] * a[:2],
        lambda a: a.prod(),
    ],
)
def test_ctrl_c_stops_work_that_would_take_hours(work, threads):
    R = Ring(2**22 - 3, backend="portable", mul="schoolbook", ksquare="squarings", threads=threads)
    a = R.random(32, weight=3, seed=1)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    # From another thread, as Windows delivers it.
    ctrl_c = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    try:
        with pytest.raises(KeyboardInterrupt):
            ctrl_c.start()
            work(a)
    finally:
        ctrl_c.cancel()
        signal.signal(signal.SIGINT, before)
    assert R.x.shift(-1) == 1


def test_the_cache_drops_plans():
    R = Ring(2**22 - 3, ksquare="table")  # 16 MB for each k
    for k in [*range(1, 19), 1]:
        assert R.x.ksquare(k).support().tolist() == [2**k]
        assert 0 < native.cache_bytes() <= 256e6
    native.clear_cache()
