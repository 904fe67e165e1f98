"""The time of each named method, and how long the slowest keep Ctrl-C waiting."""

import signal
import time

import numpy as np
import pytest

import gf2ring
from gf2ring import Ring

from .timing import call

R = 12323
K = 64
HUGE_R = 4194187  # a prime with 2 primitive


def operation(slot, method, r, backend, shape=(), k=K):
    """A function that runs one method on dense units."""
    named = {} if slot == "inverse" else {slot: method}
    a = Ring(r, backend=backend, **named).random(shape, unit=True, seed=1)
    if slot == "inverse":
        return lambda: a.inverse(method)
    return (lambda: a * a) if slot == "mul" else lambda: a.ksquare(k)


@pytest.mark.parametrize("slot", ["mul", "ksquare", "inverse"])
def test_each_method(bench, fast_backends, slot):
    count = 1 if slot == "inverse" else 64  # "auto" would share one inversion in a batch
    for backend in fast_backends:
        names = gf2ring.methods(slot)
        sides = {m: call(operation(slot, m, R, backend, count), per=count) for m in names}
        times = bench.race(sides)
        for method, side in sides.items():
            assert (side.result() == sides["auto"].result()).all(), method
            case = f"{method}, r = {R}" + f", k = {K}" * (slot == "ksquare")
            bench.record(f"methods: {slot}", case, times[method], "s", backend=backend)


def longest_wait(function, seconds=1.0):
    """The most CPU time that passes without a signal being handled, in the first `seconds`."""
    moments = [time.process_time()]

    def handler(*_):
        moments.append(time.process_time())
        if moments[-1] - moments[0] > seconds:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGVTALRM, handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.01, 0.01)
        while True:
            function()
    except KeyboardInterrupt:
        if moments[-1] - moments[0] <= seconds:
            raise
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    return np.diff(moments).max()


@pytest.mark.parametrize("slot", ["mul", "ksquare", "inverse"])
def test_ctrl_c(bench, slot):
    """On the slowest backend for hosts. Schoolbook gets longer, since its rows grow."""
    waits = {
        m: longest_wait(
            operation(slot, m, HUGE_R, "portable", k=-1), 20 if m == "schoolbook" else 1
        )
        for m in gf2ring.methods(slot)
    }
    worst = max(waits, key=waits.get)
    case = f"{slot} by {worst}, r = {HUGE_R}"
    bench.record("longest wait for Ctrl-C", case, waits[worst], "s", backend="portable", at_most=1)
