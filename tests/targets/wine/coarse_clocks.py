"""Make the clocks tick 64 times a second, as on Windows. Dask waits for one to repeat a value."""

import time
from functools import partial


def coarse(clock):
    return int(64 * clock()) / 64


time.time = partial(coarse, time.time)
time.monotonic = partial(coarse, time.monotonic)
