"""The failure-rate simulator, the driver around it, and the search for block sizes."""

import numpy as np
import pytest

from gf2ring import Ring, bike, experiments, explore

from . import targets
from .peers import liboqs
from .process import MB, in_new_process
from .timing import call

LEVEL1 = {"r": 12323, "d": 71, "t": 134, "threshold": "level1"}
TOY = {"r": 587, "d": 15, "t": 18, "threshold": "model"}
SETUP = """
    from gf2ring import experiments, explore
    experiments.dfr(587, 15, 18, threshold="model", trials=1, seed=1)
"""


def run(setting, trials, **options):
    """A whole call of `dfr`, with its checks, its threads and its table."""
    options = {"trials": trials, "seed": 1, "workers": 1, "progress": False, **setting, **options}
    return call(lambda: experiments.dfr(**options), trials, lambda table: table.failures[0])


def level1_rule(state):
    return np.maximum((697220 * state.weight + 1353000000) // 10**8, 36)


@pytest.mark.parametrize(("setting", "trials"), [(LEVEL1, 4000), (TOY, 60000)])
def test_trial(bench, fast_backends, setting, trials):
    kem = liboqs.KEM(1)
    pk, sk = kem.keygen()
    peer = "liboqs level-1 decaps"
    bench.versus(
        "simulated trial",
        "r = {r}, d = {d}, t = {t}, {threshold}".format(**setting),
        {name: run(setting, trials, backend=name) for name in fast_backends},
        {peer: kem.decaps_side(sk, kem.encaps(pk)[0])},
        targets.against(peer, "trial", fast_backends[0]) if setting is LEVEL1 else {},
        seconds=1.5,
    )


def test_own_rule(bench, fast_backends):
    rules = {"own": bike.Threshold(level1_rule, name="mine"), "built-in": "level1"}
    sides = {name: run(LEVEL1, 4000, threshold=rule) for name, rule in rules.items()}
    times = bench.race(sides, seconds=1.5)
    ratio, backend = times["own"] / times["built-in"], fast_backends[0]
    case = "level 1, time over the built-in rule's"
    bench.record("simulated trial, own rule", case, ratio, "x", backend=backend, at_most=2)


@pytest.mark.parametrize(("setting", "trials"), [(LEVEL1, 20_000), (TOY, 300_000)])
def test_two_workers(bench, setting, trials):
    times = bench.race({n: run(setting, trials, workers=n) for n in (1, 2)}, seconds=2)
    case = f"r = {setting['r']}, over one worker"
    bench.record("simulation on two workers", case, times[1] / times[2], "x", at_least=1.8)


def test_memory_in_trials(bench, tmp_path):
    """Four trials in ten fail, and the run keeps them all in its file."""
    peaks = [
        in_new_process(
            SETUP,
            f"""experiments.dfr(419, 15, 18, threshold="model", trials={trials}, seed=1,
                                out={str(tmp_path / f"{trials}.csv")!r})""",
        ).peak_bytes
        for trials in (10**6, 10**7)
    ]
    growth = max(0, peaks[1] - peaks[0]) / MB
    bench.record("memory of a simulation, growth", "10^6 to 10^7 trials", growth, "MB", at_most=2)


def test_memory_of_a_sweep(bench):
    sweep = 'experiments.dfr(range(9500, 12500, 3), 71, 134, threshold="level1", trials=99, seed=1)'
    usage = in_new_process(SETUP, sweep, '_resident("VmHWM")')
    case = "1000 values of r, the whole process"
    bench.record("memory of a sweep", case, usage.value / MB, "MB", at_most=500)


def test_block_sizes(bench):
    usage = in_new_process(SETUP, "explore.block_sizes(2, 10**6)")
    bench.record("explore.block_sizes", "2 to 10^6", usage.seconds, "s", at_most=5)


def test_predicted_costs(bench, fast_backends):
    """Predictions are for comparing sizes, so a factor common to all of them does no harm."""
    sizes = explore.block_sizes(9000, 45000).iloc[::40]
    rings = {r: Ring(r) for r in sizes.r.tolist()}
    times = bench.race({r: R.random(unit=True, seed=1).inverse for r, R in rings.items()}, 0.05)
    ratios = np.array(list(times.values())) / sizes.predicted_microseconds
    bench.record(
        "predicted inverse, worst error beyond a common factor",
        f"{len(sizes)} sizes from 9000 to 45000",
        100 * abs(ratios / ratios.median() - 1).max(),
        "%",
        backend=fast_backends[0],
    )
