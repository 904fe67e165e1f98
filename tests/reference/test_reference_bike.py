import random

import numpy as np
import pytest

import integers
from gf2ring import bike, kat, mdpc, reference
from reference.helpers import first_record, make, start, toggled

SMALL = reference.BIKE(decoder=bike.Decoder(1019, 15, 18, threshold="model"), version="5.1")


@pytest.mark.parametrize(
    ("version", "level", "positions", "secrets"),
    [
        (
            "4.1",
            1,
            (10999, 7889, 4775, 13317, 8736),
            "1A88B3A458EE4290 469CB32271A1A4F3 183DDC67A1DF7F81",
        ),
        (
            "4.1",
            3,
            (10999, 24394, 20251, 13317, 39730),
            "0C756559F5373B90 53C1E467D2A4A0D1 3DE7A932F18F4D3F",
        ),
        (
            "4.1",
            5,
            (10999, 38157, 13595, 78853, 65430),
            "58F8B4AB5065A0E2 A8E5931C34ABBD92 6A13A472E61368C8",
        ),
        (
            "4.2",
            1,
            (3612, 8192, 10891, 7716, 13053),
            "0509D95EE15BA4EE E36FD5F178EE9E5A 6BC051A2DDD9E991",
        ),
        (
            "4.2",
            3,
            (3612, 23732, 16565, 25414, 6206),
            "03783161F37358BB 8AB70726D75AA0A7 F5AC235DC090F024",
        ),
        (
            "4.2",
            5,
            (3612, 26119, 7520, 25414, 11912),
            "94ABBE0A5E047A98 69BC08E58DB799AD 9EF415F315C8B609",
        ),
        ("5.1", 1, (105, 925, None, 16879, 21811), "* 2F3492F5D7E75F23 AB871FC206D57B9C"),
        ("5.1", 3, (23569, 1817, None, 15681, 43638), "* 33C3BAF93379440E 9B9541F0AD13FF2D"),
        ("5.1", 5, (37366, 2988, None, 27694, 72501), "* A16038AA4A617DDD F3B8912886869DB5"),
    ],
)
def test_published_positions_and_secrets(version, level, positions, secrets):
    kem, record, values = first_record("bike", level, version)
    key, error = values["keygen"]["h_positions"], values["encaps"]["e_positions"]
    assert (key[0, 0], key[0, -1], positions[2] and key[1, 0], error[0], error[-1]) == positions
    honest, rejected, residual = secrets.split()
    assert honest in ("*", start(record.ss))
    assert start(kem.decaps(record.sk, toggled(record.ct, 0))) == rejected
    c0 = values["encaps"]["c0"] + values["keygen"]["inverse"]
    assert start(kem.decaps(record.sk, c0.to_bytes() + record.ct[-32:])) == residual


@pytest.mark.parametrize(
    ("version", "level", "secret"),
    [
        ("4.1", 1, "C7540814223A2730"),
        ("4.1", 3, "C52B3863096C3685"),
        ("4.1", 5, "695327D158874ED3"),
        ("4.2", 1, "5A82B8BF4E9F9B11"),
        ("4.2", 3, "4F3FCB3AC62D3CF1"),
        ("4.2", 5, "EA3E5ECC3751E62B"),
    ],
)
def test_code_that_checks_the_residual_gives_the_rejection_secret(version, level, secret):
    kem, record, values = first_record("bike", level, version)
    ct = (values["encaps"]["c0"] + values["keygen"]["inverse"]).to_bytes() + record.ct[-32:]
    seen = kem.decaps(record.sk, ct, trace=True)
    assert seen["accepted"] and not seen["decoded"]
    assert start(kem._hash(values["keygen"]["sigma"] + ct)) == secret


def outcome(call, *arguments):
    try:
        return call(*arguments)
    except ValueError:
        return ValueError


@pytest.mark.parametrize("level", [1, 3, 5])
def test_the_native_kem_agrees_on_random_and_damaged_input(level, backend):
    plain, native = make("bike", level, "5.1"), bike.KEM(level, version="5.1", backend=backend)
    assert plain.sizes == native.sizes
    rng = random.Random(level)
    first, second = rng.randbytes(64), rng.randbytes(64)
    pk, sk = plain.keygen(first)
    assert native.keygen(first) == (pk, sk)
    for key in (pk, toggled(pk, 5), toggled(pk, plain.r), pk[1:]):
        assert outcome(native.encaps, key, second) == outcome(plain.encaps, key, second)
    ct = plain.encaps(pk, second).ciphertext
    short = sk[8 * plain.d :][: 2 * len(pk)] + sk[-32:]
    noise = plain.ring.random(seed=level).to_bytes() + bytes(32)
    for text in (ct, noise, toggled(ct, plain.r), toggled(ct, 8 * len(ct) - 1), ct[1:]):
        assert outcome(native.decaps, short, text) == outcome(plain.decaps, short, text)
    fields = [0, 31, 32 * plain.d, *(8 * (8 * plain.d + i * len(pk)) for i in range(4))]
    damaged = [toggled(sk, bit) for bit in (*fields, fields[3] + plain.r, fields[5] + plain.r)]
    for key in (*damaged, toggled(short, 1), toggled(short, plain.r), sk[1:]):
        assert outcome(native.decaps, key, noise) == outcome(plain.decaps, key, noise)


