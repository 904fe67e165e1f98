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

    def __str__(self):
        return f"d={self.options['d']}, r={self.r}, iterations={self.options.get('iterations', 5)}"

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


def main():
    """Print our rates beside the published ones, and fail if one differs by more than chance."""
    worst = 1.0
    for rate in RATES:
        ours = rate.ours(min(rate.trials, max(20000, 400 * rate.trials // rate.failures)))
        worst = min(worst, p := rate.p_value(ours))
        print(
            f"{rate!s:32} published {rate.failures / rate.trials:#.4g}  ours {ours.dfr:#.4g} "
            f"[{ours.low:#.4g}, {ours.high:#.4g}] = {ours.failures}/{ours.trials}  p = {p:.2f}",
            flush=True,
        )
    return int(worst < 0.01 / len(RATES))


if __name__ == "__main__":
    raise SystemExit(main())
