"""Following the advice of an error gives the right answer.

A row has a call that is refused, the advice in its message, and a true statement that follows it.
"""

import functools
import re

import numpy as np
import pytest
import sympy
from matplotlib.figure import Figure

from gf2ring import Ring, bike, experiments, explore, hqc, leda, mdpc, reference, stack

R = Ring(7)
x = R.x
a, b = R("1 + x + x^3"), R("1 + x + x^2")  # a divides x^7 - 1, and b is a unit
v = stack([a, b])
A = R.from_supports([[[0], [1]], [[], [2]]])  # the rows (1, x) and (0, x^2)

ELEMENTS = [
    ("R(11)", "R.from_int if bit i is x^i", "R.from_int(11) == a"),
    ("a + 3", "R.x ** n for a power", "a + R.x ** 3 == R('1 + x')"),
    ("R(sympy.Integer(11))", "call from_int", "R.from_int(sympy.Integer(11)) == a"),
    ("R([0, 1, 3])", "R.from_support for positions", "R.from_support([0, 1, 3]) == a"),
    ("R(a.bits())", "R.from_bits for coefficients", "R.from_bits(a.bits()) == a"),
    ("R(bytes([11]))", "R.from_bytes", "R.from_bytes(bytes([11])) == a"),
    ("R.from_bits([0, 1, 3])", "positions use R.from_support", "R.from_support([0, 1, 3]) == a"),
    ("R.from_support(a.bits() > 0)", "use R.from_bits", "R.from_bits(a.bits() > 0) == a"),
    ("R.from_support(a)", "R(poly) or poly.support()", "R.from_support(a.support()) == R(a)"),
    (
        "R.from_support([[0], []])",
        "use R.from_supports",
        "R.from_supports([[0], []]) == R.eye(2)[0]",
    ),
    ("R.from_bits('1101000')", "R.parse for text", "R.parse('1101000', 'bits') == a"),
    ("R.from_bytes('0b')", "R.parse(text, 'hex')", "R.parse('0b', 'hex') == a"),
    ("R.from_shifts([-8])", "for x^-k write -k % r", "R.from_shifts([-8 % 7]) * x**8 == 1"),
    ("R.from_shifts([-8])", "use R.one.shift", "R.one.shift([-8]) * x**8 == 1"),
    ("stack([])", "R.zeros(0)", "R.zeros(0).shape == (0,)"),
    ("a + [0, 1]", "with R.from_support", "a + R.from_support([0, 1]) == x**3"),
    ("a == [1, 1, 0, 1, 0, 0, 0]", "compare it with a.bits()", "a.bits() == [1, 1, 0, 1, 0, 0, 0]"),
    ("a.gcd('x^2 + x + 1')", "convert it with R(...)", "a.gcd(R('x^2 + x + 1')) == 1"),
    ("a ^ 2", "** for a power", "a ** 2 == R('1 + x^2 + x^6')"),
    ("a ^ b", "+ for a sum", "int(a + b) == 0b1011 ^ 0b111"),
    ("a | b", "a + b + (a & b)", "int(a + b + (a & b)) == 0b1011 | 0b111"),
    ("a << 5", "a.shift(k) rotates", "a.shift(5) == R('x^5 + x^6 + x')"),
    ("a << 5", "int(a) << k", "int(a) << 5 == 0b1011_00000"),
    ("~b", "a.inverse()", "b.inverse() * b == 1"),
    ("~a", "add the element of all ones", "int(a + R.from_int(127)) == ~0b1011 & 127"),
    ("a // R('x^7 + 1')", "use a.cofactor()", "a.cofactor() == R('x^4 + x^2 + x + 1')"),
    ("1 / v", "Test with is_unit()", "v.is_unit() == [False, True]"),
    ("1 / (a * b)", "find the factor with gcd()", "(a * b).gcd() == a"),
    ("len(a)", ".r or .weight", "(a.r, a.weight) == (7, 3)"),
    ("list(a)", ".support()", "a.support() == [0, 1, 3]"),
    ("a[3]", ".coefficient(i)", "a.coefficient(3) == 1"),
    ("v[b]", "batch == a for a mask", "v[v == b].support().tolist() == [[0, 1, 2]]"),
    ("bool(v)", "(a != 0).any() or .all()", "(A != 0).any() and not (A != 0).all()"),
    ("A.support()", "use supports()", "[s.tolist() for s in A.supports()[1]] == [[], [2]]"),
    ("v.to_sympy()", "call it on each", "[e.to_sympy().degree() for e in v] == [3, 2]"),
    ("np.flip(a)", "a.conjugate().shift(-1)", "a.conjugate().shift(-1).bits() == a.bits()[::-1]"),
    ("np.roll(a, 5)", "a.shift(k)", "a.shift(5).bits() == np.roll(a.bits(), 5)"),
    ("np.take(a, [2, 3])", "a.coefficient(i)", "a.coefficient([2, 3]) == [0, 1]"),
    ("np.sum(v)", "a.sum", "v.sum() == R('x^2 + x^3')"),
    ("np.prod(v)", "a.prod", "v.prod() == R('1 + x^4 + x^5')"),
    ("np.count_nonzero(a)", "a.weight", "a.weight == 3"),
    ("np.where(A, A, x)", "compare: a != 0", "np.where(A != 0, A, x).degree == [[0, 1], [1, 2]]"),
]

