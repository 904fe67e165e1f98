"""The product, k-squaring and the inverse, against the peers and against each other."""

import timeit

import pytest

import gf2ring
from gf2ring import Poly, Ring
from gf2ring._core import backend as native

from . import targets
from .peers import rv
from .peers.fixed_sizes import hqc_avx2
from .peers.fixed_sizes import liboqs_ring as liboqs
from .peers.general import flint, galois, ntl, openssl
from .timing import Side, call

BIKE_SIZES = (12323, 24659, 40973)
HQC_SIZES = (17669, 35851, 57637)
BATCH = 64


def units(r, backend=None, *, seed, shape=BATCH, threads=1):
    return Ring(r, backend=backend, threads=threads).random(shape, unit=True, seed=seed)


def products(r, backend):
    """A batch of products, whose result is the first of them."""
    a, b = units(r, backend, seed=1), units(r, backend, seed=2)
    return call(lambda: a * b, per=BATCH, convert=lambda c: c[0].to_bytes())


def one_inverse(r, backend, method="auto"):
    a = units(r, backend, seed=1)[0]
    return call(lambda: a.inverse(method=method), convert=lambda c: c.to_bytes())


def peer_sides(operation, r, *operands):
    """The peers that run at r, fastest first. The Python ones are too slow for all sizes."""
    fixed = {"liboqs": liboqs, "HQC's AVX2": hqc_avx2}
    peers = {"RV's trees": rv} if operation == "product" and "avx512" in gf2ring.backends() else {}
    peers |= {name: peer for name, peer in fixed.items() if r in peer.levels}
    peers |= {"NTL": ntl, "OpenSSL": openssl}
    if r == BIKE_SIZES[0]:
        peers |= {"python-flint": flint, "galois": galois}
    data = [operand.to_bytes() for operand in operands]
    return {name: getattr(peer, operation)(r, *data) for name, peer in peers.items()}


@pytest.mark.parametrize("r", [*BIKE_SIZES, *HQC_SIZES])
def test_product(bench, fast_backends, r):
    a, b = units(r, seed=1)[0], units(r, seed=2)[0]
    ours = {backend: products(r, backend) for backend in fast_backends}
    peers = peer_sides("product", r, a, b)
    peer, scheme = ("HQC's AVX2", "HQC") if r in HQC_SIZES else ("liboqs", "BIKE")
    least = targets.against(peer, f"product, {scheme}", fast_backends[0])
    bench.versus("product", f"r = {r}", ours, peers, least, expect=(a * b).to_bytes())


@pytest.mark.parametrize("r", [*BIKE_SIZES, *HQC_SIZES])
def test_single_product(bench, fast_backends, r):
    a, b = units(r, seed=1, shape=2)
    name, peer = next(iter(peer_sides("product", r, a, b).items()))
    ours = {fast_backends[0]: call(lambda: a * b, convert=Poly.to_bytes)}
    least, expect = {(fast_backends[0], name): 2}, (a * b).to_bytes()
    bench.versus("product, one call each", f"r = {r}", ours, {name: peer}, least, expect=expect)


@pytest.mark.parametrize(("r", "gain"), [(17669, 1.15), (2**20, 1.4)])
def test_shared_operand(bench, r, gain):
    a, b = Ring(r).random((2, BATCH), seed=1)
    times = bench.race({"different": lambda: a * b, "same": lambda one=b[0]: a * one}, seconds=0.5)
    what = f"{BATCH} products by one element, against {BATCH} different ones"
    bench.record(what, f"r = {r}", times["different"] / times["same"], "x", at_least=gain)


@pytest.mark.parametrize("r", BIKE_SIZES)
def test_avx2_with_pclmulqdq_alone(bench, r):
    if not native.avx2_uses_vpclmul():
        pytest.skip("the rows for avx2 are with PCLMULQDQ alone already")
    native.set_avx2_uses_vpclmul(False)
    try:
        a, b = units(r, seed=1)[0], units(r, seed=2)[0]
        peer = {"liboqs": liboqs.product(r, a.to_bytes(), b.to_bytes())}
        ours = {"avx2": products(r, "avx2")}
        least = targets.against("liboqs", "product, BIKE", "avx2")
        bench.versus("product, PCLMULQDQ alone", f"r = {r}", ours, peer, least)
        peer = {"liboqs": liboqs.inverse(r, a.to_bytes())}
        bench.versus("inverse, PCLMULQDQ alone", f"r = {r}", {"avx2": one_inverse(r, "avx2")}, peer)
    finally:
        native.set_avx2_uses_vpclmul(True)


