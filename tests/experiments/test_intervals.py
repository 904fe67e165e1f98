from decimal import Decimal, localcontext

import pytest

from gf2ring.experiments._dfr._intervals import clopper_pearson


def at_most(failures, trials, rate):
    """The binomial distribution function, summed term by term in 50 digits."""
    with localcontext() as context:
        context.prec, p = 50, Decimal(float(rate))
        total = term = (trials * (1 - p).ln()).exp()
        for k in range(failures):
            term *= (trials - k) * p / ((k + 1) * (1 - p))
            total += term
        return float(total)


@pytest.mark.parametrize("confidence", [0.95, 0.999])
@pytest.mark.parametrize("failures", [1, 2, 100, 998, 999, 1000, 1001, 2000])
def test_each_end_leaves_its_tail(failures, confidence):
    grid = [5 * 10**8, *(10**power for power in (4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 18))]
    tail = pytest.approx((1 - confidence) / 2, rel=1e-6)
    for trials, low, high in zip(grid, *clopper_pearson(failures, grid, confidence), strict=True):
        assert 1 - at_most(failures - 1, trials, low) == tail
        assert at_most(failures, trials, high) == tail


def test_a_thousand_failures_and_their_mirror_image():
    assert clopper_pearson(1000, 5 * 10**8, 0.95)[0] == pytest.approx(1.878e-6, abs=1e-9)
    assert 1 - clopper_pearson(5 * 10**8 - 1000, 5 * 10**8, 0.95)[1] == pytest.approx(
        1.878e-6, abs=1e-9
    )
