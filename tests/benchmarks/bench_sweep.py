"""What `experiments.sweep` adds to a user's function, and what a second process gains."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from gf2ring import experiments

from .timing import call

CALLS, BATCH = 400, 1000


def busy(seed, n):
    """About 10 ms of plain Python."""
    return {"total": sum((seed + i) % 7 for i in range(200 * n))}


def sweep(**options):
    def run():
        return experiments.sweep(busy, trials=CALLS * BATCH, seed=1, progress=False, **options)

    return call(run, CALLS, lambda table: table.total[0])


def test_overhead(bench):
    loop = call(lambda: [busy(2**62 + k, BATCH) for k in range(CALLS)], CALLS, len)
    times = bench.race({"loop": loop, "sweep": sweep()}, seconds=20)
    ratio = times["sweep"] / times["loop"]
    bench.record("sweep, calls of 10 ms", "time over a bare loop's", ratio, "x", at_most=1.05)


def test_two_processes(bench):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        times = bench.race({1: sweep(workers=1), 2: sweep(executor=pool)}, seconds=20)
    case = "two processes, over one thread"
    bench.record("sweep, calls of 10 ms", case, times[1] / times[2], "x", at_least=1.8)
