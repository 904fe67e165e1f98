"""How the ring's time and memory depend on r, and what starting up costs."""

import pytest

from .bench_ring import BIKE_SIZES, one_inverse, products
from .process import MB, in_new_process

# Primes with 2 primitive, each about three times the last.
GROWING_SIZES = (60029, 190027, 600011)
CACHE_BYTES = "gf2ring._core.backend.cache_bytes()"


def setup_unit(r, shape=()):
    """Code that makes a unit `a` with no product or inverse, so that no plan is built yet."""
    return f"""
        import gf2ring
        a = gf2ring.Ring({r}).random({shape}, weight=71, seed=1)
    """


@pytest.mark.parametrize("r", GROWING_SIZES)
def test_growth(bench, fast_backends, r):
    backend = fast_backends[0]
    times = bench.race({"product": products(r, backend), "inverse": one_inverse(r, backend)})
    for operation, seconds in times.items():
        bench.record(f"growth: {operation}", f"r = {r}", seconds, "s", backend=backend)
    usage = in_new_process(setup_unit(r), "a.inverse()")
    bench.record("growth: first inverse", f"r = {r}", usage.seconds, "s")
    bench.record("growth: peak memory of a first inverse", f"r = {r}", usage.peak_bytes / MB, "MB")


def test_import(bench):
    usage = in_new_process("import numpy", "import gf2ring", runs=5)
    bench.record("import gf2ring", "after numpy", usage.seconds, "s", at_most=0.05)


def test_first_inverse(bench):
    r = BIKE_SIZES[-1]
    usage = in_new_process(setup_unit(r), "a.inverse()", runs=3)
    bench.record("first inverse, plan included", f"r = {r}", usage.seconds, "s", at_most=0.1)


@pytest.mark.parametrize("r", BIKE_SIZES)
def test_plan_memory(bench, r):
    usage = in_new_process(setup_unit(r), "a * a.inverse()", CACHE_BYTES)
    bench.record("memory of a plan", f"r = {r}", usage.value / MB, "MB", at_most=4)


def test_cache_memory(bench):
    """Each ring stores a permutation of 8 MB, so that together they overflow the cache."""
    sweep = f"""
        most = 0
        for r in range(2_000_001, 2_000_097, 2):
            gf2ring.Ring(r, ksquare="table").x.ksquare(1000)
            most = max(most, {CACHE_BYTES})
    """
    usage = in_new_process("import gf2ring", sweep, "most")
    case = "48 rings near r = 2000000"
    bench.record("memory of the plan cache", case, usage.value / MB, "MB", at_most=256)


@pytest.mark.parametrize("expression", ["a * a", "a.inverse()", "a.ksquare(100)"])
def test_batch_memory(bench, expression):
    r, count = BIKE_SIZES[0], 25_000
    usage = in_new_process(setup_unit(r, count), f"c = {expression}", "c.words.nbytes")
    bench.record(
        "memory of a batch, beyond inputs and result",
        f"{expression}, {count} at r = {r}",
        max(0, usage.peak_bytes - usage.value) / MB,
        "MB",
        at_most=8,
    )
