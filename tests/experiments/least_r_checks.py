"""`least_r` against plain counts, at a target that counts can reach: `make check-least-r`."""

import math
import sys
import time

from gf2ring import experiments
from gf2ring.experiments._analysis._decoders import completed

TARGET = 2**-20
BACKFLIP = {"algorithm": "backflip", "iterations": 10, "lifetime": (1.1, 0.45)}
SETTINGS = [
    (15, 18, {}),
    (15, 18, {"algorithm": "bike_flip"}),
    (15, 18, {"threshold": "model", "iterations": 7}),
    (15, 14, {"algorithm": "classic", "iterations": 10}),
    (13, 16, {"algorithm": "bg", "iterations": 4}),
    (17, 18, {"algorithm": "bf_max", "iterations": 36}),
    (17, 20, {"blocks": 3}),
    (19, 24, BACKFLIP | {"threshold": "model"}),
    (21, 22, {"algorithm": "bike_flip"}),
    (23, 30, {}),
]


def count(found, r, options, **how):
    """On other trials than the search's, and with the threshold that it takes at that size."""
    d, t = found.decoder.d, found.decoder.t
    return experiments.dfr(r, d, t, seed=2, **completed(r, d, t, options), **how).iloc[0]


def main():
    wrong = 0
    for d, t, options in SETTINGS:
        start = time.process_time()
        found = experiments.least_r(d, t, dfr=TARGET, seed=1, **options)
        seconds = time.process_time() - start
        print(f"d={d}, t={t}, {options}: {found.reason} {seconds:.0f} s of CPU", flush=True)
        trials = round(16 / TARGET)
        at = count(found, found.r, options, trials=trials)
        below = count(found, round(0.9 * found.r), options, trials=trials, max_failures=60)
        for row in at, below:
            ends = ", ".join(f"{math.log2(x):.1f}" if x else "-inf" for x in (row.low, row.high))
            print(f"  r={row.r}: {row.failures} of {row.trials} ({ends})", flush=True)
        wrong += at.low > TARGET or below.high < TARGET
    return int(wrong)


if __name__ == "__main__":
    sys.exit(main())
