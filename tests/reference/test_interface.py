"""What all three schemes have in common with the native KEMs."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from gf2ring import Poly, bike, hqc, kat, reference
from reference.helpers import make

pytestmark = pytest.mark.filterwarnings("ignore:LEDAcrypt's known answers")

PUBLISHED = [
    make("bike", 1, "4.1"),
    make("bike", 3, "4.2"),
    make("hqc", 1, "2023-04"),
    make("hqc", 1, "2024-10"),
    make("leda", "category1-n2-ephemeral"),
    make("leda", "category1-n3-dfr64"),
]
OWN = [
    reference.BIKE(decoder=bike.Decoder(1019, 15, 8, threshold="model"), version="5.1"),
    reference.HQC(version="5.1", n=1283, w=5, wr=5, k=2, n1=10, n2=128),
]
each_kem = pytest.mark.parametrize("kem", PUBLISHED + OWN, ids=lambda kem: kem._title)


@each_kem
def test_an_exchange_and_its_values(kem):
    pk, sk = kem.keygen()
    assert kem.keygen().public_key != pk
    ct, ss = kem.encaps(bytearray(pk))
    assert kem.decaps(np.frombuffer(sk, np.uint8), memoryview(ct)) == ss
    assert (len(pk), len(sk), len(ct), len(ss)) == kem.sizes[:4]
    traces = [kem.keygen(trace=True), kem.encaps(pk, trace=True), kem.decaps(sk, ct, trace=True)]
    assert [list(values)[-2:] for values in traces] == [
        ["pk", "sk"],
        ["ct", "ss"],
        ["accepted", "ss"],
    ]
    kinds = Poly | bytes | int | np.ndarray
    assert all(isinstance(value, kinds) for values in traces for value in values.values())


@each_kem
def test_bad_input(kem):
    pk, sk = kem.keygen()
    with pytest.raises(
        ValueError, match=f"'pk' has {len(sk)} bytes; expected {len(pk)} .* a secret key"
    ):
        kem.encaps(sk)
    with pytest.raises(ValueError, match="'ct' has 0 bytes"):
        kem.decaps(sk, b"")
    with pytest.raises(ValueError, match="'randomness' has 1 bytes"):
        kem.keygen(b"1")
    with pytest.raises(TypeError, match="bytes.fromhex"):
        kem.encaps(pk.hex())


def test_a_wrong_length_names_what_it_fits():
    with pytest.raises(ValueError, match="fits level 1, version '5.1'"):
        PUBLISHED[2].encaps(bytes(2241))


@each_kem
def test_repr_and_pickle(kem):
    assert repr(kem).startswith("<reference.") and repr(kem).endswith("not constant-time>")
    assert b"reference._" not in pickle.dumps(kem)
    assert {pickle.loads(pickle.dumps(kem)), kem} == {kem}
    assert (PUBLISHED + OWN).count(kem) == 1


@pytest.mark.parametrize("kem", PUBLISHED, ids=lambda kem: kem._title)
def test_known_answers_are_identified(kem):
    records = kat.parse(kat.format(kat.generate(kem, 2)))
    assert kat.identify(records) == kem
    kat.check(kem, records)
    with pytest.raises(ValueError, match=f"the records are of {kem._title}$"):
        kat.check(bike.KEM(1, version="5.1"), records)


def test_stored_pickles():
    stored = pickle.loads(Path(__file__).with_name("version1.pickle").read_bytes())
    assert stored == [
        PUBLISHED[0],
        OWN[1],
        PUBLISHED[4],
        hqc.Code(version="5.0", k=2, n1=4, n2=128),
    ]