@pytest.mark.parametrize("r", BIKE_SIZES)
def test_inverse(bench, fast_backends, r):
    a = units(r, seed=1)[0]
    ours = {backend: one_inverse(r, backend) for backend in fast_backends}
    peers = peer_sides("inverse", r, a)
    least = targets.against("liboqs", "inverse", fast_backends[0], liboqs.levels[r])
    bench.versus("inverse", f"r = {r}", ours, peers, least, expect=a.inverse().to_bytes())


@pytest.mark.parametrize("r", BIKE_SIZES)
@pytest.mark.parametrize(
    ("method", "name", "peer"),
    [("fermat", "liboqs", liboqs), ("bernstein_yang", "NTL", ntl)],
    ids=["fermat", "bernstein_yang"],
)
def test_named_inverse(bench, fast_backends, r, method, name, peer):
    a = units(r, seed=1)[0]
    bench.versus(
        f"inverse, {method}",
        f"r = {r}",
        {backend: one_inverse(r, backend, method) for backend in fast_backends},
        {name: peer.inverse(r, a.to_bytes())},
        expect=a.inverse().to_bytes(),
    )


def record_in_products(bench, what, case, backend, seconds, product, at_most):
    target = at_most if backend == "avx512" else None
    bench.record(
        what, case, seconds / product, "products", backend=backend, seconds=seconds, at_most=target
    )


def chain_squarings(r):
    """Every k of DGK's Algorithm 2, for a prime r with 2 primitive."""
    bits = range(1, (r - 2).bit_length())
    return {2 ** (i - 1) for i in bits} | {(r - 2) % 2**i for i in bits if (r - 2) >> i & 1}


@pytest.mark.parametrize("r", BIKE_SIZES)
def test_ksquare(bench, fast_backends, r):
    for backend in fast_backends:
        a = units(r, backend, seed=1)
        sides = {k: call(lambda a=a, k=k: a.ksquare(k), per=BATCH) for k in chain_squarings(r)}
        times = bench.race({"product": products(r, backend), **sides}, seconds=0.04)
        k = max(sides, key=times.get)
        what, case = "slowest k-squaring of the chain", f"r = {r}, k = {k}"
        record_in_products(bench, what, case, backend, times[k], times["product"], at_most=1)


@pytest.mark.parametrize("r", BIKE_SIZES)
def test_batch_inverse(bench, fast_backends, r):
    for backend in fast_backends:
        a = units(r, backend, seed=1)
        times = bench.race({"inverse": call(a.inverse, per=BATCH), "product": products(r, backend)})
        assert (a * a.inverse() == 1).all()
        what = f"inverse in a batch of {BATCH}"
        record_in_products(bench, what, f"r = {r}", backend, *times.values(), at_most=3.5)


def test_call_overhead(bench):
    """At r = 61 the product is one instruction, so the whole call is overhead."""
    a, b = units(61, seed=1, shape=2)
    timer = timeit.Timer("a * b", globals={"a": a, "b": b})
    seconds = bench.race({"call": Side(timer.timeit)})["call"]
    bench.record("overhead of a * b", "r = 61", seconds, "s", at_most=0.6e-6)


@pytest.mark.parametrize(
    ("case", "operation"), [("product", lambda a: a * a[0]), ("inverse", lambda a: a.inverse())]
)
def test_two_threads(bench, case, operation):
    batches = {n: units(BIKE_SIZES[0], seed=1, shape=4096, threads=n) for n in (1, 2)}
    sides = {n: call(lambda a=a: operation(a), per=len(a)) for n, a in batches.items()}
    times = bench.race(sides, seconds=0.7)
    assert (sides[1].result() == sides[2].result()).all()
    bench.record(
        "two threads against one",
        f"{case}, 4096 at r = {BIKE_SIZES[0]}",
        times[1] / times[2],
        "x",
        backend=batches[2].ring.backend,
        seconds=times[2],
        at_least=1.8,
    )
