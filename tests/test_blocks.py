"""Matrices of ring elements, against numpy's products of the binary matrices."""

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse

import gf2ring._ring.blocks
from gf2ring import Ring

R = Ring(13)


def expand(poly, first="row"):
    """The block matrix, from scipy's circulant, which takes the first column."""
    turn = np.transpose if first == "row" else np.asarray
    return np.block([[turn(scipy.linalg.circulant(a)) for a in row] for row in poly.bits()])


@pytest.mark.parametrize("first", ["row", "column"])
@pytest.mark.parametrize("sparse", [False, True])
def test_expansion_and_back(first, sparse):
    blocks = R.random((2, 3), seed=1)
    for poly, matrix, expected in [
        (blocks, blocks.block_circulant(first, sparse), expand(blocks, first)),
        (blocks[:1], blocks[0].block_circulant(first, sparse), expand(blocks[:1], first)),
        (blocks[0, 0], blocks[0, 0].circulant(first, sparse), expand(blocks[:1, :1], first)),
    ]:
        assert scipy.sparse.issparse(matrix) == sparse
        assert np.array_equal(matrix.toarray() if sparse else matrix, expected)
        assert np.array_equal(R.from_circulant(matrix, first).words, poly.words)


def test_stack_of_circulants():
    batch = R.random((2, 3), seed=1)
    matrices = batch.circulant()
    assert np.array_equal(matrices[1, 2], expand(batch[1:, 2:]))
    assert matrices.flags.writeable
    assert np.array_equal(R.from_circulant(matrices).words, batch.words)


@pytest.mark.parametrize("pending_bytes", [1, 1 << 21])
def test_product_of_matrices(monkeypatch, pending_bytes):
    monkeypatch.setattr(gf2ring._ring.blocks, "_PENDING_BYTES", pending_bytes)
    a, b = R.random((2, 3), seed=1), R.random((3, 4), seed=2)
    assert np.array_equal(expand(a @ b), expand(a) @ expand(b) % 2)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((3,), (3,)),
        ((2, 3), (3,)),
        ((3,), (3, 2)),
        ((3,), (5, 3, 2)),
        ((4, 1, 2, 3), (5, 3, 2)),
        ((2, 0), (0, 3)),
        ((0, 2), (2, 3)),
    ],
)
def test_shapes_follow_numpy(left, right):
    """x = 1 maps the ring onto GF(2), and so the product onto numpy's."""
    a, b = R.random(left, seed=1), R.random(right, seed=2)
    assert np.array_equal(np.asarray((a @ b).weight) % 2, a.weight @ b.weight % 2)


@pytest.mark.parametrize(("left", "right"), [((2, 3), (2, 3)), ((1,), (3,)), ((), (3,))])
def test_shapes_that_do_not_fit(left, right):
    with pytest.raises(ValueError, match="shapes are"):
        R.random(left, seed=1) @ R.random(right, seed=2)


def test_transpose():
    a = R.random((2, 3), seed=1)
    assert a.T.shape == (3, 2)
    assert a.T[2, 1] == a[1, 2]
    assert np.array_equal(expand(a.T.conjugate()), expand(a).T)
    assert a[0, 0] == a[0, 0].T


@pytest.mark.parametrize("container", [np.array, scipy.sparse.csr_array, scipy.sparse.lil_matrix])
def test_matrix_that_is_not_circulant(container):
    matrix = expand(R.from_support([[[0, 2], [1, 5]]]))
    matrix[7, 13] = 1
    with pytest.raises(ValueError, match=r"not circulant: entry \(7, 13\)"):
        R.from_circulant(container(matrix))
    with pytest.raises(ValueError, match="2"):
        R.from_circulant(container(2 * np.eye(13, dtype=int)))
    with pytest.raises(ValueError, match=r"13 by 13.*\(13, 12\)"):
        R.from_circulant(container(np.eye(13, 12)))


def test_sparse_matrix_of_a_large_ring_stays_sparse():
    a = Ring(100003).from_support([0, 5, 100002])
    matrix = a.circulant(sparse=True)
    assert matrix.nnz == 3 * a.r
    assert a.ring.from_circulant(matrix) == a


def test_bad_requests():
    with pytest.raises(ValueError, match="'row', 'column'"):
        R.one.circulant("diagonal")
    with pytest.raises(ValueError, match="block_circulant"):
        R.random(2, seed=1).circulant(sparse=True)
    with pytest.raises(ValueError, match="two axes"):
        R.random((2, 2, 2), seed=1).block_circulant(sparse=True)
