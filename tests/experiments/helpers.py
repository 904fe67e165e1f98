import time
from concurrent.futures import Executor
from pathlib import Path

from gf2ring import experiments

SAMPLES = Path(__file__).parent / "samples"
TOY = {"r": 419, "d": 15, "t": 18, "threshold": "model", "trials": 20000, "seed": 1}


class NoWork(Executor):
    def submit(self, *args):
        raise AssertionError("the file holds every trial")


def toy(**changes):
    """A run of a few milliseconds and several chunks, in which some trials fail."""
    return experiments.dfr(**{**TOY, **changes})


def counts(table):
    return [tuple(row) for row in table[["trials", "failures"]].to_numpy().tolist()]


def rows_in(path):
    return max(0, path.read_bytes().count(b"\n") - 1) if path.exists() else 0


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)
