"""Whether "auto" is within 10% of the best constant-time method, for r from 100 to 10^6.

On Zen 4 about one network in thirty is 30 to 75% slower than another copy of itself elsewhere in
memory. So an odd miss of "auto" against "network" may be between two copies of one network.
"""

import itertools

import numpy as np
import pandas as pd
import pytest
import sympy

import gf2ring
from gf2ring import Ring
from gf2ring._core.ring import inverse_is_constant_time
from gf2ring._ring.methods import objections

from .timing import call

# Other sizes on each run, so that the models are not fitted to these alone.
SIZES = np.sort(10 ** np.random.default_rng().uniform(2, 6, 41)).astype(int).tolist()
SQUARINGS = (1, 2, 4, 8, 16, 50)
ALLOWED = 1.1
REPEATS = 5  # of a close call


def batch(ring, **options):
    """Enough elements to hide the call from Python, and few enough to stay in the cache."""
    return ring.random(min(max(200_000 // ring.r, 1), 256), seed=1, **options)


def product_cases(backend):
    for r in SIZES:
        names = [m for m in gf2ring.methods("mul") if m != "schoolbook" or r < 10_000]
        batches = {m: batch(Ring(r, backend=backend, mul=m)) for m in names}
        yield f"r = {r}", {m: call(lambda a=a: a * a, len(a)) for m, a in batches.items()}


def ksquare_cases(backend):
    for r in (sympy.nextprime(size) for size in SIZES[::2]):
        names = gf2ring.methods("ksquare")
        batches = {m: batch(Ring(r, backend=backend, ksquare=m)) for m in names}
        for k in SQUARINGS:
            sides = {m: call(lambda a=a, k=k: a.ksquare(k), len(a)) for m, a in batches.items()}
            yield f"r = {r}, k = {k}", sides


def inverse_cases(backend):
    """A prime with 2 primitive, and the odd number after it. An even r has one method alone."""
    for size in SIZES[::2]:
        odd = itertools.count(size | 1, 2)
        prime = next(p for p in odd if sympy.isprime(p) and sympy.is_primitive_root(2, p))
        for r in prime, prime + 2:
            a = batch(Ring(r, backend=backend), weight=1)
            names = [m for m, safe in inverse_is_constant_time.items() if safe]
            sides = {
                m: call(lambda a=a, m=m: a.inverse(m), len(a))
                for m in names
                if not objections("inverse", r)[m]
            }
            # On a batch, "auto" itself would share one inversion among all the elements.
            sides["auto"] = sides.pop(a._native.fastest_inverse())
            yield f"r = {r}", sides


def excess(times):
    return times["auto"] / min(times.values())


def compare(bench, sides):
    """The time of "auto", and the name and time of the fastest method."""
    times = bench.race(sides, seconds=0.008)
    if excess(times) > ALLOWED:
        # One lucky slice of a rival can make a miss of 50%, so the median of new races decides.
        rivals = {m: sides[m] for m in sides if m == "auto" or times[m] < 1.3 * times["auto"]}
        races = [bench.race(rivals, seconds=0.03) for _ in range(REPEATS)]
        times = sorted(races, key=excess)[REPEATS // 2]
    best = min(times, key=times.get)
    return times["auto"], best, times[best]


@pytest.mark.parametrize(
    ("slot", "cases"),
    [("mul", product_cases), ("ksquare", ksquare_cases), ("inverse", inverse_cases)],
    ids=["mul", "ksquare", "inverse"],
)
def test_auto(bench, fast_backends, slot, cases):
    for backend in fast_backends:
        rows = [(case, *compare(bench, sides)) for case, sides in cases(backend)]
        table = pd.DataFrame(rows, columns=["case", "auto_seconds", "best", "best_seconds"])
        table["ratio"] = table.auto_seconds / table.best_seconds
        table.to_csv(bench.folder / f"auto-{slot}-{backend}.csv", index=False)
        worst = table.loc[table.ratio.idxmax()]
        over = (table.ratio > ALLOWED).sum()
        bench.record(
            f"auto {slot}, most above the best method",
            f"{worst.case}, against {worst.best}; {over} of {len(table)} cases are over",
            100 * (worst.ratio - 1),
            "%",
            backend=backend,
            at_most=round(100 * (ALLOWED - 1)),
        )
