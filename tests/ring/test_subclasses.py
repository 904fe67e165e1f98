import copy
import pickle

import numpy as np
import pytest

from gf2ring import Poly, Ring, stack


class Plain(Poly):
    __slots__ = ()


class Key(Poly):
    def __new__(cls, name):
        return super().__new__(cls, 11, support=[0, 1, 3])

    def __init__(self, name):
        self.name = name


def test_results_keep_the_subclass():
    a, batch = Plain(11, support=[0, 1, 3]), Plain(11, bits=np.eye(11))
    assert (type(a), int(a), hash(a)) == (Plain, 0b1011, hash(Ring(11).from_int(0b1011)))
    results = [a * a, a + 1, 1 / a, a**0, a.ksquare(3), a.shift([1]), a.flip(0), a % a, a.gcd()]
    results += [batch * a, batch[0], batch.T, batch @ batch, stack([a]), np.roll(batch, 1)]
    assert set(map(type, results)) == {Plain}


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_subclass_pickles_whole(protocol):
    data = pickle.dumps([Key("h0"), Plain(11, support=[[2], [3]])], protocol)
    key, batch = pickle.loads(data)
    assert (type(key), key.name, int(key)) == (Key, "h0", 0b1011)
    assert (type(batch), batch.degree.tolist()) == (Plain, [2, 3])
    assert b"_ring." not in data
    assert copy.deepcopy(key).name == "h0"
