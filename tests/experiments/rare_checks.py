"""rare_dfr against counts and planted rules: `make check-rare`. docs/rare-method.md has results.

Usage: python -m experiments.rare_checks FOLDER [settings] [published] [planted] [gathering]
Runs are kept in FOLDER and resume from it, so delete its files when the code changes.
"""

import itertools
import json
import math
import re
import sys
import time
import warnings
from pathlib import Path
from unittest import mock

import numpy as np

from experiments import planted
from experiments.published import TOY
from gf2ring import experiments, mdpc
from gf2ring._core.rare import gathering_edges
from gf2ring.experiments._dfr._cases import cases
from gf2ring.experiments._dfr._intervals import clopper_pearson
from gf2ring.experiments._dfr._simulator import run_trials
from gf2ring.experiments._dfr._streams import make_stream
from gf2ring.experiments._rare import _plan
from gf2ring.experiments._rare._causes import Sum
from gf2ring.experiments._rare._features import Code
from gf2ring.experiments._rare._findings import Findings, mass_in
from gf2ring.experiments._rare._rare_dfr import rate_by_cause
from gf2ring.experiments._rare._run import Task
from gf2ring.experiments._rare._tasks import POPULATION, start, subject_of

MODEL = {"threshold": "model"}
DECODERS = {
    "BGF": MODEL,
    "BGF, 3 iterations": MODEL | {"iterations": 3},
    "Black-Gray": MODEL | {"algorithm": "bg", "iterations": 3},
    "classic": MODEL | {"algorithm": "classic", "iterations": 8},
    "Backflip": MODEL | {"algorithm": "backflip", "iterations": 10, "lifetime": (1.1, 0.45)},
    "BIKE-Flip": MODEL | {"algorithm": "bike_flip", "delta": 1},
    "PickyFix": MODEL | {"algorithm": "pickyfix", "iterations": 4, "fix_flips": 4},
    "BF-Max": {"algorithm": "bf_max"},
    "step-by-step": MODEL | {"algorithm": "step_by_step"},
    "BGF with the near-codeword step": MODEL | {"near_codewords": True},
}
CODES = {
    "d = 15": {"d": 15, "t": 16, "keys": "fixed:2", "blocks": 2},
    "d = 13, all keys": {"d": 13, "t": 14, "keys": "fresh", "blocks": 2},
    "d = 11, 3 blocks": {"d": 11, "t": 12, "keys": "fixed:3", "blocks": 3},
}
_REFERENCE = 2**21, 2**19, 100  # the most trials at t and above it, and the failures to stop at

LEVEL1 = {"d": 71, "t": 134, "threshold": "level1", "iterations": 3, "keys": "fixed"}
PUBLISHED = [  # the setting, and others' failures and trials
    (TOY | {"r": 587}, 128, 10**8),
    (TOY | {"r": 659}, 35, 10**8),
    (TOY | {"r": 827}, 7, 10**8),
    (LEVEL1 | {"r": 10589}, 948, 10**9),
    (LEVEL1 | {"r": 10861}, 62, 10**9),
    (LEVEL1 | {"r": 11027}, 12, 10**9),
]

# A rule, the last weight, and whether its kinds of failure can be found at all. With two sets, the
# name gives the second kind's share of the failures at the starting weight.
PLANTED = {
    "one set": (planted.Sets(1500, 50), 60, True),
    "a set and a trap": (planted.Trap(1300, 60, 8, 5), 64, True),
    "two sets, 2^-4": (planted.Sets(1300, 60, 40, 6), 64, True),
    "two sets, 2^-9": (planted.Sets(1300, 60, 40, 8), 64, True),
    "two sets, 2^-41": (planted.Sets(1300, 60, 40, 17), 64, False),
}


def file_of(folder, name, suffix=".csv"):
    return folder / (re.sub("[^0-9A-Za-z]+", "-", name) + suffix)


