"""What every KEM does, whatever its scheme."""

import multiprocessing
import os
import pickle
import pickletools
import random
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gf2ring import bike, hqc
from gf2ring._core import backend as native
from signals import assert_stops

SCHEMES = {
    "bike-5.2": (bike.KEM, "5.2"),
    "bike-5.1": (bike.KEM, "5.1"),
    "hqc-5.1": (hqc.KEM, "5.1"),
    "hqc-5.0": (hqc.KEM, "5.0"),
    "hqc-2026-02": (hqc.KEM, "2026-02"),
}


@pytest.fixture(params=SCHEMES)
def make(request):
    scheme, version = SCHEMES[request.param]
    return lambda level=1, **options: scheme(level, **{"version": version, **options})


@pytest.fixture
def kem(make):
    return make()


def noise(*shape):
    return np.random.default_rng(shape).integers(0, 256, shape, np.uint8)


def batch(kem, n):
    pks, sks = kem.keygen_many(n, noise(n, kem.sizes.keygen_randomness))
    return pks, sks, *kem.encaps_many(pks, randomness=noise(n, kem.sizes.encaps_randomness))


@pytest.mark.parametrize("level", [1, 3, 5])
def test_exchange(make, level, backend):
    kem = make(level, backend=backend)
    keys = kem.keygen()
    sent = kem.encaps(keys.public_key)
    assert {type(value) for value in (*keys, *sent)} == {bytes}
    assert tuple(map(len, (*keys, *sent))) == kem.sizes[:4]
    assert kem.decaps(keys.secret_key, sent.ciphertext) == sent.shared_secret
    assert kem.decaps(kem.load_secret_key(keys.secret_key), sent.ciphertext) == sent.shared_secret
    assert kem.decaps(kem.keygen().secret_key, sent.ciphertext) != sent.shared_secret


@pytest.mark.parametrize("n", [1, 2, 5, 11, 21])  # two groups of 8 record and replay a shared key
def test_batches_equal_single_calls(make, backend, n):
    kem = make(backend=backend)
    pks, sks, cts, secrets = batch(kem, n)
    key_random, random = (noise(n, size) for size in kem.sizes[4:])
    to_first = kem.encaps_many(pks[0], n, random.tobytes())
    for i in range(n):
        assert kem.keygen(key_random[i]) == (pks[i].tobytes(), sks[i].tobytes())
        assert kem.encaps(pks[i], random[i]) == (cts[i].tobytes(), secrets[i].tobytes())
        assert kem.encaps(pks[0], random[i]) == tuple(rows[i].tobytes() for rows in to_first)

    cts[-1, 0] ^= 1
    secrets[-1] = list(kem.decaps(sks[-1], cts[-1]))
    assert np.array_equal(kem.decaps_many(sks, cts), secrets)
    for key in (sks[0], sks[:1], sks[0].tobytes(), kem.load_secret_key(sks[0])):
        assert np.array_equal(kem.decaps_many(key, to_first.ciphertext), to_first.shared_secret)


def test_threads_change_no_result(make):
    one, three = make(), make(threads=3)
    expected = batch(one, 150)
    assert all(map(np.array_equal, batch(three, 150), expected))
    _, sks, cts, secrets = expected
    assert np.array_equal(three.decaps_many(sks, cts), secrets)
    assert np.array_equal(one.decaps_many(sks, cts), secrets)


def test_forms_of_input(kem):
    pks, sks, cts, secrets = batch(kem, 3)
    for form in (bytes, bytearray, memoryview, lambda row: np.repeat(row, 2)[::2]):
        assert kem.decaps(form(sks[1]), form(cts[1])) == secrets[1].tobytes()
    for form in (list, np.asfortranarray, lambda rows: tuple(map(bytes, rows))):
        assert np.array_equal(kem.decaps_many(form(sks), form(cts)), secrets)
    assert np.array_equal(kem.decaps_many([kem.load_secret_key(sk) for sk in sks], cts), secrets)
    assert kem.encaps_many(pks[:1], 4).ciphertext.shape == (4, kem.sizes.ciphertext)


def test_what_was_loaded_stands_for_its_bytes(make, kem):
    pks, sks, cts, secrets = batch(kem, 3)
    keys, texts = list(map(kem.load_public_key, pks)), list(map(kem.load_ciphertext, cts))
    random = noise(3, kem.sizes.encaps_randomness)
    assert kem.encaps(keys[1], random[1]) == (bytes(cts[1]), bytes(secrets[1]))
    assert np.array_equal(kem.encaps_many(keys, randomness=random).ciphertext, cts)
    assert np.array_equal(kem.encaps_many(keys[2], 3, random).ciphertext[2], cts[2])
    assert kem.decaps(sks[1], texts[1]) == bytes(secrets[1])
    assert np.array_equal(kem.decaps_many(sks, texts), secrets)
    with pytest.raises(ValueError, match=f"r={kem.ring.r}"):
        kem.encaps(make(3).load_public_key(make(3).keygen().public_key))
    with pytest.raises(TypeError, match="not Ciphertext$"):
        kem.encaps(texts[0])


