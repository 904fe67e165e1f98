import itertools
import re

import pytest
import sympy

from gf2ring import explore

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


def test_the_shortest_star_chains():
    known = {11779: 16, 12157: 17, 24677: 17, 25603: 17, 40973: 18}
    assert {r: explore.block_sizes(r, r).shortest_chain[0] for r in known} == known


def test_recommend_by_products():
    best = explore.recommend(24659, cost="multiplications")
    assert best.r.tolist()[:2] == [24659, 25603]
    assert best.reason[1].endswith("multiplications is 17, against 18 at 24659, for 118 more bytes")
    best = explore.recommend(12157, 13000, cost="shortest_chain")
    sizes = explore.block_sizes(12157, 13000)
    assert best.r.tolist() == [12157, sizes.r[sizes.shortest_chain.idxmin()]]


def test_recommend_by_a_function():
    def cycles(sizes):
        return sizes.shortest_chain * ((sizes.r + 63) // 64) ** 2

    best, sizes = explore.recommend(12100, 13000, cost=cycles), explore.block_sizes(12100, 13000)
    assert (best.r.iloc[-1], best.cost.iloc[-1]) == (
        sizes.r[cycles(sizes).idxmin()],
        min(cycles(sizes)),
    )
    # A Series is read by its index, and NaN rules a size out.
    backwards = explore.recommend(12100, 13000, cost=lambda sizes: cycles(sizes)[::-1])
    assert backwards.equals(best)
    light = explore.recommend(12100, 13000, cost=lambda sizes: sizes.r.where(sizes.wt == 4))
    assert light.r.tolist() == [12323]


@pytest.mark.parametrize(
    ("cost", "message"),
    [
        ("time", "'shortest_chain'"),
        ("factors", "'shortest_chain'"),
        (lambda sizes: 3, "a number for each of the"),
        (lambda sizes: sizes.factors, "a number for each of the"),
        (lambda sizes: sizes.r * float("nan"), "rules out every size"),
    ],
)
def test_bad_costs(cost, message):
    with pytest.raises(ValueError, match=message):
        explore.recommend(12000, 12400, cost=cost)


@pytest.mark.parametrize("method", ["auto", "fermat", "subfield"])
def test_a_reason_names_something_that_got_cheaper(method):
    compared = 0
    for low in [3, 100, *range(10000, 26000, 800)]:
        best = explore.recommend(low, low + 700, method=method)
        for before, this in itertools.pairwise(best.itertuples()):
            if found := re.search(r"(\d+) (?:half-size )?products?, against (\d+)", this.reason):
                assert (
                    int(found[1]) == this.method_products < before.method_products == int(found[2])
                )
                compared += 1
            elif this.method == before.method:
                assert this.method_products >= before.method_products
    assert compared > 5
