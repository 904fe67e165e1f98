"""Check the installed package against outside values, and print the usable backends, best first.

This needs numpy alone, so it runs in a bare environment and under an emulator.
"""

import random

import gf2ring
from gf2ring import Ring, bike, hqc

# Record 0 of each scheme's official known answers at level 1: its randomness, and its secret.
RECORDS = [
    (
        bike.KEM,
        "5.1",
        "7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2D" + "00" * 32,
        "EB4A7C66EF4EBA2DDB38C88D8BC706B1D639002198172A7B1942ECA8F6C001BA" + "00" * 32,
        "C748CC2121532EFE",
    ),
    (
        hqc.KEM,
        "2026-02",
        "CEFC0D60050E04C3171859E54BA888D2F670E22EBE926B0B307A65264FBC08F8",
        "3DECA12F8963918F537C67F2571FFFDE4BB80684D826860C7515CE86E35571F5",
        "56321ED955C76C4D",
    ),
]


def product(a, b, r):
    total = 0
    for i in range(r):
        total ^= (b >> i & 1) * a << i
    return (total ^ total >> r) % 2**r


def check_ring(r, backend):
    ring = Ring(r, backend=backend)
    a, b = (random.Random(r + i).getrandbits(r) for i in range(2))
    x = ring.from_int(a)
    assert int(x * ring.from_int(b)) == product(a, b, r)
    assert x.weight == a.bit_count()
    assert x.bits().tolist() == [a >> i & 1 for i in range(r)]
    moved = sorted(i * pow(2, 100, r) % r for i in range(r) if a >> i & 1)
    assert x.ksquare(100).support().tolist() == moved
    unit = ring.random(unit=True, seed=1)
    for method in ("auto", "fermat", "bernstein_yang"):
        assert product(int(unit), int(unit.inverse(method)), r) == 1


def check_kem(scheme, version, keygen_randomness, encaps_randomness, secret, backend):
    kem = scheme(1, version=version, backend=backend)
    pk, sk = kem.keygen(bytes.fromhex(keygen_randomness))
    ct, ss = kem.encaps(pk, bytes.fromhex(encaps_randomness))
    assert ss.startswith(bytes.fromhex(secret))
    assert kem.decaps(sk, ct) == ss


if __name__ == "__main__":
    assert Ring(11).backend == gf2ring.backends()[0]
    for name in gf2ring.backends():
        for size in (101, 12323):
            check_ring(size, name)
        for record in RECORDS:
            check_kem(*record, name)
    print(*gf2ring.backends())
