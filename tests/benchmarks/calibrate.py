"""Refits the cost models on this CPU, and prints the constants: python -m benchmarks.calibrate

A product's time is a sum of counts times prices, so least squares give the prices. The other models
are built from those, and each gets the factor by which it is then still off.
"""

import contextlib
import sys
from functools import partial

import numpy as np
import sympy
from scipy.optimize import nnls

import gf2ring
from gf2ring import Ring, explore
from gf2ring._core import backend as native
from gf2ring._core import plans

from .timing import Race, call

PRICES = ("kWideMulCost", "kOpCost", "kMoveCost", "kFarMoveCost", "kCallCost")
SPLITS = ("auto", "karatsuba", "karatsuba3", "toom3", "toom4", "schoolbook")
SECONDS = 0.008  # for each case
PULL = 0.3
BATCH = 16


def nanoseconds(functions):
    race = Race({key: call(function) for key, function in functions.items()}, SECONDS)
    for _ in range(race.rounds):
        race.run_round()
    return {key: 1e9 * seconds for key, seconds in race.best().items()}


def product(ring):
    a, b = ring.random(2, seed=1)
    return lambda: a * b


def fit_prices(backend, overhead):
    sizes = np.geomspace(2000, 100_000, 14).astype(int).tolist()
    rings = [Ring(r, backend=backend, mul=m) for m in SPLITS for r in sizes]
    rings = [ring for ring in rings if "fafft" not in set(explore.splits(ring).step)]
    counts = np.array([plans.product_work(ring._native) for ring in rings])
    times = np.array([*nanoseconds(dict(enumerate(map(product, rings)))).values()]) - overhead
    current = np.array(plans.product_prices(rings[0]._native))
    # The counts rise together, so a price that the times do not settle is drawn to its old value.
    rows = np.vstack([counts / times[:, None], np.diag(PULL / current)])
    prices, _ = nnls(rows, np.r_[np.ones(len(times)), np.full(len(current), PULL)])
    for name, old, new in zip(PRICES, current, prices, strict=True):
        print(f"  {name} = {new:.3g}  (now {old:.3g})")
    print(f"  these miss a product's time by {np.std(counts @ prices / times):.0%} (r.m.s.)")


def other_models(backend):
    """Yield a model's name, its prediction for a batch, and a function that runs that batch."""
    for r in 2**17, 150_000, 2**19:
        ring = Ring(r, backend=backend, mul="fafft")
        yield "fafft", ring._native.mul_cost(), product(ring)
    for size in 600, 1000, 3000, 12300, 40900:
        r = next(p for p in sympy.primerange(size, 2 * size) if sympy.is_primitive_root(2, p))
        a = Ring(r, backend=backend).random(BATCH, unit=True, seed=1)
        # Montgomery's trick takes its products one at a time.
        cost = 3 * (BATCH - 1) * a._native.mul_cost() + min(plans.inverse_costs(a._native).values())
        yield "product", cost, a.inverse
        for name, k in ("squarings", 1), ("permutation", r // 3):
            cost = BATCH * plans.ksquare_cost(a._native, k)
            yield name, cost, partial(a._native.ksquare, a._words, k, 1)
        for name, cost in plans.inverse_costs(a._native).items():
            yield name, BATCH * cost, partial(a.inverse, name)


def check_models(backend):
    cases = list(other_models(backend))
    times = nanoseconds({i: function for i, (_, _, function) in enumerate(cases)})
    for model in dict.fromkeys(name for name, _, _ in cases):
        ratios = [times[i] / cost for i, (name, cost, _) in enumerate(cases) if name == model]
        print(f"  {model}: measured over predicted, by rising r: {np.round(ratios, 2).tolist()}")


@contextlib.contextmanager
def multiplier(vpclmul):
    usual = native.avx2_uses_vpclmul()
    try:
        yield native.set_avx2_uses_vpclmul(vpclmul)
    finally:
        native.set_avx2_uses_vpclmul(usual)


def main(folders):
    overhead = nanoseconds({0: product(Ring(61))})[0]
    for folder in folders:
        backend = folder.split("/")[0]
        with multiplier(folder != backend) as possible:
            if backend in gf2ring.backends() and possible:
                print(f"csrc/{folder}/vec.h")
                fit_prices(backend, overhead)
                check_models(backend)


if __name__ == "__main__":
    main(sys.argv[1:] or ["avx512", "avx2/vpclmul", "avx2", "neon", "portable"])
