"""Successive named splits, and the table that shows them."""

import pickle

import pytest

from gf2ring import Ring, explore


def test_named_levels_run_in_order():
    table = explore.splits(Ring(64 * 60, backend="portable", mul=("karatsuba", "karatsuba5")))
    assert table.head(2).to_numpy().tolist() == [
        [0, "karatsuba", 60, 1, 1],
        [1, "karatsuba5", 30, 3, 1],
    ]
    assert table[table.depth == 2][["words", "times"]].to_numpy().tolist() == [[6, 45]]


def test_quarters_make_nine_products(backend):
    if backend in ("portable", "m4_ref"):
        pytest.skip("one word a vector needs no slicing")
    table = explore.splits(Ring(64 * 48, backend=backend))
    below = table[table.depth == 1]
    assert table.step[0] == "quarters"
    assert set(below.words) == {12}
    assert (below.times * below.lanes).sum() == 9


def test_eight_products_fill_the_lanes(backend):
    if backend != "avx2":
        pytest.skip("it needs vectors of four words, and avx512 has a faster way")
    table = explore.splits(Ring(17669, backend=backend))
    below = table[table.depth == 1]
    assert table.step[0] == "eight"
    assert set(below.words) == {72}
    assert (below.times * below.lanes).sum() == 8


def test_the_fft_over_bytes_leaves_short_products(backend):
    if backend != "avx512":
        pytest.skip("it needs GFNI")
    table = explore.splits(Ring(2048 * 16, backend=backend))
    assert table.values.tolist() == [[0, "bytefft", 512, 1, 1], [1, "byte leaf", 16, 16, 8]]


def test_levels_are_shown_and_pickled():
    ring = Ring(101, mul=["toom3_rv", "karatsuba5"])
    text = "Ring(101, mul=('toom3_rv', 'karatsuba5'))"
    assert repr(ring) == repr(pickle.loads(pickle.dumps(ring))) == text


@pytest.mark.parametrize(
    ("levels", "message"),
    [
        ((), "1 to 7 levels, but names 0"),
        (("karatsuba",) * 8, "1 to 7 levels, but names 8"),
        (("fafft", "toom3"), "'fafft' .* must come last, but 'toom3' follows"),
        (("toom3", "toom9"), "no mul method 'toom9'"),
        (("toom3", ["toom3"]), "no mul method"),
    ],
)
def test_bad_levels(levels, message):
    with pytest.raises(ValueError, match=message):
        Ring(101, mul=levels)


def test_needs_a_ring():
    with pytest.raises(TypeError, match="must be a Ring, not int"):
        explore.splits(12323)
