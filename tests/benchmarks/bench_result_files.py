"""Reading long result files, and the memory of a run with a user's decoder."""

import pytest

from gf2ring.experiments._dfr._cases import cases
from gf2ring.experiments._dfr._records import DFR_FORMATS

from .process import MB, in_new_process

RUN = {"r": 9901, "d": 71, "t": 134, "threshold": "level1", "seed": 1}
ROWS, CHUNK = 10**6, 1000
SETUP = """
    from gf2ring import experiments, mdpc

    def near_the_top(trials):
        while not trials.done.all():
            counters = trials.counters()
            trials.flip(counters + 4 >= counters.max(axis=(1, 2), keepdims=True))

    mine = dict(algorithm=mdpc.Algorithm(near_the_top, name="mine"), iterations=8, seed=1)
    experiments.dfr(587, 15, 18, threshold="model", trials=1, seed=1)
"""


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    """Made-up results: each row has five failures, and a histogram of its own."""
    path, (setting,) = tmp_path_factory.mktemp("results") / "dfr.csv", cases(**RUN)
    form, shared = DFR_FORMATS[-1], {**setting.to_row(), "seed": 1, "trials": CHUNK, "failures": 5}
    with path.open("w") as file:
        print(*form.header, sep=",", file=file)
        for k in range(ROWS):
            values = {
                "range": (k * CHUNK, (k + 1) * CHUNK),
                "failed": "at:" + " ".join(map(str, range(k % 97, 900, 180))),
                "histogram": {4: 100 + k % 89, 5: 800 - k % 89, 6: 90, 7: 5},
            }
            print(",".join(form.row(shared | values).cells), file=file)
    yield str(path)
    path.unlink()


def test_load(bench, long_file):
    usage = in_new_process(SETUP, f"table = experiments.load({long_file!r})", "table.failures[0]")
    assert usage.value == 5 * ROWS
    bench.record("experiments.load", "10^6 rows", usage.seconds, "s", at_most=5)


def test_failed_trials(bench, long_file):
    call = f"failed = experiments.failed_trials(**{RUN}, trials={ROWS * CHUNK}, out={long_file!r})"
    usage = in_new_process(SETUP, call, "len(failed)")
    assert usage.value == 5 * ROWS
    bench.record("experiments.failed_trials", "10^6 rows", usage.seconds, "s", at_most=60)


def test_memory_with_a_users_decoder(bench):
    run = "experiments.dfr(12323, 71, 134, **mine, workers=1, histogram=True, trials={})"
    few, many = (in_new_process(SETUP, run.format(n)).peak_bytes / MB for n in (500, 10_000))
    bench.record("memory of a run, own decoder", "level 1, one worker", many, "MB", at_most=100)
    growth = max(0, many - few)
    bench.record(
        "memory of a run, own decoder", "growth, 500 to 10^4 trials", growth, "MB", at_most=2
    )
