import pytest
import sympy

from gf2ring import Ring, explore

# From Table 5 of DGK.
WEIGHTS = {12323: 4, 11779: 5, 12157: 11, 25603: 4, 24821: 8, 24509: 12, 40973: 5, 40829: 12}


@pytest.mark.parametrize(("low", "high"), [(0, 1500), (3, 3), (4, 4), (2**22 - 600, 2**22)])
def test_every_prime_with_2_primitive(low, high):
    primes = sympy.primerange(max(low, 3), high + 1)
    expected = [r for r in primes if sympy.n_order(2, r) == r - 1]
    assert explore.block_sizes(low, high).r.tolist() == expected


def test_the_papers_figures():
    sizes = explore.block_sizes(11779, 40973).set_index("r")
    assert sizes.wt[list(WEIGHTS)].tolist() == list(WEIGHTS.values())
    assert (sizes.multiplications[11779], sizes.ksquarings[11779]) == (17, 17)
    assert sizes.key_bytes[[12323, 24659, 40973]].tolist() == [1541, 3083, 5122]
    assert sizes.padding[[12323, 32749]].tolist() == [12800 - 12323, 32768 - 32749]
    assert sizes.predicted_microseconds[12323] < sizes.predicted_microseconds[12157]


def test_factors_of_r_minus_one():
    sizes = explore.block_sizes(3, 3000)
    for r, text in zip(sizes.r, sizes.factors, strict=True):
        terms = [f"{p}^{e}" if e > 1 else f"{p}" for p, e in sympy.factorint(r - 1).items()]
        assert text == " * ".join(terms)


def test_the_weight_matters_to_fermat_and_the_factors_to_subfield():
    """wt(r - 2) is 4 at 24659 and 8 at 24821. r - 1 is 2 * 12329 and 2^2 * 5 * 17 * 73."""
    for method, faster in ("fermat", 24659), ("subfield", 24821):
        sizes = explore.block_sizes(24659, 24821, method=method).set_index("r")
        assert set(sizes.method) == {method}
        assert sizes.predicted_microseconds[[24659, 24821]].idxmin() == faster


def test_recommend_for_a_method():
    best = explore.recommend(12000, 12400, method="fermat", measure=True)
    assert set(best.method) == {"fermat"} and best.wt.is_monotonic_decreasing
    with pytest.raises(ValueError, match="'fermat'"):
        explore.recommend(12000, method="euclid")


@pytest.mark.parametrize(("low", "high"), [(20, 10), (-1, 10), (2, 2**22 + 1)])
def test_bad_ranges(low, high):
    with pytest.raises(ValueError, match="'low'|'high'"):
        explore.block_sizes(low, high)


def test_recommendations_are_those_that_none_beats(backend):
    sizes = explore.block_sizes(11700, 13000, backend=backend)
    cost = dict(zip(sizes.r, sizes.predicted_microseconds, strict=True))
    expected = [r for r in cost if all(cost[r] < cost[other] for other in cost if other < r)]
    best = explore.recommend(11700, 13000, backend=backend)
    assert best.r.tolist() == expected and len(best) > 1
    assert best.reason[0] == "the smallest" and best.reason.iloc[-1].startswith("the fastest")
    assert f"than {expected[0]} for" in best.reason[1]


@pytest.mark.parametrize("min_r", [2, 3, 14, 70, 12000, 4194000])
def test_recommend_finds_its_own_range(min_r):
    assert explore.recommend(min_r).r[0] >= min_r


def test_recommend_needs_a_prime_in_its_range():
    with pytest.raises(ValueError, match="Widen"):
        explore.recommend(14, 18)


@pytest.mark.parametrize("r", [3, 5, 11, 13, 101, 947, 11779, 12323])
def test_the_schedule_replays_to_the_inverse(r):
    a = Ring(r).random(unit=True, seed=1)
    steps, value, exponent = explore.schedule(r), {"a": a}, {"a": 1}
    for row in steps.itertuples():
        if row.op == "mul":
            value[row.dst] = value[row.src1] * value[row.src2]
            exponent[row.dst] = exponent[row.src1] + exponent[row.src2]
        else:
            value[row.dst] = value[row.src1].ksquare(row.k)
            exponent[row.dst] = exponent[row.src1] << int(row.k)
    assert value["res"] * a == 1 and exponent["res"] == 2 ** (r - 1) - 2
    size = explore.block_sizes(r, r).iloc[0]
    assert (steps.op == "mul").sum() == size.multiplications
    assert (steps.op == "ksquare").sum() == size.ksquarings + 1


def test_the_schedule_of_the_papers_example():
    steps = explore.schedule(11779)
    into_res = steps.shift(-1).dst.eq("res") & steps.op.eq("ksquare")
    assert steps.k[into_res].tolist() == [1, 513, 1537, 3585]
    assert steps.plain_squarings.iloc[-1] and not steps.plain_squarings[steps.k.idxmax()]


@pytest.mark.parametrize("r", [2, 7, 15, 12322])
def test_no_schedule_unless_2_is_primitive(r):
    with pytest.raises(ValueError, match="2 is primitive"):
        explore.schedule(r)
