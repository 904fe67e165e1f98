"""Threads that share our objects get what one thread gets, with a GIL or without one."""

import pickle
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gf2ring import Ring, bike, hqc, mdpc

THREADS = 4


def together(work):
    """What work() returns in each of several threads, which start at one moment."""
    barrier = threading.Barrier(THREADS)

    def run(_):
        barrier.wait()
        return work()

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="Python has a GIL")
def test_importing_leaves_the_gil_off():
    code = "import sys, gf2ring.bike, gf2ring.experiments; sys.exit(sys._is_gil_enabled())"
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


@pytest.mark.parametrize("r", [61, 1019])
def test_shared_elements(r):
    ring = Ring(r)
    a, batch = ring.random(weight=5, seed=1), ring.random(8, weight=7, seed=2)

    def work():
        total = ring.zero
        for k in range(100):
            copy = pickle.loads(pickle.dumps(a))
            total += (copy * batch[k % 8] + a**k).conjugate() + (a * batch).sum() * a.inverse()
            total += ring.parse(total.format("hex"), "hex").square()
        return int(total)

    assert together(work) == [work()] * THREADS


@pytest.mark.parametrize(("scheme", "version"), [(bike, "5.2"), (hqc, "5.0")])
def test_a_shared_key(scheme, version):
    kem = scheme.KEM(1, version=version)
    pk, sk = kem.keygen()
    key = kem.load_secret_key(sk)

    def work():
        sent = [kem.encaps(pk) for _ in range(5)]
        return all(kem.decaps(key, each.ciphertext) == each.shared_secret for each in sent)

    assert all(together(work))


def test_a_shared_decoder_with_a_rule_in_python():
    ring = Ring(587)
    h, e = ring.random(2, weight=15, seed=1), mdpc.random_error(ring, 8, seed=2)
    rule = mdpc.Threshold(lambda state: 10, name="ten")
    decoder = mdpc.Decoder(587, 15, 8, threshold=rule)
    found = together(lambda: [decoder.decode(h, (e * h).sum()).error for _ in range(20)])
    assert all(np.all(error == e) for errors in found for error in errors)


def test_shared_trials_take_turns():
    """Flips commute, so the threads' even number of equal flips must leave nothing behind."""
    ring = Ring(12323)
    h, e = ring.random(2, weight=71, seed=1), mdpc.random_error(ring, 134, seed=2)
    mask = np.random.default_rng(3).random((1, 2, ring.r)) < 0.05
    seen = []

    def flip_back_and_forth(trials):
        before = trials.counters()
        together(lambda: [trials.flip(mask) for _ in range(50)])
        seen.append(np.array_equal(trials.counters(), before) and not trials.estimate.weight.any())

    algorithm = mdpc.Algorithm(flip_back_and_forth, name="back and forth")
    mdpc.Decoder(ring.r, 71, 134, algorithm=algorithm, iterations=1000).decode(h, (e * h).sum())
    assert seen == [True]
