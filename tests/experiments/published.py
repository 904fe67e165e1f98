"""Published failure rates, and the decoders that they belong to."""

from math import comb
from typing import NamedTuple

import numpy as np
from scipy.stats import fisher_exact

from gf2ring import bike, experiments


def error_floor_rule(state):
    """The least T at which a counter is likelier to be an error's, in "A Study of Error Floor
    Behavior in QC-MDPC Codes"."""
    r, d, t = state.r, state.d, state.t
    n, w = 2 * r, 2 * d
    x = r * sum((k - 1) * comb(w, k) * comb(n - w, t - k) for k in range(1, t + 1, 2)) / comb(n, t)
    p1 = (state.weight[:, None] + x) / (t * d)
    p0 = (w * state.weight[:, None] - x) / ((n - t) * d)
    c = np.arange(d + 1)
    likelier = t * p1**c * (1 - p1) ** (d - c) >= (n - t) * p0**c * (1 - p0) ** (d - c)
    return np.where(likelier.any(axis=1), likelier.argmax(axis=1), d)


LEVEL1 = {"d": 71, "t": 134, "threshold": "level1"}
LEVEL3 = {"d": 103, "t": 199, "threshold": "level3"}
LEVEL5 = {"d": 137, "t": 264, "threshold": "level5"}
TOY = {
    "d": 15,
    "t": 18,
    "threshold": bike.Threshold(error_floor_rule, name="error floor"),
    "iterations": 7,
    "masked_threshold": 8,
    "keys": "filtered:3",
}


class Rate(NamedTuple):
    options: dict
    r: int
    failures: int
    trials: int
    repeats: int = 0  # how many trials `make check-rates` runs, if not enough for 400 failures

    def __str__(self):
        values = {"r": self.r, **self.options}.items()
        return " ".join(f"{name}={getattr(value, 'name', value)}" for name, value in values)

    def ours(self, trials):
        return experiments.dfr(self.r, trials=trials, seed=1, **self.options).iloc[0]

    def p_value(self, ours):
        table = [[run.failures, run.trials - run.failures] for run in (self, ours)]
        return fisher_exact(table).pvalue


# From Paiva and Terada, "Faster constant-time decoder for MDPC codes and applications to BIKE KEM",
# and then from the study of the error floor.
RATES = [
    Rate(LEVEL1, 9501, 95732, 10**5),
    Rate(LEVEL1, 9601, 74303, 10**5),
    Rate(LEVEL1, 9701, 33302, 10**5),
    Rate(LEVEL1, 9801, 60622, 10**6),
    Rate(LEVEL1, 9901, 45608, 10**7),
    Rate({**LEVEL1, "iterations": 3}, 9801, 32657, 10**5),
    Rate(LEVEL3, 19401, 2569, 10**4),
    Rate(LEVEL3, 19501, 6545, 10**5),
    Rate({**LEVEL5, "iterations": 2}, 33901, 20631, 50000),
    Rate(TOY, 443, 3289, 10**4),
    Rate(TOY, 467, 850, 10**4),
    Rate(TOY, 491, 1524, 10**5),
    Rate(TOY, 523, 946, 10**6),
]


SMALL = {"d": 15, "t": 18}
BF_MAX = {"algorithm": "bf_max", "d": 17, "t": 18, "iterations": 18}
BF_MAX_LEVEL1 = {"algorithm": "bf_max", "d": 71, "t": 134, "iterations": 201}
STEP_BY_STEP = {"algorithm": "step_by_step", **SMALL, "threshold": "model"}
CLASSIC = {"algorithm": "classic", "blocks": 3, **SMALL, "threshold": "model", "iterations": 10}
PICKYFIX = {"algorithm": "pickyfix"}
SUM_PRODUCT = {"algorithm": "sum_product", **SMALL, "iterations": 20}
NEAR = {**BF_MAX, "d": 11, "t": 90, "iterations": 135, "ties": "random", "errors": "N:6"}
TRUE_COUNT = {"model_errors": "true"}

# Counts of other programs. docs/models.md names them.
OTHER_DECODERS = [
    Rate({**BF_MAX, "ties": "random"}, 500, 17475, 10**5, 10**5),
    Rate(BF_MAX_LEVEL1, 9011, 3976071, 3 * 10**7, 5000),
    Rate(BF_MAX_LEVEL1, 9059, 2956125, 3 * 10**7, 5000),
    Rate({**STEP_BY_STEP, **TRUE_COUNT}, 443, 6515, 50000, 50000),
    Rate({**STEP_BY_STEP, **TRUE_COUNT, "blocks": 3}, 491, 3249, 50000, 50000),
    Rate({**CLASSIC, **TRUE_COUNT}, 443, 18712, 10**5, 10**5),
    Rate({**LEVEL1, "blocks": 3}, 9901, 8646, 20000, 20000),
    Rate({**PICKYFIX, **LEVEL1, "iterations": 2}, 9801, 70009, 10**5, 10000),
    Rate({**PICKYFIX, **LEVEL1, "iterations": 3}, 9801, 29194, 10**5, 10000),
    Rate({**PICKYFIX, **LEVEL1, "iterations": 5}, 9701, 35306, 10**5, 10000),
    Rate({**PICKYFIX, **LEVEL3, "iterations": 3}, 19501, 40123, 10**5, 10000),
    Rate({**PICKYFIX, **LEVEL5, "iterations": 2}, 33801, 15073, 50000, 5000),
    Rate({**SUM_PRODUCT, "decision": "weighted"}, 353, 1409, 3000, 4000),
]

# Nothing is published for these. The counts are from a separate simulation of the same definitions.
UNPUBLISHED = [
    Rate({**BF_MAX, "blocks": 3}, 700, 952, 200000, 200000),
    Rate(STEP_BY_STEP, 443, 7671, 50000, 50000),
    Rate(CLASSIC, 443, 32489, 10**5, 10**5),
    Rate(SUM_PRODUCT, 353, 2275, 5000, 4000),
    Rate({**SUM_PRODUCT, "algorithm": "min_sum"}, 353, 1111, 10000, 10000),
    Rate(NEAR, 2003, 93063, 200000, 50000),
    Rate({**NEAR, "near_codewords": True}, 2003, 43, 200000, 200000),
]


def main():
    """Print our rates beside the known ones, and fail if one differs by more than chance."""
    worst, rates = 1.0, [*RATES, *OTHER_DECODERS, *UNPUBLISHED]
    for rate in rates:
        enough = min(rate.trials, max(20000, 400 * rate.trials // rate.failures))
        ours = rate.ours(rate.repeats or enough)
        worst = min(worst, p := rate.p_value(ours))
        print(
            f"{rate}\n    known {rate.failures / rate.trials:#.4g}  ours {ours.dfr:#.4g} "
            f"[{ours.low:#.4g}, {ours.high:#.4g}] = {ours.failures}/{ours.trials}  p = {p:.2f}",
            flush=True,
        )
    return int(worst < 0.01 / len(rates))


if __name__ == "__main__":
    raise SystemExit(main())
