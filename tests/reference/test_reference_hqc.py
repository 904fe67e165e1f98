import random

import pytest

import integers
from gf2ring import hqc, kat, reference
from reference.helpers import first_record, make, start, toggled

TOY = {"n": 1283, "w": 7, "wr": 8, "k": 3, "n1": 10, "n2": 128}


@pytest.mark.parametrize(
    ("version", "level", "secrets"),
    [
        ("2023-04", 1, "2116B72B2CC6909B 1C4BD3A6F06C2CC6 EECECB151F464AE2 1837328049F82EED"),
        ("2023-04", 3, "3577F6953938DCC6 B412C56E7E49BE52 E137DA68FA89117A E26B268194E8041C"),
        ("2023-04", 5, "51434774CD462ABD 0C5EC83908730C40 4CA7FBD52C24299E 3B7829952615DB54"),
        ("2024-10", 1, "4436348593DB8144 0347D5871E759EB4 CAB659B47EE24436 09CCA56AEA498BA8"),
        ("2024-10", 3, "FF618F84F1577470 7477FB6E127D81E9 2058E38C3BE39194 E7EFF0B3278A4077"),
        ("2024-10", 5, "5C286B3CD90D682B 24995B7D33AE1871 F35B4B5478E71E36 9904991F78E70BE6"),
    ],
)
def test_published_secrets_of_round_4(version, level, secrets):
    kem, record, _ = first_record("hqc", level, version)
    bits = [(), (0,), (kem.ring.r,), (8 * len(record.ct) - 1,)]
    assert [start(kem.decaps(record.sk, toggled(record.ct, *b))) for b in bits] == secrets.split()


@pytest.mark.parametrize(
    ("version", "theta", "y", "r1"),
    [
        ("2023-04", "36a83d5aaa1dc960", [12344, 16560, 1142], [13723, 13772, 9000]),
        ("2024-10", "4c6c711432af74a9", [7860, 4015, 15943], [12462, 108, 17580]),
        ("2026-02", "4367bc521f8cbc3e", [5422, 9987, 8413], [9428, 15496, 14079]),
    ],
)
def test_published_intermediate_values(version, theta, y, r1):
    values = first_record("hqc", 1, version)[2]
    assert values["keygen"]["y_positions"][:3].tolist() == y
    assert values["encaps"]["r1_positions"][:3].tolist() == r1
    assert values["encaps"]["theta"][:8].hex() == theta
    assert values["decaps"]["again_theta"][:8].hex() == theta
    if version == "2026-02":
        assert values["encaps"]["symbols"][:6].hex() == "8bf45f90b6d4"


@pytest.mark.parametrize("version", ["5.1", "5.0", "2026-02"])
@pytest.mark.parametrize("level", [1, 3, 5])
def test_the_native_kem_agrees_on_random_and_damaged_input(level, version, backend):
    plain, native = make("hqc", level, version), hqc.KEM(level, version=version, backend=backend)
    assert plain.sizes == native.sizes
    rng, n = random.Random(level), plain.ring.r
    for _ in range(8):  # about one key in four has a repeated draw
        seed = rng.randbytes(32)
        pk, sk = plain.keygen(seed)
        assert native.keygen(seed) == (pk, sk)
    drawn = rng.randbytes(plain.sizes.encaps_randomness)
    for key in (toggled(pk, 3), toggled(pk, 300), pk):
        ct, ss = plain.encaps(key, drawn)
        assert native.encaps(key, drawn) == (ct, ss)
    for text in (
        ct,
        rng.randbytes(len(ct)),
        *(toggled(ct, b) for b in (0, n, n + 8, 8 * len(ct) - 1)),
    ):
        assert native.decaps(sk, text) == plain.decaps(sk, text)
    for key in (  # in the seed or in sigma, which no check covers
        toggled(sk, 8 * len(sk) - back) for back in (1, 256, 300) if back <= 8 * len(sk)
    ):
        assert native.decaps(key, ct) == plain.decaps(key, ct)
    for kem in (native, plain):
        with pytest.raises(ValueError, match="padding bit"):
            kem.encaps(toggled(pk, 256 + n))
        if version != "5.1":
            with pytest.raises(ValueError, match="padding bit"):
                kem.decaps(toggled(sk, 256 + n), ct)


@pytest.mark.parametrize("version", ["5.1", "5.0", "2026-02", "2024-10", "2023-04"])
@pytest.mark.parametrize("n", [1280, 1283])
def test_parameters_of_ones_own(version, n):
    kem = reference.HQC(version=version, **TOY | {"n": n})
    kat.check(kem, kat.generate(kem, 5))
    key = kem.keygen(bytes(kem.sizes.keygen_randomness), trace=True)
    assert int(key["s"]) == int(key["x"]) ^ integers.mul(int(key["y"]), int(key["h"]), n)
    sent = kem.encaps(key["pk"], bytes(19), trace=True)
    assert [key["x"].weight, key["y"].weight, sent["e"].weight] == [7, 7, 8]
    assert [len(key["pk"]), len(key["sk"]), len(sent["ct"]), len(sent["ss"])] == list(kem.sizes[:4])


def test_a_level_fills_in_what_is_left_out():
    kem = reference.HQC(1, version="5.1", w=60)
    assert (kem.level, kem.w, kem.wr, kem.ring.r) == (None, 60, 76, 17669)
    assert reference.HQC(1, version="5.1", w=67) == make("hqc", 1, "5.1")


def test_bad_parameters():
    with pytest.raises(TypeError, match="give a level, or else also 'wr', 'k', 'n1', 'n2'"):
        reference.HQC(version="5.1", n=1283, w=7)
    for change, message in [
        ({"n": 1279}, "'n' must be at least n1 . n2 = 1280"),
        ({"w": 1284}, "'w' must be from 1 to 1283"),
        ({"wr": 0}, "'wr' must be from 1"),
        ({"k": 11}, "'k' must be from 1 to 10"),
    ]:
        with pytest.raises(ValueError, match=message):
            reference.HQC(version="5.1", **TOY | change)


@pytest.mark.parametrize("level", [1, 3, 5])
@pytest.mark.parametrize("version", ["5.1", "2026-02"])
def test_a_native_kem_names_the_version_of_an_older_key(level, version):
    _, record, _ = first_record("hqc", level, "2023-04")
    kem, named = (
        hqc.KEM(1, version=version),
        f"level {level}, version '2023-04' or '2024-10'.*reference.HQC",
    )
    with pytest.raises(ValueError, match=named):
        kem.encaps(record.pk)
    with pytest.raises(ValueError, match=named):
        kem.decaps(record.sk, bytes(kem.sizes.ciphertext))
