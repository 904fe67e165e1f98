import math

import pandas as pd
import pytest
from scipy.stats import beta

from experiments.helpers import toy
from gf2ring import bike, explore
from gf2ring.experiments import extrapolate


def table(*rows):
    return pd.DataFrame(rows, columns=["r", "failures", "trials"])


# Vasseur's example, which gives 2^-146.20 at r = 12323.
EXAMPLE = table((10037, 66391, 3747161784), (10253, 5, 1445221866))


def test_the_published_example():
    (row,) = extrapolate(EXAMPLE, r=12323, confidence=0.99).itertuples()
    assert row.log2_dfr == pytest.approx(-146.20, abs=0.005)
    assert (row.dfr, row.kind) == (2**row.log2_dfr, "estimate")
    k = (12323 - 10253) / (10253 - 10037)
    high_end = beta.ppf(0.995, 6, 1445221866 - 5), beta.ppf(0.005, 66391, 3747161784 - 66390)
    assert row.log2_high == pytest.approx(
        (1 + k) * math.log2(high_end[0]) - k * math.log2(high_end[1])
    )
    assert row.low < row.dfr < row.high


def test_from_a_rate_to_the_least_r_that_reaches_it():
    (row,) = extrapolate(EXAMPLE, dfr=2**-128).itertuples()
    for r, column in ((row.r, "dfr"), (row.r_low, "low"), (row.r_high, "high")):
        before, at = extrapolate(EXAMPLE, r=[int(r) - 1, int(r)])[column]
        assert before > 2**-128 >= at


def test_uses_the_two_largest_sizes_with_failures():
    rows = table((130, 0, 10), (120, 1, 1000), (100, 9, 10), (110, 10, 100))
    (row,) = extrapolate(rows, r=130).itertuples()
    assert (row.r1, row.r2, row.dfr) == (110, 120, pytest.approx(1e-5))


def test_overlapping_intervals_bound_nothing():
    rows = table((100, 3, 100), (110, 2, 100))
    assert extrapolate(rows, dfr=1e-9).r_high[0] == math.inf
    assert extrapolate(rows, r=1000).high[0] == 1


REFUTED = table((8000, 200, 20000), (8100, 11, 20000), (8200, 8, 20000), (8300, 0, 10**9))


def test_a_measured_bound_refutes_the_line():
    with pytest.warns(UserWarning, match="gives 0.00029 at r=8300, where 0 .* at most 3.7e-09"):
        extrapolate(REFUTED, r=9000)
    floor = table((100, 900, 1000), (110, 90, 1000), (120, 50, 1000))
    with pytest.warns(UserWarning, match="gives 0.009 at r=120, .* at least 0.037"):
        extrapolate(floor, dfr=1e-9, points=(100, 110))
    with pytest.warns(UserWarning, match="at r=100"):
        extrapolate(floor, r=100)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("choice", [{"points": (8100, 8000)}, {"min_failures": 10}])
def test_choosing_the_points(choice):
    rows = table((8000, 200, 20000), (8100, 20, 20000), (8200, 3, 20000), (8300, 0, 1000))
    (row,) = extrapolate(rows, r=8400, **choice).itertuples()
    assert (row.r1, row.r2, row.dfr) == (8000, 8100, pytest.approx(1e-6))


def test_a_curve_without_a_line_is_named_and_left_out():
    rows = pd.concat([EXAMPLE.assign(t=134), EXAMPLE.assign(t=100, failures=0)])
    with pytest.warns(UserWarning, match="curve 't = 100'.*left out"):
        assert extrapolate(rows, r=12323).t.tolist() == [134]


def test_an_infinite_end_leaves_the_other_sizes_integers():
    vague = table((100, 3, 100), (110, 2, 100)).assign(t=1)
    sizes = extrapolate(pd.concat([EXAMPLE.assign(t=134), vague]), dfr=2**-128)
    assert sizes.r_high[1] == math.inf
    assert explore.recommend(sizes.r_high[0]).r[0] >= extrapolate(EXAMPLE, dfr=2**-128).r_high[0]


def test_a_thousand_failures():
    rows = table((100, 1000, 5 * 10**7), (110, 1000, 5 * 10**8))
    (row,) = extrapolate(rows, r=110).itertuples()
    assert (row.low, row.high) == pytest.approx((1.878e-6, 2.128e-6), rel=1e-3)


def test_each_setting_has_its_own_line():
    runs = [toy(r=[401, 443], trials=2000, iterations=iterations) for iterations in (3, 5)]
    both = extrapolate(pd.concat(runs), r=587)
    assert both.iterations.tolist() == [3, 5]
    assert both.dfr.tolist() == [extrapolate(run, r=587).dfr[0] for run in runs]


@pytest.mark.parametrize(
    ("results", "options", "message"),
    [
        (EXAMPLE, {}, "exactly one"),
        (EXAMPLE, {"r": 12323, "dfr": 1e-9}, "exactly one"),
        (EXAMPLE, {"dfr": -128}, "between 0 and 1"),
        (EXAMPLE[:1], {"r": 12323}, "two values of r"),
        (table((100, 5, 10), (110, 0, 10)), {"r": 200}, "two values of r"),
        (table((100, 5, 10), (110, 5, 10)), {"r": 200}, "does not fall"),
        (pd.concat([EXAMPLE, EXAMPLE]), {"r": 12323}, "Several rows"),
        (EXAMPLE, {"r": 12323, "points": [10037, 10037]}, "two different"),
        (EXAMPLE, {"r": 12323, "points": [10037, 10039]}, "both of r="),
        (EXAMPLE, {"r": 12323, "min_failures": 6}, "6 failures or more"),
        (table((100, -1, 10), (110, 5, 10)), {"r": 200}, "must hold counts"),
        (table((100, 0.5, 10), (110, 0.1, 10)), {"r": 200}, "must hold counts"),
        ("dfr.csv", {"r": 12323}, "experiments.load"),
    ],
)
def test_refusals(results, options, message):
    with pytest.raises(ValueError, match=message):
        extrapolate(results, **options)


def test_two_versions_of_a_rule_are_not_one_curve():
    rules = [bike.Threshold(lambda state, n=n: n, name="mine") for n in (10, 11)]
    runs = [toy(r=[443, 503], trials=300, threshold=rule) for rule in rules]
    both = extrapolate(pd.concat(runs), r=701)
    assert both.code_version.tolist() == ["version 1 of 2", "version 2 of 2"]
    assert both.dfr.tolist() == [extrapolate(run, r=701).dfr[0] for run in runs]


def test_no_size_is_below_the_least_ring():
    row = extrapolate(table((100, 11, 100), (110, 10, 100)), dfr=0.5).iloc[0]
    assert (row.r, row.r_low) == (2, 2)


def test_swapped_counts_are_refused():
    with pytest.raises(ValueError, match="more failures than trials"):
        extrapolate(table((100, 1000, 10), (110, 1000, 100)), r=200)
