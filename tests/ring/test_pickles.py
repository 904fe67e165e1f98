import multiprocessing
import pickle
import pickletools
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import gf2ring
from gf2ring import Poly, Ring

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
@pytest.mark.parametrize("shape", [(), (2, 3), (0,)])
def test_round_trip(backend, protocol, shape):
    R = Ring(131, backend=backend, mul="toom3", ksquare="table")
    a = R.random(shape, seed=1)
    again = pickle.loads(pickle.dumps(a, protocol))
    assert (again.ring, again.shape) == (R, shape)
    assert (again * again).bits().tolist() == a.square().bits().tolist()


def test_only_public_names():
    data = pickle.dumps(Ring(11).random(2), protocol=4)
    texts = {argument for _, argument, _ in pickletools.genops(data) if isinstance(argument, str)}
    assert texts == {"gf2ring", "Poly", "Ring", "support", "auto"}


def test_version_1_opens():
    ring, a, batch = pickle.loads((SAMPLES / "version1.pickle").read_bytes())
    assert ring == Ring(11, backend="portable", mul="toom3", ksquare="table") == a.ring
    assert a.support().tolist() == [0, 1, 4, 9]
    assert batch.ring == Ring(131)
    assert batch.support().tolist() == [[[0, 130]], [[64, 65]]]


def test_a_later_version_is_refused():
    with pytest.raises(ValueError, match="version 2.*upgrade"):
        Ring(11).__setstate__((2, None, "auto", "auto"))
    with pytest.raises(ValueError, match="version 2.*upgrade"):
        Poly(11, support=[]).__setstate__((2,))


def test_a_backend_that_the_cpu_lacks():
    lacking = b"avx512" if "neon" in gf2ring.backends() else b"neon"
    data = pickle.dumps(Ring(11, backend="portable").x, protocol=0).replace(b"portable", lacking)
    with pytest.warns(RuntimeWarning, match=lacking.decode()):
        a = pickle.loads(data)
    assert (a.ring, int(a)) == (Ring(11), 2)


def test_from_a_spawned_process():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        a = pool.submit(Poly, 4099, support=[7, 4098]).result()
        assert pool.submit(hash, a).result() == hash(a)
    assert a == Poly(4099, support=[7, 4098])
    assert hash(a) == hash(Poly(4099, support=[7, 4098]))