MATRICES = [
    ("A @ x", "use *", "(A * x).degree == [[1, 2], [-1, 3]]"),
    ("np.dot(A, A)", "@", "(A @ A)[0, 1] == R('x + x^3')"),
    ("A @ [x, x]", "stack([a, b])", "(A @ stack([x, x])).degree == [2, 3]"),
    ("solve(A, [x, x])", "stack([a, b])", "A @ solve(A, stack([x, x])) == x"),
    ("R([a, b])", "stack([a, b])", "stack([a, b]).degree == [3, 2]"),
    ("matrix_rank([[a, a]])", "np.block([[a, b], [c, d]])", "matrix_rank(np.block([[a, a]])) == 4"),
    ("inv([[b, a], [a, b]])", "np.block", "det(np.block([[b, a], [a, b]])) == a**2 + b**2"),
    ("solve(A, np.eye(2))", "R.eye(n)", "solve(A, R.eye(2)).degree == [[0, 6], [-1, 5]]"),
    ("inv(v)", "a.inverse() inverts each element", "v[1:].inverse() * b == 1"),
    ("inv(np.diag(v))", "np.linalg.det(A).is_unit()", "not np.linalg.det(np.diag(v)).is_unit()"),
    ("matrix_power(v, 2)", "a ** n raises each element", "(v ** 2).degree == [6, 4]"),
    ("solve(v, x)", "pass a[None]", "v @ solve(v[None], x[None]) == x"),
    (
        "solve(v, v * x)",
        "a[:, None, None] and b[:, None, None]",
        "v * solve(v[:, None, None], (v * x)[:, None, None])[:, 0, 0] == v * x",
    ),
    (
        "solve(A, stack([v] * 3))",
        "pass b[..., None]",
        "solve(A, stack([A @ v] * 3)[..., None])[..., 0] == v",
    ),
    (
        "np.linalg.pinv(A)",
        "np.swapaxes(A, -1, -2)",
        "np.swapaxes(A[None], -1, -2).degree.tolist() == [[[0, -1], [1, 2]]]",
    ),
    (
        "v.circulant(sparse=True)",
        "call block_circulant",
        "v.block_circulant(sparse=True).toarray() == np.hstack([a.circulant(), b.circulant()])",
    ),
    (
        "A[None].block_circulant(sparse=True)",
        "one matrix at a time",
        "A.block_circulant(sparse=True).toarray() == A[None].block_circulant()[0]",
    ),
]

