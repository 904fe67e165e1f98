import logging
import time
from concurrent.futures import Executor
from contextlib import contextmanager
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


@contextmanager
def dask_cluster(folder, workers):
    """A real scheduler on loopback, and workers in processes of their own."""
    from distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=workers,
            processes=True,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(folder),
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client