def test_a_batch_of_secret_keys(make):
    kem = make(threads=2)
    _, sks, cts, secrets = batch(kem, 70)
    keys = kem.load_secret_key(sks)
    names = ("h0", "h1") if isinstance(kem, bike.KEM) else ("h", "s", "x", "y")
    for i in (0, 9, -1):
        one = kem.load_secret_key(sks[i])
        assert all(getattr(keys, name)[i] == getattr(one, name) for name in names)
        assert (bytes(keys.sigma[i]), bytes(keys[i])) == (one.sigma, bytes(one))
    assert (len(keys), keys[5:8].shape, one.shape, bool(one)) == (70, (3,), (), True)
    sks[:] = 0  # the batch has its own copy
    assert np.array_equal(kem.decaps_many(pickle.loads(pickle.dumps(keys)), cts), secrets)
    assert repr(keys).startswith("<batch of 70 secret keys of ")
    assert kem.load_secret_key([one, one]).shape == (2,) and len(kem.load_secret_key([])) == 0
    with pytest.raises(ValueError, match="call decaps_many"):
        kem.decaps(keys, cts[0])


def test_empty_batches(kem):
    pks, sks = kem.keygen_many(0)
    cts, secrets = kem.encaps_many([])
    assert [rows.shape for rows in (pks, sks, cts, secrets)] == [(0, n) for n in kem.sizes[:4]]
    assert kem.decaps_many(sks, cts).shape == (0, 32)


def test_randomness_is_fresh(kem):
    pks, _ = kem.keygen_many(9)
    secrets = kem.encaps_many(pks[0], 9).shared_secret
    assert len(np.unique(pks, axis=0)) == len(np.unique(secrets, axis=0)) == 9
    assert kem.keygen() != kem.keygen()
    assert kem.encaps(pks[0]) != kem.encaps(pks[0])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_randomness_is_fresh_after_a_fork(make):
    kem = make(threads=2)
    pk = kem.keygen_many(100).public_key[0]

    def draw():
        return kem.keygen().public_key, kem.encaps(pk)[1], kem.keygen_many(100)[0][-1].tobytes()

    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(draw()))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # other tests leave threads
        child.start()
    assert ours.poll(60)
    assert all(a != b for a, b in zip(ours.recv(), draw(), strict=True))
    child.join()


def test_several_threads_with_small_stacks(make):
    kem = make(5)
    expected = batch(kem, 9)

    def work(_):
        pks, sks, cts, _ = batch(kem, 9)
        return pks, sks, cts, kem.decaps_many(sks, cts)

    usual = threading.stack_size(131072)
    try:
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(work, range(4)))
    finally:
        threading.stack_size(usual)
    assert all(all(map(np.array_equal, result, expected)) for result in results)


def test_a_signal_stops_a_batch(make):
    kem = make(5, backend="portable")
    pk = kem.keygen().public_key
    randomness = bytes(20_000 * kem.sizes.encaps_randomness)
    assert_stops(lambda: kem.encaps_many(pk, 20_000, randomness))


def test_one_operation_needs_under_a_megabyte_of_scratch(make, backend):
    kem = make(5, backend=backend)
    native.take_scratch_peak()
    pk, sk = kem.keygen()
    kem.decaps(sk, kem.encaps(pk).ciphertext)
    assert 0 < native.take_scratch_peak() < 10**6


def test_bad_parameters(make):
    with pytest.raises(ValueError, match="'level' must be one of 1, 3, 5, but is 128"):
        make(128)
    with pytest.raises(TypeError, match="'level' must be an integer, not bool"):
        make(True)
    with pytest.raises(ValueError, match="'version' must be one of .*'5.1'.* but is 5.1$"):
        make(version=5.1)
    with pytest.raises(TypeError, match="'version' has no default.* add version=.*'5.1'"):
        type(make())(1)
    assert type(make())(1, make().version) == make()
    with pytest.raises(ValueError, match="no backend 'sse'.*'portable'"):
        make(backend="sse")
    with pytest.raises(ValueError, match="'threads' must be"):
        make(threads=0)


def test_wrong_lengths(make, kem):
    pk, sk = kem.keygen()
    ct, ss = kem.encaps(pk)
    with pytest.raises(ValueError, match=f"32 bytes; expected {len(ct)} bytes.* a shared secret"):
        kem.decaps(sk, ss)
    with pytest.raises(ValueError, match=f"expected {len(pk)} bytes.* fits level 3, version"):
        kem.encaps(make(3).keygen().public_key)
    for call in (kem.load_secret_key, lambda short: kem.decaps(short, ct)):
        with pytest.raises(ValueError, match=f"'sk' has {len(sk) - 1} bytes; expected {len(sk)} "):
            call(sk[:-1])
    for call in (kem.keygen, lambda r: kem.encaps(pk, r), lambda r: kem.keygen_many(2, r)):
        with pytest.raises(ValueError, match="'randomness' has 0 bytes; expected"):
            call(b"")
    with pytest.raises(ValueError, match="row 1 of 'cts' has 32 bytes"):
        kem.decaps_many(sk, [ct, ss])
    with pytest.raises(ValueError, match="each row of 'pks' has 7 bytes"):
        kem.encaps_many(noise(2, 7))


