import hashlib

import pytest

from gf2ring import hqc, kat

# liboqs' digests of 100 records.
LIBOQS = {
    1: "b3389b12e932373de55a14223acf2c7e67dddcf4df46a133bd3724fe0460b4d1",
    3: "afe6382bfec5426317ca6c986731433fafb95bc08cc6d0b273c3736fcd8b3205",
    5: "8eda7cc337fb4c279f0c1199ececb142406735449faed24a9047b38956de7805",
}
# SHA-256 of the whole files of the HQC team's release 5.1.0.
RELEASE_5_1 = {
    1: "c3f6ce304a00685e3aa356ef7cd81dbb35d985a1ff7123610bed9582e3638c1e",
    3: "7dcb2b670d1e108c0d7dc0c88b466c63c121de5ac4f96fd2e868c7040065a4ff",
    5: "e5066df4ec3dbe012d60a4a66ce5e0c2f1996d11af8a8eb66333f15b51095edb",
}


def decapsulate_all(kem, records):
    secrets = kem.decaps_many([r.sk for r in records], [r.ct for r in records])
    assert secrets.tobytes() == b"".join(r.ss for r in records)


@pytest.mark.parametrize("level", LIBOQS)
def test_2026_02(backend, level):
    kem = hqc.KEM(level, version="2026-02", backend=backend)
    records = kat.generate(kem)
    assert kat.digest(records) == LIBOQS[level]
    decapsulate_all(kem, records)


@pytest.mark.parametrize("level", RELEASE_5_1)
def test_5_1(backend, level):
    kem = hqc.KEM(level, version="5.1", backend=backend)
    records = kat.generate(kem)
    text = kat.format(records, title=f"HQC-{level}")
    assert hashlib.sha256(text.encode()).hexdigest() == RELEASE_5_1[level]
    decapsulate_all(kem, records)