def test_every_step_of_the_inversion_is_the_power_that_it_names():
    key = SMALL.keygen(bytes(64), trace=True)
    powers, h0 = {1: int(key["h0"])}, int(key["h0"])
    for k in range(2, 1018):
        powers[k] = integers.mul(h0, integers.mul(powers[k - 1], powers[k - 1], 1019), 1019)
    steps = {int(name[10:]): int(key[name]) for name in key if name.startswith("inversion_")}
    assert list(steps) == [2, 4, 8, 9, 16, 25, 32, 57, 64, 121, 128, 249, 256, 505, 512, 1017]
    assert steps == {k: powers[k] for k in steps}
    assert key["inversion_1017"].square() == key["inverse"]


@pytest.mark.parametrize("front", [bike.Decoder, mdpc.Decoder])
def test_every_step_of_decoding_follows_from_the_one_before(front):
    kem = reference.BIKE(decoder=front(1019, 15, 30, threshold="model"), version="4.2")
    (record,) = kat.generate(kem, 1)
    seen = kem.decaps(record.sk, record.ct, trace=True)
    h, syndrome, e = [seen["h0"], seen["h1"]], seen["syndrome"], [0, 0]
    for i in range(7):
        if syndrome == 0:
            break
        counters = np.array([sum(np.roll(syndrome.bits(), -p) for p in b.support()) for b in h])
        assert np.array_equal(seen[f"step{i}_counters"], counters)
        reached = counters >= seen[f"step{i}_threshold"]
        if i == 0:
            black, gray = reached, ~reached & (counters + 3 >= seen["step0_threshold"])
            assert np.array_equal(seen["step0_gray"].bits(), gray)
        flips = seen[f"step{i}_flips"]
        assert np.array_equal(flips.bits(), reached & {1: black, 2: gray}.get(i, True))
        e, syndrome = (
            [e[0] + flips[0], e[1] + flips[1]],
            syndrome + flips[0] * h[0] + flips[1] * h[1],
        )
        assert (list(seen[f"step{i}_e"]), seen[f"step{i}_syndrome"]) == (e, syndrome)
    assert i > 2
    assert list(seen["step6_e"]) == [seen["e0"], seen["e1"]] == e
    assert seen["ss"] == kem.decaps(record.sk, record.ct)


@pytest.mark.parametrize("r", [1019, 1023, 1024, 1000])
@pytest.mark.parametrize("version", ["4.1", "5.1"])
def test_any_block_size(r, version):
    kem = reference.BIKE(decoder=bike.Decoder(r, 15, 8, threshold="model"), version=version)
    kat.check(kem, kat.generate(kem, 10))
    key = kem.keygen(bytes(64), trace=True)
    assert integers.mul(int(key["h"]), int(key["h0"]), r) == int(key["h1"])


@pytest.mark.parametrize(
    "options", [{"algorithm": "bf_max"}, {"algorithm": "min_sum", "iterations": 20}], ids=str
)
def test_any_decoder(options):
    kem = reference.BIKE(decoder=mdpc.Decoder(1019, 15, 12, **options), version="5.1")
    (record,) = kat.generate(kem, 1)
    seen = kem.decaps(record.sk, record.ct, trace=True)
    assert seen["ss"] == record.ss and "step0_flips" in seen


def test_bad_parameters():
    model = {"threshold": "model"}
    for arguments, error, message in [
        ({}, TypeError, "either a level or a 'decoder'"),
        ({"level": 1, "decoder": SMALL.decoder}, TypeError, "either a level"),
        ({"level": 2}, ValueError, "'level' must be one of 1, 3, 5"),
        ({"decoder": "bgf"}, TypeError, "must be a bike.Decoder"),
        ({"decoder": bike.Decoder(1019, 14, 18, **model)}, ValueError, "d must be odd"),
        ({"decoder": mdpc.Decoder(1019, 15, 18, blocks=3, **model)}, ValueError, "2 blocks"),
    ]:
        with pytest.raises(error, match=message):
            reference.BIKE(version="5.1", **arguments)
