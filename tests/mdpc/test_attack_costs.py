import math
import pickle

import pytest

from gf2ring import mdpc


def test_level_one():
    costs = mdpc.attack_costs(12323, 71, 134)
    assert costs == pytest.approx((147.1, 146.1), abs=0.05)
    assert pickle.loads(pickle.dumps(costs)).key == costs.key


@pytest.mark.parametrize("name", ["Prange", "Stern", "Dumer"])
def test_the_package_agrees_when_left_to_itself(name):
    from cryptographic_estimators.SDEstimator import SDAlgorithms, SDProblem

    problem = SDProblem(2 * 2003, 2003, 46, nsolutions=math.log2(2003))
    expected = getattr(SDAlgorithms, name)(problem).time_complexity()
    assert mdpc.attack_costs(2003, 23, 40, algorithm=name.lower()).key == pytest.approx(expected)


def test_three_blocks_against_pranges_count():
    """Prange's algorithm draws n - k positions until they hold all the ones of a solution."""
    r, n = 2003, 3 * 2003

    def draws(free, w):
        return math.log2(math.comb(n, w) / math.comb(free, w))

    light, heavy = (
        mdpc.attack_costs(r, d, t, 3, algorithm="prange") for d, t in [(9, 20), (15, 50)]
    )
    assert heavy.key - light.key == pytest.approx(draws(2 * r, 45) - draws(2 * r, 27))
    assert heavy.message - light.message == pytest.approx(draws(r, 50) - draws(r, 20))


def test_the_cheapest_of_several():
    each = [mdpc.attack_costs(587, 15, 18, algorithm=name) for name in ("prange", "dumer")]
    both = mdpc.attack_costs(587, 15, 18, algorithm=["prange", "dumer"])
    assert both == tuple(map(min, *each))


def test_a_heavy_error_is_no_harder_than_many_solutions_make_it():
    assert mdpc.attack_costs(587, 15, 250).message < mdpc.attack_costs(587, 15, 130).message


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"d": 300}, "'d' must be from 1 to 146"),
        ({"t": 0}, "'t' must be"),
        ({"blocks": 1}, "'blocks' must be"),
        ({"algorithm": "isd"}, "one of 'prange', 'stern'"),
        ({"algorithm": []}, "one of 'prange', 'stern'"),
    ],
)
def test_refusals(change, message):
    with pytest.raises(ValueError, match=message):
        mdpc.attack_costs(**{"r": 587, "d": 15, "t": 18} | change)