def count(setting, weight, most, wanted):
    """Return failures and trials at any weight, by the plain simulator and a seed of its own."""
    options = dict(setting)
    r, d, keys = options["r"], options["d"], options.pop("keys")
    decoder, failures, trials = mdpc.Decoder(**options), 0, 0
    stream = make_stream(r, d, weight, 1000, keys, "uniform", decoder.blocks)
    while failures < wanted and trials < most:
        stop = min(most, trials + 256 + trials // 4)
        failures, trials = (
            failures + int(run_trials(decoder, stream, trials, stop).failed.sum()),
            stop,
        )
    return failures, trials


def settings():
    """Yield 30 settings. Each has the first r of a grid at which 2^9 trials show no failure."""
    for (code, sizes), (name, decoder) in itertools.product(CODES.items(), DECODERS.items()):
        for size in np.geomspace(250, 4000, 70).astype(int).tolist():
            r = next(x for x in itertools.count(size) if all(x % k for k in range(2, x)))
            if count(setting := sizes | decoder | {"r": r}, sizes["t"], 2**9, 1)[0] == 0:
                break
        yield f"{name}, {code}, r = {r}", setting


def ends(failures, trials):
    with np.errstate(divide="ignore"):
        return np.log2([failures / trials, *map(float, clopper_pearson(failures, trials, 0.95))])


def shown(rate, low, high):
    return f"{rate:.1f} ({low:.1f} to {high:.1f})"


def estimators_alone():
    """Counts stop at 2^10 trials. To keep the checks short, the effort is raised only once."""
    return mock.patch.multiple(_plan, _TRIALS=(1, 1, 1), MOST_EFFORT=1)


def against_settings(folder):
    """Compare with counts: the defaults, and the estimators alone."""
    tallies = {"defaults": [], "estimators": []}
    for name, setting in settings():
        began, path, t = time.process_time(), file_of(folder, name, ".json"), setting["t"]
        with estimators_alone():
            out = file_of(folder, name + " estimators")
            tables = {"estimators": experiments.rare_dfr(**setting, seed=1, workers=1, out=out)}
        out = file_of(folder, name)
        tables["defaults"] = experiments.rare_dfr(**setting, seed=1, workers=1, out=out)
        if not path.exists():
            weights = range(t, max(table.t.max() for table in tables.values()) + 1)
            counts = [count(setting, w, _REFERENCE[w > t], _REFERENCE[2]) for w in weights]
            path.write_text(json.dumps(counts))
        counts, words = json.loads(path.read_text()), []
        for mode, table in tables.items():
            for row in table.itertuples():
                rate, low, high = ends(*counts[row.t - t])
                if counts[row.t - t][0] >= 20 and (mode == "defaults" or row.method != "counted"):
                    meets = row.log2_low <= high and low <= row.log2_high
                    tallies[mode].append((row.reliable, meets, abs(row.log2_dfr - rate)))
            words.append(
                f"{mode} {shown(row.log2_dfr, row.log2_low, row.log2_high)} "
                f"{row.method} {row.doubt}"
            )
        print(f"{name}: {counts[0][0]} / {counts[0][1]} = {rate:.1f}", *words, sep=" | ", end="")
        print(f" | {time.process_time() - began:.0f} s", flush=True)
    passed = True
    for mode, rows in tallies.items():
        sure = [(meets, error) for reliable, meets, error in rows if reliable]
        met, worst = sum(meets for meets, _ in sure), max(error for _, error in sure)
        print(
            f"{mode}: {len(sure)} of {len(rows)} rows are reliable, {met} of those meet the count, "
            f"and the worst is {worst:.2f} bits off"
        )
        passed &= len(sure) >= 0.8 * len(rows) and met >= 0.9 * len(sure) and worst <= 1
    return passed


def against_published(folder):
    passed = True
    for setting, failures, trials in PUBLISHED:
        began, name = time.process_time(), f"d = {setting['d']}, r = {setting['r']}"
        with estimators_alone():
            found = rate_by_cause(**setting, seed=1, workers=1, out=file_of(folder, name))
        rate, low, high = ends(failures, trials)
        meets = found.log2_low <= high and low <= found.log2_high
        print(
            f"{name}: {shown(rate, low, high)} | {shown(*found[:3])} | "
            f"{found.cause} | {found.doubt} | {time.process_time() - began:.0f} s",
            flush=True,
        )
        passed &= meets or not found.reliable
    return passed


def against_planted(_):
    """Return whether the reliable rows, or else the last, are within a bit where a rule allows."""
    print("rule | chance at t | estimate | doubt | reliable rows | their worst error")
    passed = True
    for name, (rule, t, findable) in PLANTED.items():
        # A trap needs a ladder at every weight, which is slow with a rule in Python.
        rows = planted.run(rule, t, seed=1, all_weights=not isinstance(rule, planted.Trap))
        truths = {weight: planted.log2(rule.chance(weight)) for weight in rows}
        rates = {
            w: (x.count if x.is_counted else x.estimate).log2_ends()[0] for w, x in rows.items()
        }
        errors = [abs(rates[w] - truths[w]) for w, row in rows.items() if not row.doubt]
        worst = max(errors, default=abs(rates[t] - truths[t]))
        print(
            f"{name} | {truths[t]:.1f} | {rates[t]:.1f} | {rows[t].doubt} | "
            f"{len(errors)} of {len(rows)} | {worst:.1f}",
            flush=True,
        )
        passed &= worst <= 1 or not findable
    return passed


def gathering_keys(_):
    """What they add to BGF's average at level 1 holds a published lower bound, from one class."""
    options = {"threshold": "level1", "keys": "fresh", "seed": 1}
    (case,) = cases(12323, 71, 134, **options).values()
    subject, findings = subject_of(case, POPULATION, lambda: None), Findings()
    for replica in range(8):
        task = Task("gathering", 134, replica=replica)
        findings.add(task, start(subject, task, {"beside": -math.inf}).advance())
    found = Sum(findings, Code(12323, 71, 134, 2))
    (levels,) = found.samples.values()
    edges = gathering_edges(71)
    for level in sorted({x["level"] for run in levels for x in run}):
        mass = mass_in([[x for x in run if x["level"] == level] for run in levels], task[:3])
        print(f"coefficient from {edges[level]:.1f}: {shown(*mass.log2_ends())}")
    total = mass_in(levels, task[:3]).log2_ends()
    print(f"gathering keys under BGF: {shown(*total)}, beside the published -116.6")
    return total[2] > -116.6


def main(folder, *parts):
    warnings.filterwarnings("ignore", ".* rows are not reliable")
    checks = {
        "settings": against_settings,
        "published": against_published,
        "planted": against_planted,
        "gathering": gathering_keys,
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    verdicts = [checks[part](Path(folder)) for part in parts or checks]
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
