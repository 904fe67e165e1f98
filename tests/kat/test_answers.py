import dataclasses

import pytest

from gf2ring import bike, hqc, kat

KEMS = [bike.KEM(1, version="5.1")] + [hqc.KEM(3, version=v) for v in ("5.1", "5.0", "2026-02")]


def test_nist_generator():
    generator = kat.NistGenerator(kat.NistGenerator().draw(48))
    assert generator.draw(64).hex().upper() == (
        "7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2D"
        "B505D7CFAD1B497499323C8686325E4792F267AAFA3F87CA60D01CB54F29202A"
    )
    assert generator.draw(5).hex().upper() == "EB4A7C66EF"
    with pytest.raises(ValueError, match="expected 48 bytes"):
        kat.NistGenerator(bytes(32))


@pytest.mark.parametrize("kem", KEMS, ids=repr)
def test_identify_and_check(kem):
    records = kat.generate(kem, 3)
    assert kat.identify(records) == kem
    kat.check(kem, records[::-1])
    for other in KEMS:
        if other != kem:
            with pytest.raises(ValueError, match=f"record 0 .* records are of .*'{kem.version}'$"):
                kat.check(other, records)


@pytest.mark.parametrize("field", ["pk", "sk", "ct", "ss"])
@pytest.mark.parametrize("kem", KEMS[:2], ids=repr)
def test_check_finds_each_difference(kem, field):
    records = kat.generate(kem, 2)
    value = bytearray(getattr(records[1], field))
    value[17] ^= 1
    records[1] = dataclasses.replace(records[1], **{field: bytes(value)})
    with pytest.raises(ValueError, match=f"record 1 .* '{field}' first differs at byte 17$"):
        kat.check(kem, records)


def test_bike_records_with_short_secret_keys():
    (record,) = kat.generate(KEMS[0], 1)
    short = record.sk[8 * 71 : 8 * 71 + 2 * 1541] + record.sk[-32:]
    kat.check(KEMS[0], [dataclasses.replace(record, sk=short)])
    with pytest.raises(ValueError, match="'sk' first differs"):
        kat.check(KEMS[0], [dataclasses.replace(record, sk=short[::-1])])


def test_what_cannot_be_checked():
    (record,) = kat.generate(KEMS[1], 1)
    for records, message in [
        ([], "no records"),
        ([dataclasses.replace(record, pk=b"")], "requests, with no answers"),
        ([dataclasses.replace(record, pk=bytes(800))], "public keys of 800 bytes"),
        ([dataclasses.replace(record, seed=bytes(48))], "size of HQC level 3.* damaged"),
        ([dataclasses.replace(record, seed=b"")], "seed of record 0 has 0 bytes"),
    ]:
        with pytest.raises(ValueError, match=message):
            kat.identify(records)
    with pytest.raises(TypeError, match=r"kat.read\(path\)"):
        kat.check(KEMS[1], "HQC_3.rsp")
    with pytest.raises(TypeError, match="bike.KEM or an hqc.KEM"):
        kat.generate("hqc")


OWN_DECODER = bike.Decoder(
    1019, 15, 10, threshold=bike.Threshold.affine(0.01, [9, 8], 9, rounding="up"), gray_margin=2
)


@pytest.mark.parametrize(
    "kem", [bike.KEM(decoder=OWN_DECODER, version="5.2"), hqc.KEM(1, version="5.0", w=60)]
)
def test_parameters_of_ones_own_travel_in_a_comment(kem):
    records = kat.generate(kem, 2)
    text = kat.format(records)
    retyped = text.upper().replace("# ", "//").replace(" ", "\t ")
    for saved in text, text.replace("\n", ",,\r\n"), text.encode("utf-16"), retyped:
        assert kat.identify(kat.parse(saved)) == kem
    bare = kat.parse(text.partition("\n")[2])
    assert bare == records and kat.digest(bare) == kat.digest(records)
    with pytest.raises(ValueError, match="no comment records them"):
        kat.identify(bare)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("d=15", "d=13", "comment names BIKE with r=1019, d=13"),
        ("d=15", "d=many", "damaged: -d: 'many' is no integer"),
        ("scheme=bike", "scheme=car", "damaged: 'scheme' must be"),
        ("algorithm=bgf", "algorithm=mine.py:f", "damaged: 'algorithm' must be"),
        ("gray_margin", "backend", "damaged: --backend is no option of bike"),
    ],
)
def test_a_damaged_comment(old, new, message):
    text = kat.format(kat.generate(bike.KEM(decoder=OWN_DECODER, version="5.1"), 1))
    with pytest.raises(ValueError, match=message):
        kat.identify(kat.parse(text.replace(old, new)))