# `long` is 1 + x^3 + x^(r / 2) at r = 2^23. Formulas are compared with the call in a short ring.
LONG_RINGS = [
    ("long.mul_sparse(long)", "use *", "(long * long).support() == [6]"),
    ("long.to_sympy()", "use int(a)", "int(long) == 1 | 8 | 1 << 2**22"),
    ("long.circulant()", "pass sparse=True", "long.circulant(sparse=True)[1, 4] == 1"),
    (
        "long.correlate(long)",
        "(a & b.shift(-j)).weight is its entry j",
        "[(a & b.shift(-j)).weight for j in range(7)] == a.correlate(b)",
    ),
    (
        "mdpc.counters(long, long)",
        "(h & syndrome.shift(-j)).weight is counter j",
        "[(a & b.shift(-j)).weight for j in range(7)] == mdpc.counters(a, b)",
    ),
    (
        "long.distance_spectrum()",
        "for 0 < j < r / 2, (a & a.shift(j)).weight",
        "[(b & b.shift(j)).weight for j in (1, 2, 3)] == b.distance_spectrum()[1:]",
    ),
    (
        "Ring(2**19).factors()",
        "a.gcd() and a.cofactor()",
        "Ring(2**19)('x^3 + 1').gcd().support() == [0, 1]",
    ),
]

CODE = {"r": 587, "d": 15, "t": 6}
keys = Ring(587).random((2, 2), weight=15, seed=1)
errors = mdpc.random_error(Ring(587), 6, shape=2, seed=1)
syndromes = (keys * errors).sum(-1)
decoder = functools.partial(mdpc.Decoder, **CODE)
rule = functools.partial(mdpc.Threshold, name="own")
run = functools.partial(experiments.dfr, **CODE, trials=20, seed=1, workers=1, progress=False)


def decodes(decoder):
    return (decoder.decode(keys, syndromes).error == errors).all()


DECODERS = [
    (
        "mdpc.counters(keys, syndromes)",
        "pass syndrome[..., None]",
        "mdpc.counters(keys, syndromes[..., None])[1, 0] == keys[1, 0].correlate(syndromes[1])",
    ),
    (
        "mdpc.counters(keys, syndromes)",
        "pass syndrome[None]",
        "mdpc.counters(keys, syndromes[None])[1, 0] == keys[1, 0].correlate(syndromes[0])",
    ),
    (
        "mdpc.counters([a, b], a)",
        "stack([a, b])",
        "mdpc.counters(stack([a, b]), a)[:, 0] == [3, 2]",
    ),
    (
        "mdpc.counters([0, 1, 3], a)",
        "Ring(r).from_support",
        "mdpc.counters(Ring(7).from_support([0, 1, 3]), a) == [3, 1, 1, 1, 1, 1, 1]",
    ),
    ("mdpc.key_statistics(b)", "pass [h]", "mdpc.key_statistics([b]).type2 == 2"),
    (
        "bike.Decoder(**CODE, blocks=3)",
        "use mdpc.Decoder",
        "mdpc.Decoder(**CODE, blocks=3, algorithm='bf_max').blocks == 3",
    ),
    (
        "decoder()",
        "Threshold.fitted(r, d, t)",
        "decodes(decoder(threshold=mdpc.Threshold.fitted(**CODE)))",
    ),
    ("rule(11)", "threshold=36", "decodes(decoder(threshold=11))"),
    (
        "decoder(algorithm='bf_max', threshold=11)",
        "leave it out",
        "decodes(decoder(algorithm='bf_max'))",
    ),
    (
        "decoder(algorithm='bf_max', gray_margin=2)",
        "choose 'bgf'",
        "decodes(decoder(algorithm='bgf', threshold=11, gray_margin=2))",
    ),
    (
        "decoder(algorithm='bf_max', draw_seed=1)",
        "without ties='random'",
        "decodes(decoder(algorithm='bf_max', ties='random', draw_seed=1))",
    ),
    (
        "decoder(threshold=11, gray_margn=2)",
        "Did you mean 'gray_margin'",
        "decoder(threshold=11, gray_margin=2).gray_margin == 2",
    ),
    (
        "mdpc.Decoder(2**22, 2**20, 1, algorithm='sum_product', iterations=1)",
        "such as 'bf_max'",
        "mdpc.Decoder(2**22, 2**20, 1, algorithm='bf_max').d == 2**20",
    ),
    (
        "decodes(decoder(threshold='model', model_errors='true'))",
        "use experiments.dfr",
        "run(threshold='model', model_errors='true').failures.tolist() == [0]",
    ),
    (
        "rule(lambda s: s.weight / 4)([30])",
        "np.ceil(x).astype(int)",
        "rule(lambda s: np.ceil(s.weight / 4).astype(int))([30]) == [8]",
    ),
    (
        "rule(lambda s: s.weight // s.d)([30])",
        "rule(weights, d=...)",
        "rule(lambda s: s.weight // s.d)([30], d=15) == [2]",
    ),
    (
        "run(threshold=11, iteration=3)",
        "Did you mean 'iterations'",
        "run(threshold=11, iterations=3).failures.tolist() == [0]",
    ),
]