def test_wrong_types_and_shapes(kem):
    pks, sks, cts, _ = batch(kem, 3)
    for error, message, call in [
        (TypeError, "bytes.fromhex", lambda: kem.encaps(pks[0].tobytes().hex())),
        (TypeError, "public_key or secret_key", lambda: kem.encaps(kem.keygen())),
        (TypeError, "public_key or secret_key", lambda: kem.load_secret_key(kem.keygen())),
        (TypeError, "ciphertext or shared", lambda: kem.decaps_many(sks, kem.encaps_many(pks))),
        (TypeError, "dtype uint8, not int64", lambda: kem.encaps(pks[0].astype(np.int64))),
        (TypeError, "not int", lambda: kem.keygen(32)),
        (ValueError, "call encaps_many", lambda: kem.encaps(pks)),
        (ValueError, "'n' must say how many", lambda: kem.encaps_many(pks[0])),
        (ValueError, "it is 2 for 3 keys", lambda: kem.encaps_many(pks, 2)),
        (ValueError, "3 ciphertexts need .* not 2", lambda: kem.decaps_many(sks[:2], cts)),
        (ValueError, "a row for each", lambda: kem.decaps_many(sks[0], cts[0])),
        (ValueError, "'n' must be from 0", lambda: kem.keygen_many(-1)),
        (MemoryError, "make it in parts", lambda: kem.keygen_many(10**12)),
    ]:
        with pytest.raises(error, match=message):
            call()


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_names_its_first_bad_row(make, threads):
    kem = make(threads=threads)
    pks = np.tile(np.frombuffer(kem.keygen().public_key, np.uint8), (200, 1))
    pks[[77, 80, 199], -1] |= 0x80
    with pytest.raises(ValueError, match="row 77: .*padding bit"):
        kem.encaps_many(pks)
    with pytest.raises(ValueError, match="^(?!row).*padding bit"):
        kem.encaps_many(pks[77], 3)


def test_a_prepared_key_keeps_to_its_level(make, kem):
    pk, sk = kem.keygen()
    ct, ss = kem.encaps(pk)
    key = kem.load_secret_key(sk)
    assert make(backend="portable").decaps(key, ct) == ss
    other = make(3)
    with pytest.raises(ValueError, match="the key is for .* level 1.* but this is .* level 3"):
        other.decaps(key, bytes(other.sizes.ciphertext))


def test_no_repr_shows_a_secret(kem):
    keys = kem.keygen()
    pk_size, sk_size, ct_size = kem.sizes[:3]
    assert repr(keys) == f"KeyPair(public_key=<{pk_size} bytes>, secret_key=<{sk_size} bytes>)"
    assert str(kem.encaps_many(keys.public_key, 2)) == (
        f"Encapsulation(ciphertext=<2 x {ct_size} bytes>, shared_secret=<2 x 32 bytes>)"
    )
    assert repr(kem.load_secret_key(keys.secret_key)) == repr(kem.load_secret_key(kem.keygen()[1]))


def test_repr_of_a_pair_with_a_replaced_field(kem):
    keys = kem.keygen()
    prepared = keys._replace(secret_key=kem.load_secret_key(keys.secret_key))
    assert repr(prepared).endswith(" bytes>, secret_key=<SecretKey>)")
    assert repr(keys._replace(secret_key=keys.secret_key.hex())).endswith("secret_key=<str>)")


def test_pickles(make):
    kem = make(backend="portable", threads=2)
    keys = kem.keygen(random.Random(1).randbytes(kem.sizes.keygen_randomness))
    sent = kem.encaps(keys.public_key)
    data = pickle.dumps((kem, keys, sent, kem.load_secret_key(keys.secret_key)))
    names = [arg for _, arg, _ in pickletools.genops(data) if isinstance(arg, str)]
    assert not [name for name in names if name.startswith("_") or "._" in name]

    again, same_keys, same_sent, key = pickle.loads(data)
    assert (again, hash(again), again.threads, again.backend) == (kem, hash(kem), 2, "portable")
    assert (same_keys, same_sent, bytes(key)) == (keys, sent, keys.secret_key)
    assert again.decaps(key, sent.ciphertext) == sent.shared_secret


def stored_pickle(backend=b"portable", format=b"1"):
    """A pickle of format 1, which every later release must open."""
    return (
        b"\x80\x02cgf2ring.hqc\nKEM\n)\x81(Vformat\nI%s\nVlevel\nI3\nVversion\nV5.0\n"
        b"Vbackend\nV%s\nVthreads\nI2\ndb." % (format, backend)
    )


def test_stored_pickles():
    kem = pickle.loads(stored_pickle())
    assert repr(kem) == "hqc.KEM(3, version='5.0', backend='portable', threads=2)"
    with pytest.warns(RuntimeWarning, match="'sve' is not usable"):
        assert pickle.loads(stored_pickle(backend=b"sve")) == hqc.KEM(3, version="5.0")
    with pytest.raises(ValueError, match="KEM has format version 2.*upgrade"):
        pickle.loads(stored_pickle(format=b"2"))
