"""rare_dfr against counts and planted rules: `make check-rare`. docs/rare-failures.md has results.

Usage: python -m experiments.rare_checks FOLDER [counts] [seeds] [planted]
Runs are kept in FOLDER and resume from it, so delete its rare-* files when the code changes.
"""

import math
import re
import sys
import warnings
from pathlib import Path

import numpy as np

from experiments import planted
from gf2ring import experiments

BGF = {"d": 15, "t": 18, "threshold": "model", "keys": "fixed:1"}
BF_MAX = {"d": 11, "t": 10, "algorithm": "bf_max", "keys": "fixed:1"}
LEVEL1 = {"r": 12323, "d": 71, "threshold": "level1", "keys": "fixed:1"}
# A setting, and the most trials to count. Each count stops at its 40th failure.
COUNTED = {
    "BGF, r = 557": (BGF | {"r": 557}, 10**7),
    "BGF, r = 563, all keys": (BGF | {"r": 563, "keys": "fresh"}, 10**7),
    "BGF, r = 587": (BGF | {"r": 587}, 3 * 10**7),
    "BGF, r = 613, 3 blocks": (BGF | {"r": 613, "blocks": 3}, 10**7),
    "classic, r = 631": (BGF | {"r": 631, "algorithm": "classic", "iterations": 10}, 10**7),
    "Black-Gray, r = 563": (BGF | {"r": 563, "algorithm": "bg", "iterations": 3}, 10**7),
    "BGF, r = 701, d = 11, t = 12": (BGF | {"r": 701, "d": 11, "t": 12}, 6 * 10**7),
    "BGF, r = 1019, d = 9, t = 10, all keys": (
        BGF | {"r": 1019, "d": 9, "t": 10, "keys": "fresh"},
        10**7,
    ),
    "BF-Max, r = 401": (BF_MAX | {"r": 401}, 5 * 10**6),
    "BGF, level 1, t = 149": (LEVEL1 | {"t": 149}, 3 * 10**6),
    "BIKE-Flip, level 1, t = 165": (LEVEL1 | {"t": 165, "algorithm": "bike_flip"}, 2 * 10**6),
}
# Floors below plain counting: a setting, and the least overlap with a near-codeword to count at.
COUNTED_BY_OVERLAP = {
    "BGF, r = 701": (BGF | {"r": 701}, 4),
    "BGF, r = 1019, d = 11, t = 12": (BGF | {"r": 1019, "d": 11, "t": 12}, 4),
}
_SEEDS = 30

# A rule, the last weight, and whether its kinds of failure can be found at all. With two sets, the
# name gives the second kind's share of the failures at the starting weight.
PLANTED = {
    "one set": (planted.Sets(1500, 50), 60, True),
    "one set, to 2^-128": (planted.Sets(1300, 96), 102, True),
    "a set and a trap": (planted.Trap(1300, 60, 8, 5), 64, True),
    "walls": (planted.Steps(24, 60, 5), 31, True),
    "two sets, 2^-4": (planted.Sets(1300, 60, 40, 6), 64, True),
    "two sets, 2^-9": (planted.Sets(1300, 60, 40, 8), 64, True),
    "two sets, 2^-41": (planted.Sets(1300, 60, 40, 17), 64, False),
}
_TOLERANCE = 2  # bits


def file_of(folder, kind, name):
    return folder / f"{kind}-{re.sub('[^0-9A-Za-z]+', '-', name)}.csv"


def counts(folder):
    """Yield each setting with its count: what was seen, the rate, and its interval, in log2."""
    for name, (setting, trials) in COUNTED.items():
        out = file_of(folder, "dfr", name)
        row = experiments.dfr(**setting, seed=1, trials=trials, max_failures=40, out=out).iloc[0]
        yield (
            name,
            setting,
            f"{row.failures} / {row.trials}",
            *np.log2([row.dfr, row.low, row.high]),
        )
    for name, (setting, lowest) in COUNTED_BY_OVERLAP.items():
        options = {"lowest": lowest, "descend": False, "out": file_of(folder, "floor", name)}
        row = experiments.error_floor(**setting, seed=1, trials=10**7, **options).iloc[-1]
        yield name, setting, "by overlap", row.log2_sum, row.log2_sum_low, row.log2_sum_high


def agrees(row, rate, low, high):
    """Both have errors, so their half-widths add up as variances do."""
    ends = (row.log2_low, high) if row.log2_dfr > rate else (row.log2_high, low)
    return abs(row.log2_dfr - rate) <= math.hypot(ends[0] - row.log2_dfr, ends[1] - rate)


def against_counts(folder):
    """Return whether most rows are reliable, nearly all of those agree, and none is far off."""
    print("setting | failures / trials | count | descent | decodings | doubt | agrees")
    verdicts = []
    for name, setting, seen, rate, low, high in counts(folder):
        table = experiments.rare_dfr(**setting, seed=1, out=file_of(folder, "rare", name))
        row = table.iloc[-1]
        agreed = agrees(row, rate, low, high)
        print(
            f"{name} | {seen} | {rate:.1f} ({low:.1f} to {high:.1f}) | {row.log2_dfr:.1f} "
            f"({row.log2_low:.1f} to {row.log2_high:.1f}) | {table.decodings.sum() / 1e6:.0f} M | "
            f"{row.doubt} | {agreed}",
            flush=True,
        )
        if row.reliable:
            verdicts.append((agreed, not agreed and abs(row.log2_dfr - rate) > _TOLERANCE))
    agreed, far_off = map(sum, zip(*verdicts, (0, 0), strict=True))
    print(f"{len(verdicts)} are reliable; {agreed} of those agree; {far_off} are far off")
    return not far_off and agreed >= 0.8 * len(verdicts) and 2 * len(verdicts) >= len(COUNTED)


def over_seeds(folder):
    """Return whether the intervals of many small runs hold one long count."""
    setting, out = BGF | {"r": 557}, file_of(folder, "dfr", "long")
    count = experiments.dfr(**setting, seed=2, trials=10**8, max_failures=400, out=out).iloc[0]
    rate, runs = math.log2(count.dfr), range(_SEEDS)
    rows = [experiments.rare_dfr(**setting, seed=seed, population=16).iloc[-1] for seed in runs]
    held = [row for row in rows if row.log2_low <= rate <= row.log2_high]
    sure = [row for row in rows if row.reliable]
    worst = max(abs(row.log2_dfr - rate) for row in sure)
    print(
        f"{len(held)} of {_SEEDS} intervals hold {rate:.2f} ({count.failures} failures). "
        f"{len(sure)} are reliable, of which {sum(row.reliable for row in held)} hold it, "
        f"and the worst is {worst:.1f} bits off"
    )
    return len(held) >= 0.8 * _SEEDS and worst <= _TOLERANCE


def against_planted_rules(_):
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
    checks = {"counts": against_counts, "seeds": over_seeds, "planted": against_planted_rules}
    Path(folder).mkdir(parents=True, exist_ok=True)
    verdicts = [checks[part](Path(folder)) for part in parts or checks]
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