kem = bike.KEM(1, version="5.2")
pair = kem.keygen(bytes(kem.sizes.keygen_randomness))
pk, sk = pair
coins = bytes(kem.sizes.encaps_randomness)
sent = kem.encaps(pk, coins)
ct, ss = sent
slow = decoder(algorithm="step_by_step", threshold=11)
plain = reference.BIKE(decoder=slow, version="5.2")


def agrees(kem):
    pk, sk = kem.keygen(bytes(kem.sizes.keygen_randomness))
    ct, ss = kem.encaps(pk, bytes(kem.sizes.encaps_randomness))
    return kem.decaps(sk, ct) == ss


SCHEMES = [
    (
        "leda.Preset(1, 2, 587, 15, 6).keygen(test=True)",
        "leda.keygen with a 'tau'",
        "leda.keygen(587, 2, 15, seed=1, tau=1).secret.weight == 15",
    ),
    ("bike.KEM(1)", "add version='5.2'", "agrees(bike.KEM(1, version='5.2'))"),
    (
        "hqc.KEM(1)",
        "take '5.0'",
        "hqc.failure_rate(n=17669, w=66, wr=hqc.KEM(1, '5.0').wr, n1=46, n2=384, k=16) < -128",
    ),
    ("kem.encaps(pair)", "fields, public_key", "kem.encaps(pair.public_key, coins) == sent"),
    ("kem.decaps(pair, ct)", "or secret_key", "kem.decaps(pair.secret_key, ct) == ss"),
    ("kem.decaps(sk, sent)", "fields, ciphertext", "kem.decaps(sk, sent.ciphertext) == ss"),
    ("kem.decaps(sk.hex(), ct)", "bytes.fromhex", "kem.decaps(bytes.fromhex(sk.hex()), ct) == ss"),
    (
        "kem.decaps(kem.load_secret_key([sk]), ct)",
        "call decaps_many",
        "bytes(kem.decaps_many(kem.load_secret_key([sk]), [ct])) == ss",
    ),
    (
        "kem.encaps(kem.load_public_key(pk)[None])",
        "call encaps_many",
        "kem.decaps_many(sk, (out := kem.encaps_many(kem.load_public_key(pk)[None]))[0]) == out[1]",
    ),
    (
        "bytes(kem.load_secret_key([sk]))",
        "bytes(keys[0])",
        "bytes(kem.load_secret_key([sk])[0]) == sk",
    ),
    (
        "bike.KEM(decoder(threshold=11), version='5.2')",
        "decoder=...",
        "agrees(bike.KEM(decoder=decoder(threshold=11), version='5.2'))",
    ),
    (
        "bike.KEM(decoder=slow, version='5.2')",
        "algorithm='bike_flip' with threshold=Threshold.fitted(r, d, t) and a 'delta'",
        "agrees(bike.KEM(version='5.2', decoder=decoder("
        "algorithm='bike_flip', threshold=mdpc.Threshold.fitted(**CODE), delta=1)))",
    ),
    (
        "bike.KEM(decoder=slow, version='5.2')",
        "in reference.BIKE",
        "agrees(plain)",
    ),
    (
        "hqc.KEM(1, '5.0', n=17671)",
        "explore.block_sizes",
        "agrees(hqc.KEM(1, '5.0', n=explore.block_sizes(17671, 17800).r[0]))",
    ),
    (
        "leda.keygen(101, 2, 5, seed=1, tau=5)",
        "lower 'tau'",
        "leda.keygen(101, 2, 5, seed=1, tau=1).secret.weight == 5",
    ),
]

