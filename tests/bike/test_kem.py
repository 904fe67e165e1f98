"""What is BIKE's own. The interface that it shares with HQC is tested in tests/schemes."""

import random

import numpy as np
import pytest

from bike import model
from gf2ring.bike import KEM, Decoder


@pytest.fixture(params=model.LEVELS)
def kem(request):
    return KEM(request.param, version="5.1")


def exchange(kem, seed=0):
    rng = random.Random(seed)
    pk, sk = kem.keygen(rng.randbytes(64))
    return pk, sk, *kem.encaps(pk, rng.randbytes(64))


def short_layout(kem, sk):
    return sk[8 * kem.d :][: 2 * kem.sizes.public_key] + sk[-32:]


def replaced(data, offset, new):
    return data[:offset] + new + data[offset + len(new) :]


def toggled(data, offset, mask):
    return replaced(data, offset, bytes([data[offset] ^ mask]))


def test_parameters(kem):
    assert (kem.r, kem.d, kem.t) == model.LEVELS[kem.level]
    sizes = {1: (1541, 5223, 1573), 3: (3083, 10105, 3115), 5: (5122, 16494, 5154)}
    assert kem.sizes == (*sizes[kem.level], 32, 64, 64)


def test_both_layouts_of_a_secret_key(kem, backend):
    kem = KEM(kem.level, version="5.1", backend=backend)
    pk, sk, ct, ss = exchange(kem)
    damaged = toggled(ct, 5, 1)
    for layout in (sk, short_layout(kem, sk)):
        key = kem.load_secret_key(layout)
        assert key.h0.support().tolist() == sorted(np.frombuffer(sk[: 4 * kem.d], "<u4"))
        assert model.times_sparse(int.from_bytes(pk, "little"), key.h0.support(), kem.r) == int(
            key.h1
        )
        assert key.sigma == sk[-32:]
        assert bytes(key) == layout
        assert kem.decaps(key, ct) == kem.decaps(layout, ct) == ss
        secrets = kem.decaps_many([layout] * 2, [ct, damaged])
        assert list(map(bytes, secrets)) == [ss, model.short_hash(sk[-32:], damaged)]


def test_a_key_is_written_in_either_layout(kem, backend):
    kem = KEM(kem.level, version="5.1", backend=backend)
    _, sk, *_ = exchange(kem)
    long, short = kem.load_secret_key(sk), kem.load_secret_key(short_layout(kem, sk))
    assert long.to_bytes("short") == short.to_bytes("short") == short_layout(kem, sk)
    assert long.to_bytes("long") == sk
    positions = np.sort(np.frombuffer(sk[: 8 * kem.d], "<u4").reshape(2, -1))
    assert short.to_bytes("long") == replaced(sk, 0, positions.tobytes())
    with pytest.raises(ValueError, match="'layout' must be one of 'long', 'short'"):
        long.to_bytes("nist")


def test_a_batch_of_keys_is_written_in_either_layout():
    kem = KEM(1, version="5.1")
    sks = kem.keygen_many(3).secret_key
    short = kem.load_secret_key(sks).to_bytes("short")
    assert list(map(bytes, short)) == [short_layout(kem, bytes(sk)) for sk in sks]
    assert kem.load_secret_key(sks[:0]).to_bytes("short").shape == (0, 3114)


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize(("key_row", "text_row"), [(3, 10), (10, 3), (40, 63), (63, 64)])
def test_the_first_bad_row_is_that_of_any_argument(threads, key_row, text_row):
    kem = KEM(1, version="5.1", threads=threads)
    _, sk, ct, _ = exchange(kem)
    sks, cts = [sk] * 72, [ct] * 72
    sks[key_row], cts[text_row] = toggled(sk, 0, 1), toggled(ct, kem.sizes.public_key - 1, 0x80)
    culprit = "secret key" if key_row < text_row else "ciphertext"
    with pytest.raises(ValueError, match=f"row {min(key_row, text_row)}: the {culprit}"):
        kem.decaps_many(sks, cts)


