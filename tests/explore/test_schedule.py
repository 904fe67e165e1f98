import pytest

from gf2ring import Ring, explore


def replay(steps, a):
    """The value of each register, and the power of a that it is."""
    value, exponent = {"a": a}, {"a": 1}
    for row in steps.itertuples():
        x, e = value[row.src1], exponent[row.src1]
        if row.op == "mul":
            value[row.dst], exponent[row.dst] = x * value[row.src2], e + exponent[row.src2]
        elif row.op == "ksquare":
            value[row.dst], exponent[row.dst] = x.ksquare(row.k), e << int(row.k)
        else:
            assert x.ksquare(row.bits) == x  # it lies in the small field
            value[row.dst], exponent[row.dst] = x.inverse(), -e
    return value, exponent


@pytest.mark.parametrize(
    ("chain", "column"),
    [("dgk", "multiplications"), ("bp", "multiplications"), ("shortest", "shortest_chain")],
)
@pytest.mark.parametrize("r", [3, 5, 11, 13, 101, 947, 11779, 12157])
def test_the_schedule_replays_to_the_inverse(r, chain, column):
    a, steps = Ring(r).random(unit=True, seed=1), explore.schedule(r, chain)
    value, exponent = replay(steps, a)
    assert value["res"] * a == 1 and exponent["res"] == 2 ** (r - 1) - 2
    products = explore.block_sizes(r, r)[column][0]
    assert ((steps.op == "mul").sum(), (steps.op == "ksquare").sum()) == (products, products + 1)


@pytest.mark.parametrize("r", [3, 5, 11, 101, 947, 11779, 12323, 24659, 57637])
def test_the_subfield_schedule(backend, r):
    a, steps = Ring(r).random(unit=True, seed=1), explore.schedule(r, "subfield", backend=backend)
    value, _ = replay(steps, a)
    assert value["res"] * a == 1
    size = explore.block_sizes(r, r, backend=backend, method="subfield").iloc[0]
    products = steps.bits[steps.op == "mul"].tolist()
    assert products == [r, *[r // 2] * size.method_products, r]


@pytest.mark.parametrize("r", [3, 101, 12323])
def test_auto_is_the_default_inverse(backend, r):
    method = explore.block_sizes(r, r, backend=backend).method[0]
    if method == "bernstein_yang":
        with pytest.raises(ValueError, match="follows no addition chain"):
            explore.schedule(r, "auto", backend=backend)
    else:
        expected = explore.schedule(r, method.replace("fermat", "dgk"), backend=backend)
        assert explore.schedule(r, "auto", backend=backend).equals(expected)


def test_the_schedule_of_the_papers_example():
    steps = explore.schedule(11779)
    into_res = steps.shift(-1).dst.eq("res") & steps.op.eq("ksquare")
    assert steps.k[into_res].tolist() == [1, 513, 1537, 3585]
    assert steps.plain_squarings.iloc[-1] and not steps.plain_squarings[steps.k.idxmax()]


def test_bp_squares_by_powers_of_two():
    assert all(int(k).bit_count() == 1 for k in explore.schedule(12157, "bp").k.dropna())


def test_a_users_chain_reuses_registers():
    steps = explore.schedule(11, [1, 2, 3, 6, 9])
    assert steps.k.dropna().tolist() == [1, 1, 3, 3, 1]
    assert steps.dst[steps.op == "mul"].tolist() == ["f1", "f1", "f2", "f1"]
    with pytest.raises(ValueError, match="'shortest', 'subfield', 'auto', or a list"):
        explore.schedule(11, "fermat")


@pytest.mark.parametrize("r", [2, 7, 15, 12322])
def test_no_schedule_unless_2_is_primitive(r):
    with pytest.raises(ValueError, match="2 is primitive"):
        explore.schedule(r)
