"""Just past the size of a transform, a product of the operands' top words completes it."""

import pytest

import integers
from gf2ring import Ring
from gf2ring._core import plans


@pytest.mark.parametrize("threads", [1, 3])
def test_from_one_word_to_a_child_that_is_a_transform(backend, threads):
    if backend == "m4_ref":
        pytest.skip("its own products cost more than a second transform")
    cases = [(2**14, 1), (2**14, 700), (2**17, 65), (2**17, 5000)]
    cases += [(3 * 2**16, 1), (3 * 2**16, 5000), (5 * 2**15, 1), (5 * 2**15, 2000)]
    if backend in ("avx512", "avx2"):
        cases += [(2**20, 2**12), (2**20, 2**16 + 1), (9 * 2**18, 700), (3 * 2**18, 2**15)]
    for size, extra in cases:
        r = size + extra
        R = Ring(r, backend=backend, mul="fafft", threads=threads)
        _, _, children = plans.product_tree(R._native)
        [(_, (step, words, _))] = children
        # A product by the other FFT is so cheap that a longer one may pay.
        assert words == 2 * -(-extra // 64) or (step == "bytefft" and words > extra / 32), r

        dense = R.random(2, seed=r)
        terms = {0, 12345, r - 2 * extra - 1, r - extra, r - 1}  # about the edges of the top words
        sparse = R.from_support(sorted(terms))
        expected = [integers.mul(int(a), int(sparse), r) for a in dense]
        assert int(sparse * dense[0]) == expected[0], r
        assert [int(c) for c in dense * sparse] == expected, r

        a, b = dense
        by_toom = Ring(r, backend=backend, mul=("toom3", "toom3")).from_words(dense.words)
        assert int(a * b) == int(by_toom[0] * by_toom[1]), r
