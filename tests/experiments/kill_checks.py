"""`kill -9` at random times changes no result. `make check-kills` runs this."""

import random
import subprocess
import sys
import time

import pytest
from pandas.testing import assert_frame_equal

from experiments.helpers import rows_in, wait_until
from gf2ring import experiments

KILLS = 4
SETUP = """
import numpy as np
from gf2ring import experiments, mdpc

def flip(trials):
    for _ in range(6):
        trials.flip(trials.counters() >= 10)

def normal(seed, n):
    x = np.random.default_rng(seed).normal(size=n)
    return {"sum": x.sum(), "sizes": np.bincount(abs(x).astype(int))}

toy = dict(r=467, d=15, t=18, seed=1, workers=2)
model = dict(toy, threshold="model")
"""
CALLS = [
    "dfr(**model, iterations=[3, 5], trials=10**6, histogram=True",
    "dfr(**model, trials=10**7, max_failures=25_000",
    "dfr(**toy, algorithm=mdpc.Algorithm(flip, name='mine'), trials=150_000",
    "rare_dfr(**model, population=8, replicas=100",
    "error_floor(**model, population=8, replicas=100, trials=100_000",
    "sweep(normal, trials=2 * 10**8 + 7, batch=10**5, seed=1",
    "timing(range(3, 400), 'mul', rounds=15",
]


@pytest.mark.filterwarnings("ignore:.* not reliable")
@pytest.mark.parametrize("call", CALLS)
def test_kills(tmp_path, call):
    out, chance, scope = tmp_path / "out.csv", random.Random(call), {}
    stored = f"experiments.{call}, out={str(out)!r})"
    kills = 0
    for _ in range(KILLS):
        before = rows_in(out)
        with subprocess.Popen([sys.executable, "-c", SETUP + stored]) as process:
            wait_until(lambda n=before, p=process: rows_in(out) > n or p.poll() is not None)
            time.sleep(chance.uniform(0, 0.3))
            kills += process.poll() is None
            process.kill()
    exec(SETUP, scope)
    resumed, whole = eval(stored, scope), eval(f"experiments.{call})", scope)
    if call.startswith("timing"):
        assert resumed.r.equals(whole.r) and rows_in(out) == len(whole)
    else:
        assert_frame_equal(resumed, whole, check_exact=True)
        loaded = experiments.load(out, histogram="histogram" in call)
        assert_frame_equal(loaded, whole, check_exact=True)
    assert kills
