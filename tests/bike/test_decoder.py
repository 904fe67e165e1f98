import pickle
import random
from pathlib import Path

import numpy as np
import pytest

import gf2ring
from bike import model
from gf2ring import Ring
from gf2ring.bike import Decoder, Threshold
from mdpc import decoder_model

ALGORITHMS = {
    "bgf": {},
    "bg": {"iterations": 3, "gray_margin": 1, "masked_threshold": 6},
    "classic": {"iterations": 6},
    "backflip": {"iterations": 12, "lifetime": (1.2, 1.0)},
    "bike_flip": {"delta": 1},
}


def sloped(state):
    return 6 + state.weight // 40 + state.initial_weight % 2 - state.step % 2


def instances(ring, d, t, count, seed=0):
    """Return keys, and syndromes of errors of weight t."""
    rng = random.Random(seed)
    h0, h1 = ring.from_support([[rng.sample(range(ring.r), d) for _ in range(count)] for _ in "01"])
    bits = np.zeros((count, 2 * ring.r), np.uint8)
    for row in bits:
        row[rng.sample(range(2 * ring.r), t)] = 1
    e0, e1 = ring.from_bits(bits[:, : ring.r]), ring.from_bits(bits[:, ring.r :])
    return h0, h1, e0 * h0 + e1 * h1


def check_against_model(h0, h1, syndromes, r, d, t, **options):
    """Compare every backend with the plain model, and return which trials succeeded."""
    decoders = [Decoder(r, d, t, backend=name, **options) for name in gf2ring.backends()]
    outputs = [decoder.decode(h0, h1, syndromes, trace=True) for decoder in decoders]
    decoder = decoders[0]
    for i, syndrome in enumerate(syndromes):
        h = [h0[i].support(), h1[i].support()]
        steps = decoder_model.decode(decoder, h, syndrome.bits())
        measured = ["threshold", "flips", "syndrome_weight"]
        trace = [tuple(step[name] for name in measured) for step in steps]
        kinds = decoder_model.step_kinds(decoder.algorithm, decoder.iterations)
        for out in outputs:
            assert out.trace[i][measured].tolist() == trace
            assert np.array_equal([*out.e0[i].bits(), *out.e1[i].bits()], steps[-1]["estimate"])
            assert out.success[i] == (trace[-1][2] == 0)
            assert out.trace[i].kind.tolist() == kinds
    return outputs[0].success


@pytest.mark.parametrize("threshold", ["model", Threshold(sloped, name="sloped")], ids=str)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_follows_the_model_through_successes_and_failures(algorithm, threshold):
    options = {"algorithm": algorithm, "threshold": threshold, **ALGORITHMS[algorithm]}
    outcomes = {
        bool(success)
        for t in (4, 9, 16)
        for success in check_against_model(*instances(Ring(227), 11, t, 6), 227, 11, t, **options)
    }
    assert outcomes == {True, False}


@pytest.mark.parametrize(("level", "d"), [(1, 23), (3, 29), (5, 33)])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_level_rules_follow_the_model(algorithm, level, d):
    options = {"algorithm": algorithm, "threshold": f"level{level}", "iterations": 5}
    for t in (5, 22):
        check_against_model(*instances(Ring(613), d, t, 1, seed=level), 613, d, t, **options)


