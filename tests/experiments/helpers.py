import time

from gf2ring import experiments

TOY = {"r": 419, "d": 15, "t": 18, "threshold": "model", "trials": 20000, "seed": 1}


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