def test_decapsulation_runs_the_decoder_of_its_level(backend):
    """The ciphertexts are disturbed so that the last steps decide whether m is found."""
    kem = KEM(1, version="5.1", backend=backend)
    ring, rng = kem.ring, random.Random(1)
    m = rng.randbytes(32)
    pk, sk = kem.keygen(rng.randbytes(64))
    key = kem.load_secret_key(sk)
    c0, c1 = kem.load_ciphertext(kem.encaps(pk, m + bytes(32)).ciphertext)
    e0, e1 = map(ring.from_support, model.error(m, kem.r, kem.t))
    noise = ring.from_bits(
        np.random.default_rng(1).random((24, kem.r)) < np.linspace(0.03, 0.12, 24)[:, None]
    )
    disturbed = c0 + noise / key.h0

    out = Decoder(kem.r, kem.d, kem.t, threshold="level1").decode(
        key.h0, key.h1, disturbed * key.h0
    )
    found = (out.e0 == e0) & (out.e1 == e1)
    assert found.any()
    assert not found.all()
    cts = [c.to_bytes() + c1 for c in disturbed]
    expected = [
        model.short_hash(m if ok else key.sigma, ct) for ok, ct in zip(found, cts, strict=True)
    ]
    assert list(map(bytes, kem.decaps_many(key, cts))) == expected


def test_padding_bits_raise(kem):
    pk, sk, ct, _ = exchange(kem)
    last = len(pk) - 1
    for bit in range(kem.r % 8, 8):
        with pytest.raises(ValueError, match=f"public key has a padding bit set.*byte {last}"):
            kem.encaps(toggled(pk, last, 1 << bit))
        with pytest.raises(ValueError, match="c0 has a padding bit set"):
            kem.decaps(sk, toggled(ct, last, 1 << bit))
    assert len(kem.decaps(sk, toggled(ct, last, 1 << kem.r % 8 - 1))) == 32


def test_damaged_secret_keys_raise(kem):
    pk, sk, ct, _ = exchange(kem)
    size, h0 = len(pk), 8 * kem.d
    short = short_layout(kem, sk)
    other_pk = exchange(kem, seed=1)[0]
    cases = [
        (replaced(sk, 0, kem.r.to_bytes(4, "little")), "index of h0 that is out of range"),
        (replaced(sk, h0 - 4, b"\xff" * 4), "index of h1 that is out of range"),
        (toggled(sk, 3, 0x80), "index of h0 that is out of range"),
        (toggled(sk, 0, 1), "indices of h0 are not"),
        (replaced(sk, 4 * kem.d, sk[4 * kem.d + 4 :][:4]), "indices of h1 are not"),
        (toggled(sk, h0, 1), "h0 does not have the weight"),
        (toggled(sk, h0 + size, 1), "h1 does not have the weight"),
        (toggled(sk, h0 + size - 1, 0x80), "padding bit set in h0"),
        (toggled(sk, h0 + 2 * size - 1, 0x80), "padding bit set in h1"),
        (toggled(sk, h0 + 3 * size - 1, 0x80), "padding bit set in the public key"),
        (replaced(sk, h0 + 2 * size, other_pk), "public key in it is not h1 / h0"),
        (toggled(short, 0, 1), "h0 does not have the weight"),
        (toggled(short, 2 * size - 1, 0x80), "padding bit set in h1"),
        (bytes(len(sk)), "weight"),
    ]
    for damaged, message in cases:
        for use in (kem.load_secret_key, lambda key: kem.decaps(key, ct)):
            with pytest.raises(ValueError, match=message) as caught:
                use(damaged)
            # No index or byte of the key: the only digits are those of "h0" and "h1".
            assert set(str(caught.value)) & set("23456789") == set()


def test_a_batch_names_its_bad_row():
    kem = KEM(1, version="5.1")
    pks, sks = kem.keygen_many(70)
    cts, _ = kem.encaps_many(pks)
    bad_pks, bad_sks, bad_cts = pks.copy(), sks.copy(), cts.copy()
    bad_pks[66, -1] |= 0x80
    bad_sks[67, 0] ^= 1
    bad_cts[9, -33] |= 0x80
    with pytest.raises(ValueError, match="row 66"):
        kem.encaps_many(bad_pks)
    with pytest.raises(ValueError, match="row 67"):
        kem.decaps_many(bad_sks, cts)
    with pytest.raises(ValueError, match="row 9"):
        kem.decaps_many(sks, bad_cts)


def test_a_shared_secret_is_no_ciphertext():
    kem = KEM(1, version="5.1")
    _, sk, _, ss = exchange(kem)
    with pytest.raises(ValueError, match="expected 1573 bytes"):
        kem.decaps(sk, ss)