@pytest.mark.parametrize("level", model.LEVELS)
@pytest.mark.parametrize("algorithm", ["classic", "bike_flip"])
def test_level_thresholds_are_exact_on_both_sides_of_every_jump(algorithm, level):
    r = model.LEVELS[level][0]
    rule = [decoder_model.level_rule(level, algorithm, 1, weight) for weight in range(r + 1)]
    halves = np.array([-(-2 * value // 1) for value in rule])
    jumps = np.flatnonzero(np.diff(halves))
    weights = np.concatenate([jumps, jumps + 1])
    ring = Ring(r)
    syndromes = ring.from_bits(np.arange(r) < weights[:, None])
    options = {"delta": 0} if algorithm == "bike_flip" else {}
    decoder = Decoder(
        r, 1, 1, threshold=f"level{level}", algorithm=algorithm, iterations=1, **options
    )
    trace = decoder.decode(ring.one, ring.one, syndromes, trace=True).trace
    assert trace.threshold[:, 0].tolist() == ((halves[weights] + 1) // 2).tolist()


@pytest.mark.parametrize(
    ("r", "d"), [(2, 1), (2, 2), (7, 7), (63, 8), (64, 15), (65, 16), (511, 3), (512, 4), (513, 5)]
)
@pytest.mark.parametrize("value", [-5, 0, 1, 3, 17, 2**28])
def test_any_size_and_any_threshold(r, d, value):
    threshold = Threshold(lambda state: value, name="fixed")
    check_against_model(*instances(Ring(r), d, 1, 2), r, d, 1, threshold=threshold, iterations=2)


SUPPORTS = {
    "lowest": lambda r, d: range(d),
    "highest": lambda r, d: range(r - d, r),
    "both ends": lambda r, d: [*range(d // 2), *range(r - d + d // 2, r)],
    "around the stops": lambda r, d: sorted(range(r), key=lambda p: (p + 1) % 1016)[:d],
    "random": lambda r, d: random.Random(r).sample(range(r), d),
}


@pytest.mark.parametrize(
    ("r", "d"),
    # The edges of the walk: its least size, a new stop, no padding, its greatest weight.
    [
        (1024, 9), (1025, 9), (3060, 15), (3061, 3), (1536, 254), (1700, 255), (20481, 255),  # avx2
        (8704, 9), (8705, 9), (9144, 64), (9145, 127), (9216, 255), (9217, 256), (70001, 40),
    ],
)  # fmt: skip
def test_counters_of_extreme_keys_at_large_sizes(backend, r, d):
    ring = Ring(r)
    keys = ring.from_support([list(support(r, d)) for support in SUPPORTS.values()])
    rng = np.random.default_rng(d)
    for density, value in ((0.5, d // 2), (0.995, d)):
        bits = (rng.random(r) < density).astype(np.uint8)
        decoder = Decoder(
            r, d, 1, threshold=Threshold(lambda state, value=value: value, name="fixed"),
            algorithm="classic", iterations=1, backend=backend,
        )  # fmt: skip
        syndrome = ring.from_bits(bits)
        out = decoder.decode(keys, keys[::-1], syndrome, trace=True)
        counters = [sum(np.roll(bits, -p).astype(np.int16) for p in h.support()) for h in keys]
        assert np.array_equal(out.e0.bits(), np.array(counters) >= value)
        assert (out.e1 == out.e0[::-1]).all()
        residual = syndrome + out.e0 * keys + out.e1 * keys[::-1]
        assert out.trace.syndrome_weight[:, 0].tolist() == residual.weight.tolist()
        assert (Ring(r, backend=backend)(syndrome).mul_sparse(keys) == syndrome * keys).all()


@pytest.mark.parametrize("threshold", ["model", Threshold(sloped, name="sloped")], ids=str)
def test_arguments_broadcast(threshold):
    h0, h1, syndromes = instances(Ring(227), 11, 5, 4)
    decoder = Decoder(227, 11, 5, threshold=threshold)
    out = decoder.decode(h0[:3].reshape(3, 1), h1[0], syndromes, trace=True)
    assert (out.e0.shape, out.success.shape, out.trace.shape) == ((3, 4), (3, 4), (3, 4, 7))
    for i, j in np.ndindex(3, 4):
        one = decoder.decode(h0[i], h1[0], syndromes[j], trace=True)
        assert type(one.success) is bool
        assert (one.e0, one.e1, one.success) == (out.e0[i, j], out.e1[i, j], out.success[i, j])
        assert one.trace.tolist() == out.trace[i, j].tolist()
    empty = decoder.decode(h0[0], h1[0], syndromes[:0], trace=True)
    assert (empty.e0.shape, empty.trace.shape) == ((0,), (0, 7))
    assert decoder.decode(h0, h1, syndromes).trace is None


def test_a_rule_sees_many_unfinished_trials_at_once():
    seen = []

    def rule(state):
        seen.append((state.step, state.weight.size))
        assert (state.r, state.d, state.t) == (12323, 71, 134)
        assert state.weight.dtype == state.initial_weight.dtype == np.int64
        assert state.weight.all()
        return np.maximum((1353000000 + 697220 * state.weight) // 10**8, 36)

    h0, h1, syndromes = instances(Ring(12323), 71, 134, 1)
    syndromes = gf2ring.stack([syndromes[0].shift(k) for k in range(300)] + [Ring(12323).zero])
    own, built_in = (
        Decoder(12323, 71, 134, threshold=threshold).decode(h0, h1, syndromes, trace=True)
        for threshold in (Threshold(rule, name="mine"), "level1")
    )
    assert own.trace.tolist() == built_in.trace.tolist()
    assert (own.e0 == built_in.e0).all()
    first_calls = [size for step, size in seen if step == 0]
    assert sum(first_calls) == 300
    assert max(first_calls) > 100
    assert not {1, 2} & {step for step, _ in seen}


@pytest.mark.parametrize(
    ("rule", "error", "message"),
    [
        (lambda state: state.weight / 2, TypeError, "must return integers.*float64"),
        (lambda state: 8.0, TypeError, "must return integers"),
        (lambda state: None, TypeError, "returned None"),
        (lambda state: state.weight > 0, TypeError, "must return integers"),
        (lambda state: [8, 8, 8], ValueError, r"shape \(2,\).*shape \(3,\)"),
        (lambda state: 1 // 0, ZeroDivisionError, "zero"),
    ],
)
def test_a_bad_rule_raises(rule, error, message):
    decoder = Decoder(227, 11, 5, threshold=Threshold(rule, name="bad"))
    with pytest.raises(error, match=message):
        decoder.decode(*instances(Ring(227), 11, 5, 2))


def test_a_huge_threshold_flips_nothing():
    for value in (np.uint64(2**64 - 1), 2**32):
        decoder = Decoder(227, 11, 5, threshold=Threshold(lambda state, v=value: v, name="never"))
        assert not decoder.decode(*instances(Ring(227), 11, 5, 2), trace=True).trace.flips.any()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"d": 228}, ValueError, "'d'.*at most r=227"),
        ({"t": 455}, ValueError, "'t'.*at most 2r=454"),
        ({"t": 0}, ValueError, "'t'"),
        ({"r": 227.0}, TypeError, "'r'"),
        ({"threshold": "level2"}, ValueError, "'level1', 'level3', 'level5', 'model'"),
        ({"threshold": sloped}, TypeError, r"Threshold\(function"),
        ({"algorithm": "BGF"}, ValueError, "'bgf', 'bg'"),
        ({"algorithm": "classic"}, ValueError, "needs 'iterations'"),
        ({"iterations": 0}, ValueError, "'iterations'"),
        ({"gray_margin": -1}, ValueError, "'gray_margin'"),
        ({"algorithm": "bike_flip"}, ValueError, "needs 'delta'"),
        ({"algorithm": "backflip", "iterations": 5}, ValueError, "needs 'lifetime'"),
        ({"algorithm": "backflip", "iterations": 5, "lifetime": 2}, TypeError, "pair"),
        ({"algorithm": "backflip", "iterations": 5, "lifetime": (1, -1)}, ValueError, "c1 >= 0"),
        ({"delta": 3}, ValueError, "does not use 'delta'"),
        ({"algorithm": "classic", "iterations": 5, "gray_margin": 3}, ValueError, "does not use"),
        ({"backend": "gpu"}, ValueError, "portable"),
    ],
)
def test_bad_settings(options, error, message):
    with pytest.raises(error, match=message):
        Decoder(**{"r": 227, "d": 11, "t": 5, "threshold": "model", **options})


def test_bad_operands():
    h0, h1, syndromes = instances(Ring(227), 11, 5, 3)
    decode = Decoder(227, 11, 5, threshold="model").decode
    with pytest.raises(TypeError, match="'syndrome' must be a Poly, not ndarray"):
        decode(h0, h1, syndromes.bits())
    with pytest.raises(ValueError, match="'h1' has r=229, but the decoder has r=227"):
        decode(h0, Ring(229).one, syndromes)
    with pytest.raises(ValueError, match="'h0' has weight 1, but the decoder has d=11"):
        decode(h0.ring.one, h1, syndromes)
    with pytest.raises(ValueError, match=r"'h1\[1\]' has weight 0"):
        decode(h0, gf2ring.stack([h1[0], h0.ring.zero, h1[2]]), syndromes)
    with pytest.raises(ValueError, match=r"h0 \(2,\), h1 \(3,\)"):
        decode(h0[:2], h1, syndromes)


@pytest.mark.parametrize("name", ["", " a", "a\nb", "model"])
def test_bad_names(name):
    with pytest.raises(ValueError, match="name"):
        Threshold(sloped, name=name)


def test_settings_resolve():
    bgf = Decoder(12323, 71, 134, threshold="level1")
    assert (bgf.iterations, bgf.steps, bgf.gray_margin, bgf.masked_threshold) == (5, 7, 3, 37)
    flip = Decoder(24659, 103, 199, threshold="level3", algorithm="bike_flip")
    assert (flip.steps, flip.delta, flip.gray_margin, flip.lifetime) == (7, 5, None, None)
    backflip = Decoder(24659, 103, 199, threshold="level3", algorithm="backflip", iterations=9)
    assert backflip.lifetime == (1.41, 0.36)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_pickles(algorithm, backend):
    threshold = Threshold(sloped, name="sloped")
    options = {"algorithm": algorithm, "backend": backend, **ALGORITHMS[algorithm]}
    decoder = Decoder(227, 11, 5, threshold=threshold, **options)
    data = pickle.dumps(decoder)
    assert b"gf2ring.bike._" not in data
    copy = pickle.loads(data)
    assert (copy, hash(copy), copy.backend) == (decoder, hash(decoder), backend)


def test_a_stored_pickle_loads_where_its_backend_is_missing():
    data = (Path(__file__).parent / "decoder_v1.pickle").read_bytes()
    with pytest.warns(RuntimeWarning, match="not usable here"):
        decoder = pickle.loads(data)
    assert decoder == Decoder(227, 11, 5, threshold="model", algorithm="bike_flip", delta=1)


def test_a_rules_digest_follows_its_values():
    def digest(rule, name="a"):
        return Decoder(227, 11, 5, threshold=Threshold(rule, name=name))._rule_digest()

    assert digest(sloped) == digest(lambda state: sloped(state).astype(np.uint8), name="b")
    assert digest(sloped) != digest(lambda state: sloped(state) + (state.step == 6))
    assert digest(sloped) != digest(lambda state: sloped(state) + (state.weight == 17))


def test_a_result_shows_no_error():
    h0, h1, syndromes = instances(Ring(227), 11, 2, 2)
    decode = Decoder(227, 11, 2, threshold="model").decode
    assert repr(decode(h0[0], h1[0], syndromes[0])) == "<Decoded: r=227, success=True>"
    assert repr(decode(h0, h1, syndromes)) == "<Decoded: r=227, shape=(2,), 2 of 2 succeeded>"
