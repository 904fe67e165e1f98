"""rare_dfr: against counting where both work, and its time and memory where only it does."""

import pytest

from .process import MB, in_new_process

SETUP = """
    from gf2ring import experiments
    options = {"seed": 1, "keys": "fixed", "progress": False}
    experiments.rare_dfr(419, 15, 18, threshold="model", **options)
"""


@pytest.mark.parametrize(
    "setting", ['557, 15, 18, threshold="model"', '9973, 71, 134, threshold="level1"']
)
def test_against_counting(bench, setting):
    """The count stops at as many failures as the last row has, so the intervals are alike."""
    statement = f"last = experiments.rare_dfr({setting}, workers=1, **options).iloc[-1]"
    rare = in_new_process(SETUP, statement, "last.failures * (last.method == 'counted')")
    assert rare.value
    limits = f"trials=10**8, max_failures={int(rare.value)}"
    count = in_new_process(SETUP, f"experiments.dfr({setting}, {limits}, workers=1, **options)")
    case = f"r = {setting.partition(',')[0]}, all rows, time over a count of the last"
    bench.record("rare_dfr", case, rare.seconds / count.seconds, "x", at_most=2)


def test_level1(bench):
    setup = SETUP + "    from gf2ring.experiments._rare._rare_dfr import rate_by_cause\n"
    statement = 'found = rate_by_cause(12323, 71, 134, threshold="level1", workers=2, **options)'
    usage = in_new_process(setup, statement, "found.log2_high - found.log2_dfr")
    case = "BGF at level 1, one key, t = 134, two workers"
    bench.record("rare_dfr, last row", case, usage.seconds, "s", at_most=300)
    bench.record("rare_dfr, upper end over the estimate", case, usage.value, "bits", at_most=0.65)
    bench.record("memory of rare_dfr", case, usage.peak_bytes / MB, "MB", at_most=1000)
