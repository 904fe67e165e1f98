import hashlib

import pytest

from gf2ring import kat, reference
from reference.helpers import first_record, make, toggled

CPA, CCA = "category1-n3-ephemeral", "category1-n2-dfr64"


def test_the_warning():
    with pytest.warns(UserWarning, match="can be read from the ciphertext") as caught:
        reference.LEDA(CPA, version="3.0")
    assert caught[0].filename == __file__


def test_what_the_warning_says_is_true():
    """In 56 official records of this set, the error lies in its first block alone."""
    kem = make("leda", "category1-n4-dfr128")
    records = kat.generate(kem)
    pairs = [(kem._blocks(r.pk, "pk")[0], kem._blocks(r.ct[:-24], "ct")[0]) for r in records]
    assert sum((c / public).weight == 65 for public, c in pairs) == 56


@pytest.mark.parametrize(
    ("preset", "h0", "e", "steps"),
    [
        (CPA, [3284, 2840, 7956], [0, 10556, 15408], [(3286, 47, 61), (2313, 45, 47)]),
        (CCA, [960, 14827, 6308], [30313, 19094, 11391], [(6424, 39, 130)]),
    ],
)
def test_published_intermediate_values(preset, h0, e, steps):
    key, sent, seen = first_record("leda", preset)[2].values()
    assert key["h_positions"][0, :3].tolist() == h0
    assert sent["e_positions"][:3].tolist() == e
    syndrome = seen["syndrome"]
    for i, step in enumerate(steps):
        assert (
            syndrome.weight,
            seen[f"step{i}_threshold"],
            seen[f"step{i}_flips"].weight.sum(),
        ) == step
        syndrome = seen[f"step{i}_syndrome"]
    assert syndrome == 0
    assert preset == CPA or (key["failures"], key["b1"]) == (1, 32)


@pytest.mark.parametrize(
    ("preset", "byte", "secret"),
    [
        (CPA, 1032, "a5e523029807ff565d212df90c20234866cb6c100f1db34032b41bd90be373ae"),
        (CPA, 1024, "d1d0ba01e614c731a47e61710567f33666f999b4709cbc537b638ee49ce52a30"),
        (CCA, 2928, "f0b03a6633a54ad3977bcdf0d414efa3f3a1cc1ca2ddbf2b8831b117715ca971"),
        (CCA, 2920, "bb491c8ac26f7f7069e2e9be9091821717eff9e13dd450ef98a1b25d55489f87"),
    ],
)
def test_published_rejections(preset, byte, secret):
    kem, record, _ = first_record("leda", preset)
    assert kem.decaps(record.sk, toggled(record.ct, 8 * byte)).hex() == secret


@pytest.mark.parametrize("preset", [CPA, CCA])
def test_a_residual_in_the_lowest_word_is_rejected(preset):
    kem, record, values = first_record("leda", preset)
    c = values["encaps"]["c"] + values["keygen"]["inverse"].conjugate().shift(5)
    seen = kem.decaps(record.sk, c.words[::-1].tobytes() + record.ct[-24:], trace=True)
    assert (seen["e"] == values["encaps"]["e"]).all()
    assert not seen["accepted"] and seen["ss"] != record.ss


def test_an_error_that_agrees_in_its_first_eighth_is_rejected():
    kem, record, values = first_record("leda", CCA)
    m, public, e = (values["encaps"][name] for name in ("m", "M", "e"))
    bits, first = e.bits(), e[1].support()[0]
    bits[1, [first, first + 1]] ^= 1
    e = kem.ring.from_bits(bits)
    mask = hashlib.sha3_256(e.words[:, ::-1].tobytes()).digest()
    ct = (public[0] * e[0] + e[1]).words[::-1].tobytes() + bytes(map(int.__xor__, m, mask))
    seen = kem.decaps(record.sk, ct, trace=True)
    assert seen["m"] == m and not seen["accepted"]
    assert seen["ss"] == hashlib.sha3_256(m + record.sk[-24:]).digest()


def test_bad_input():
    kem, record, _ = first_record("leda", CPA)
    with pytest.raises(ValueError, match="public key has a padding bit"):
        kem.encaps(toggled(record.pk, 8 * 1032 + 63))
    with pytest.raises(ValueError, match="ciphertext has a padding bit"):
        kem.decaps(record.sk, toggled(record.ct, 8237 % 64))
    for sk in (toggled(record.sk, 0), toggled(record.sk, 32 * 3 * 79 + 31), bytes(len(record.sk))):
        with pytest.raises(ValueError, match="fields disagree"):
            kem.decaps(sk, record.ct)
    kem, record, _ = first_record("leda", CCA)
    with pytest.raises(ValueError, match="threshold must be from 1 to 71"):
        kem.decaps(bytes(50), record.ct)
    with pytest.raises(ValueError, match="'preset' must be one of 'category1-n2-ephemeral'"):
        reference.LEDA(1, version="3.0")
