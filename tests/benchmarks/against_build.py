"""Times the headline jobs in this checkout and in another build, side by side.

    PYTHONPATH=tests .venv/bin/python -m benchmarks.against_build OTHER/src [WORD...]

OTHER is a checkout in which `make build` has run. Words keep the jobs whose names hold one of them.
Two builds cannot share a process, so each gets its own. Both stay on one CPU and take turns.
"""

import argparse
import functools
import hashlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from .timing import SLICE_SECONDS, Runner, call

ROOT = Path(__file__).parents[2]
BIKE_SIZES = (12323, 24659, 40973)
HQC_SIZES = (17669, 35851, 57637)
LEVELS = (1, 3, 5)


# Each job gives the side to time, and bytes that must be equal in both builds.
def product(r):
    from gf2ring import Ring

    a, b = Ring(r).random(2, seed=1)
    return call(lambda: a * b), (a * b).to_bytes()


def inverse(r):
    from gf2ring import Ring

    a = Ring(r).random(unit=True, seed=1)
    return call(a.inverse), a.inverse().to_bytes()


def short_batch(r, operation, count=4096):
    from gf2ring import Ring

    a, b = Ring(r).random((2, count), seed=1)
    run = functools.partial(
        getattr(a, operation), *{"__mul__": [b], "shift": [5]}.get(operation, [])
    )
    return call(run, per=count), np.asarray(run()).tobytes()


def random_elements(r, shape):
    from gf2ring import Ring

    run = functools.partial(Ring(r).random, shape, seed=1)
    return call(run, per=run().size), run().words.tobytes()


def kem_operation(scheme, version, operation, level):
    import gf2ring.bike
    import gf2ring.hqc

    kem = getattr(gf2ring, scheme).KEM(level, version=version)
    pk, sk = kem.keygen(randomness=bytes(64 if scheme == "bike" else 32))
    ct, ss = kem.encaps(pk)
    assert kem.decaps(sk, ct) == ss
    arguments = {"keygen": (), "encaps": (pk,), "decaps": (sk, ct)}[operation]
    return call(functools.partial(getattr(kem, operation), *arguments)), pk + sk


def bf_max_trial(r, d, t, count=3000):
    """So many trials hide the milliseconds that a call of `dfr` takes to start."""
    from gf2ring.experiments import dfr

    run = functools.partial(dfr, r, d, t, algorithm="bf_max", trials=count, seed=1, workers=1)
    return call(run, per=count), str(int(run()["failures"].iloc[0])).encode()


def _kem_jobs(scheme, version, *operations):
    return {
        f"{scheme.upper()} {operation}, level {level}": functools.partial(
            kem_operation, scheme, version, operation, level
        )
        for operation in operations
        for level in LEVELS
    }


JOBS = {
    **{f"product, r = {r}": functools.partial(product, r) for r in BIKE_SIZES + HQC_SIZES},
    **{f"inverse, r = {r}": functools.partial(inverse, r) for r in BIKE_SIZES},
    **{
        f"batch of {name.strip('_')}, r = {r}": functools.partial(short_batch, r, name)
        for name in ("__mul__", "square", "shift", "conjugate", "gcd", "is_unit")
        for r in (31, 127)
    },
    **{
        f"random of shape {shape}, r = {r}": functools.partial(random_elements, r, shape)
        for shape in ((), (512,))
        for r in (127, 12323)
    },
    **_kem_jobs("bike", "5.1", "keygen", "encaps", "decaps"),
    **_kem_jobs("hqc", "5.0", "keygen", "encaps", "decaps"),
    "BF-Max trial, level 1": functools.partial(bf_max_trial, 12323, 71, 134),
    "BF-Max trial, r = 2003": functools.partial(bf_max_trial, 2003, 17, 50, 15000),
}


def serve():
    """Answer a job's name with the digest of its result, and an empty line with a slice."""
    runner = None
    for line in sys.stdin:
        if line.strip():
            side, result = JOBS[line.strip()]()
            runner = Runner(side)
            print(hashlib.sha256(result).hexdigest(), flush=True)
        else:
            runner.run_slice()
            print(runner.best, runner.spent, flush=True)


def start(source):
    paths = os.pathsep.join([str(source), str(ROOT / "tests")])
    command = [sys.executable, "-c", f"from {__spec__.name} import serve; serve()"]
    pipe = subprocess.PIPE
    environment = os.environ | {"PYTHONPATH": paths}
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)


def ask(worker, line):
    print(line, file=worker.stdin, flush=True)
    return worker.stdout.readline()


def race(workers, name, seconds):
    """Return each worker's shortest time for a job."""
    digests = {ask(worker, name) for worker in workers}
    if len(digests) != 1 or not all(digests):
        sys.exit(f"{name}: the builds disagree, or one failed")
    for _ in range(max(1, round(seconds / SLICE_SECONDS))):
        best, spent = zip(*(map(float, ask(worker, "").split()) for worker in workers), strict=True)
        if min(spent) > 2 * seconds:
            break
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("other", type=Path, help="the folder that holds the other build's package")
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seconds", type=float, default=1.0, help="for each job in each build")
    options = parser.parse_intermixed_args()
    if not (options.other / "gf2ring").is_dir():
        parser.error(f"{options.other} holds no package gf2ring")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with start(options.other) as other, start(ROOT / "src") as this:
        print("| Job | The other build (µs) | This one | Ratio |\n|---|---|---|---|")
        for name in JOBS:
            if not options.words or any(word in name for word in options.words):
                old, new = race([other, this], name, options.seconds)
                print(
                    f"| {name} | {old * 1e6:.4g} | {new * 1e6:.4g} | {old / new:.2f} |", flush=True
                )


if __name__ == "__main__":
    main()