sweep = functools.partial(experiments.sweep, trials=4, seed=1, workers=1, progress=False)


def count(seed, n, table=None):
    return {"hits": n * table["key"]}


def throws(seed, n):
    return {"sum": np.random.default_rng(seed).random(n).sum()}


EXPERIMENTS = [
    (
        "sweep(lambda seed, n: throws(None, n))",
        "np.random.default_rng(seed)",
        "sweep(throws)['sum'].tolist() == sweep(throws)['sum'].tolist()",
    ),
    (
        "run(threshold=11, keys='filtered:2')",
        "Give the filter a larger number",
        "run(threshold=11, keys='filtered:5').failures.tolist() == [0]",
    ),
    (
        "experiments.timing(plain, 'keygen', backends='portable')",
        "leave out 'backends'",
        "experiments.timing(plain, 'keygen').r.tolist() == [587]",
    ),
    (
        "explore.splits(587)",
        "pass Ring(r, mul=...)",
        "len(explore.splits(Ring(587, mul='karatsuba'))) > 0",
    ),
    (
        "explore.plot_trace(traces)",
        "trace[i] for a batch",
        "explore.plot_trace(traces[1], Figure().subplots()).lines[0].get_ydata()[-1] == 0",
    ),
    (
        "sweep(count, table=[{'key': 2}])",
        "functools.partial",
        "sweep(functools.partial(count, table={'key': 2})).hits.tolist() == [8]",
    ),
    (
        "sweep(lambda seed, n: n)",
        "{'failures': 3}",
        "sweep(lambda seed, n: {'failures': n}).failures.tolist() == [4]",
    ),
    (
        "explore.schedule(12)",
        "explore.block_sizes(low, high)",
        "explore.schedule(explore.block_sizes(12, 20).r[0]).op.tolist().count('mul') == 5",
    ),
    (
        "explore.recommend(14, 18)",
        "Widen the range",
        "explore.recommend(14, 19).r.tolist() == [19]",
    ),
]


@pytest.fixture(scope="module")
def names():
    modules = {m.__name__.split(".")[-1]: m for m in (sympy, explore, hqc, leda)}
    long = Ring(2**23).from_support([0, 3, 2**22])
    traces = decoder(threshold=11).decode(keys, syndromes, trace=True).trace
    own = {"long": long, "traces": traces, "Figure": Figure}
    return vars(np.linalg) | globals() | modules | own


@pytest.mark.parametrize(
    ("refused", "advice", "followed"),
    ELEMENTS + MATRICES + LONG_RINGS + DECODERS + SCHEMES + EXPERIMENTS,
)
def test_advice(names, refused, advice, followed):
    with pytest.raises(Exception, match=re.escape(advice)):
        eval(refused, names)
    truth = np.asarray(eval(followed, names))
    assert truth.dtype == bool and truth.size and truth.all()
