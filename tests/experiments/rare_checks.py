"""rare_dfr against counts and planted rules: `make check-rare`. docs/rare-failures.md has results.

Usage: python -m experiments.rare_checks FOLDER [counts] [planted] [full-size]
Runs are kept in FOLDER and resume from it, so empty it when the code changes.
"""

import math
import re
import sys
import warnings
from pathlib import Path

import numpy as np

from experiments import planted
from gf2ring import experiments

BGF = {"d": 15, "t": 18, "threshold": "model"}
BF_MAX = {"d": 11, "algorithm": "bf_max"}
# A setting, and the most trials to count. Each count stops at its 40th failure.
COUNTED = {
    "BGF, r = 557, one key": (BGF | {"r": 557, "keys": "fixed:1"}, 10**7),
    "BGF, r = 563": (BGF | {"r": 563}, 10**7),
    "BGF, r = 587, one key": (BGF | {"r": 587, "keys": "fixed:1"}, 15 * 10**6),
    "BGF, 3 blocks": (BGF | {"r": 701, "blocks": 3, "keys": "fixed:1"}, 10**7),
    "BGF, d = 9, floor": (BGF | {"r": 1019, "d": 9, "t": 10}, 10**7),
    "BGF, d = 11, one key, floor": (
        BGF | {"r": 701, "d": 11, "t": 12, "keys": "fixed:1"},
        10**7,
    ),
    "classic, 10 steps": (BGF | {"r": 653, "algorithm": "classic", "iterations": 10}, 10**7),
    "Backflip, 8 steps, one key": (
        BGF
        | {"r": 587, "keys": "fixed:1", "algorithm": "backflip"}
        | {"iterations": 8, "lifetime": (1.1, 0.45)},
        10**7,
    ),
    "BF-Max, floor": (BF_MAX | {"r": 601, "t": 10}, 5 * 10**6),
    "BF-Max, one key, floor": (BF_MAX | {"r": 503, "t": 10, "keys": "fixed:1"}, 5 * 10**6),
}
LEVEL1 = {"r": 12323, "d": 71, "t": 149, "threshold": "level1", "keys": "fixed:1"}
FULL_SIZE = {"BGF, level 1, t = 149, one key": (LEVEL1, 2 * 10**6)}

# A rule, the last weight, and whether its kinds of failure can be found at all. With two sets, the
# name gives the second kind's share of the failures at the starting weight.
PLANTED = {
    "one set": (planted.Sets(1500, 50), 60, True),
    "one set, to 2^-128": (planted.Sets(1300, 96), 102, True),
    "a set and a trap": (planted.Trap(1300, 60, 8, 5), 64, True),
    "two sets, 2^-4": (planted.Sets(1300, 60, 40, 6), 64, True),
    "two sets, 2^-9": (planted.Sets(1300, 60, 40, 8), 64, True),
    "two sets, 2^-41": (planted.Sets(1300, 60, 40, 17), 64, False),
}
_TOLERANCE = 2  # bits


def against_counts(settings, folder):
    """Return how many reliable rows there are, how many agree, and how many are far off."""
    print("setting | failures / trials | count | descent | interval | decodings | doubt | agrees")
    verdicts = []
    for name, (setting, trials) in settings.items():
        file, run = re.sub(r"\W+", "-", name) + ".csv", {**setting, "seed": 1, "workers": 1}
        table = experiments.rare_dfr(**run, out=folder / f"rare-{file}")
        count = experiments.dfr(**run, trials=trials, max_failures=40, out=folder / f"dfr-{file}")
        row, count = table.iloc[-1], count.iloc[0]
        rate = math.log2(count.dfr) if count.failures else math.nan
        # Both have errors, so their half-widths add up as variances do.
        end = count.high if row.log2_dfr > rate else count.low
        allowed = math.hypot(row.log2_dfr - row.log2_low, np.log2(end) - rate)
        off = abs(row.log2_dfr - rate)
        print(
            f"{name} | {count.failures} / {count.trials} | {rate:.1f} | {row.log2_dfr:.1f} | "
            f"{row.log2_low:.1f} to {row.log2_high:.1f} | {table.decodings.sum() / 1e6:.1f} M | "
            f"{row.doubt} | {off <= allowed}",
            flush=True,
        )
        if row.reliable and count.failures:
            verdicts.append((off <= allowed, off > max(allowed, _TOLERANCE)))
    return len(verdicts), *map(sum, zip(*verdicts, (0, 0), strict=True))


def against_planted_rules():
    """Return whether every reliable row is within the tolerance, for the rules that allow it."""
    print("rule | truth | descent | doubt | reliable rows | their intervals hold | worst error")
    passed = True
    for name, (rule, t, findable) in PLANTED.items():
        rows = planted.run(rule, t, seed=1)
        truths = {weight: planted.log2(rule.chance(weight)) for weight in rows}
        sure = {weight: row for weight, row in rows.items() if not row.doubt}
        held = sum(row.low <= truths[weight] <= row.high for weight, row in sure.items())
        worst = max(abs(row.log2 - truths[weight]) for weight, row in sure.items())
        print(
            f"{name} | {truths[t]:.1f} | {rows[t].log2:.1f} ({rows[t].low:.1f} to "
            f"{rows[t].high:.1f}) | {rows[t].doubt} | {len(sure)} of {len(rows)} | {held} | "
            f"{worst:.1f}",
            flush=True,
        )
        passed &= worst <= _TOLERANCE or not findable
    return passed


def main(folder, *parts):
    warnings.filterwarnings("ignore", ".* rows are not reliable")
    folder, parts = Path(folder), parts or ("counts", "planted", "full-size")
    folder.mkdir(parents=True, exist_ok=True)
    settings = (COUNTED if "counts" in parts else {}) | (FULL_SIZE if "full-size" in parts else {})
    passed = "planted" not in parts or against_planted_rules()
    if settings:
        reliable, agree, far_off = against_counts(settings, folder)
        print(f"{reliable} of {len(settings)} are reliable; {agree} agree; {far_off} are far off")
        passed &= not far_off and agree >= 0.8 * reliable and 2 * reliable >= len(settings)
    return not passed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
