"""Every decoder, in both implementations, against the plain model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gf2ring
from gf2ring import Ring, mdpc
from gf2ring.experiments._dfr._simulator import run_given
from gf2ring.mdpc._table import ALGORITHMS
from mdpc import decoder_model as model

LINE = mdpc.Threshold.affine(0.03, 4.5, 6)
CASES = [
    {"algorithm": "bgf", "threshold": "model"},
    {"algorithm": "bg", "threshold": LINE, "iterations": 2},
    {"algorithm": "classic", "threshold": "model", "iterations": 5, "model_floor": False},
    {"algorithm": "backflip", "threshold": LINE, "iterations": 9, "lifetime": (1.2, 1)},
    {"algorithm": "bike_flip", "threshold": LINE, "delta": 1},
    {"algorithm": "bike_flip", "threshold": LINE, "delta": 1, "choose": "smaller"},
    {"algorithm": "bf_max"},
    {"algorithm": "bf_max", "ties": "random", "draw_seed": 300},
    {"algorithm": "step_by_step", "threshold": "model", "iterations": 30},
    {"algorithm": "step_by_step", "threshold": LINE, "iterations": 30, "draw_seed": 5},
    {"algorithm": "pickyfix", "threshold": LINE, "iterations": 3, "fix_flips": 4},
    {"algorithm": "pickyfix", "threshold": LINE, "iterations": 2, "fix_flips": 5, "ties": "random"},
    {"algorithm": "sum_product", "iterations": 5},
    {"algorithm": "sum_product", "iterations": 4, "alpha": 1, "decision": "weighted"},
    {"algorithm": "min_sum", "iterations": 5, "alpha": 0.37},
    {"algorithm": "min_sum", "iterations": 4, "alpha": 0.61, "decision": "weighted"},
]
each_case = pytest.mark.parametrize("options", CASES, ids=[case["algorithm"] for case in CASES])


def problems(r, d, blocks, weights):
    ring = Ring(r)
    h = ring.random((len(weights), blocks), weight=d, seed=r)
    errors = [mdpc.random_error(ring, t, blocks=blocks, seed=i) for i, t in enumerate(weights)]
    return h, gf2ring.stack(errors)


def check(h, e, t, rule=None, **options):
    """Compare decoder and simulator with the model on every backend. Return which trials failed."""
    sizes = h.r, h[0, 0].weight, t
    decoders = [
        mdpc.Decoder(*sizes, blocks=h.shape[1], backend=name, **options)
        for name in gf2ring.backends()
    ]
    s, errors = (e * h).sum(-1), e.bits().reshape(len(e), -1)
    traces = [
        model.decode(decoders[0], h[i].support(), s[i].bits(), rule, errors[i])
        for i in range(len(e))
    ]
    wanted = {name: np.array([[row[name] for row in t] for t in traces]) for name in traces[0][0]}
    failed = (wanted["estimate"][:, -1] != errors).any(axis=1)
    steps = (wanted["counters"].any(axis=2)).sum(axis=1)
    for decoder in decoders:
        outcomes = run_given(decoder, h, e)
        assert outcomes.failed.tolist() == failed.tolist()
        assert outcomes.steps[~failed].tolist() == steps[~failed].tolist()
        if decoder.model_errors == "true":
            continue
        out = decoder.decode(h, s, trace="full")
        for name, values in wanted.items():
            assert np.array_equal(out.trace[name].reshape(values.shape), values), name
        assert out.trace.kind[0].tolist() == model.step_kinds(decoder.algorithm, decoder.iterations)
        assert np.array_equal(out.success, wanted["syndrome_weight"][:, -1] == 0)
        assert np.array_equal(decoder.decode(h, s).error.bits(), out.trace.estimate[:, -1])
    return failed


def test_the_cases_cover_the_table():
    assert {case["algorithm"] for case in CASES} == set(ALGORITHMS)


@each_case
@pytest.mark.parametrize(("blocks", "r"), [(2, 131), (3, 192), (8, 449)])
def test_any_number_of_blocks(options, blocks, r):
    weights = [0, 1, 2, 3, 4, 6, 9, 25] if blocks < 8 else [1, 4, 30]
    failed = check(*problems(r, 9, blocks, weights), 5, **options)
    assert failed.any() and not failed[1:].all()


@each_case
def test_the_near_codeword_step(options):
    h, e = problems(211, 9, 3, [0, 0, 0, 1, 1, 2])
    for i, block in enumerate([0, 1, 2, 0, 1, 2]):
        word = [h[i, b].shift(40 * i + 9) * int(b == block) for b in range(3)]
        e = gf2ring.stack([*e[:i], e[i] + gf2ring.stack(word), *e[i + 1 :]])
    failed = check(h, e, 9, near_codewords=True, **options)
    if options["algorithm"] in ("bgf", "bg", "classic"):
        plain = run_given(mdpc.Decoder(211, 9, 9, blocks=3, **options), h, e).failed
        assert failed.sum() < plain.sum()


@pytest.mark.parametrize("algorithm", ["classic", "bgf", "step_by_step"])
def test_the_model_with_the_true_number_of_errors(algorithm):
    options = {"algorithm": algorithm, "threshold": "model", "iterations": 14}
    h, e = problems(173, 11, 3, [5, 6, 7] * 5)
    failed = check(h, e, 1, model_errors="true", **options)
    assert (
        failed.sum() < run_given(mdpc.Decoder(173, 11, 1, blocks=3, **options), h, e).failed.sum()
    )
    with pytest.raises(ValueError, match="only a simulation"):
        mdpc.Decoder(173, 11, 1, blocks=3, model_errors="true", **options).decode(h, h[0, 0])


def test_trike_rounds_only_at_the_end():
    line = mdpc.Threshold.affine(0.03, 6.35, 0, rounding="up")

    def exact(state):
        return model.Fraction("0.03") * state.weight + model.Fraction("6.35")

    options = {"algorithm": "bike_flip", "threshold": line, "delta": 0, "choose": "smaller"}
    check(*problems(173, 11, 3, range(4, 20)), 8, exact, **options)


@pytest.mark.parametrize(("r", "d"), [(4099, 37), (1031, 129), (601, 259)])
@pytest.mark.parametrize("algorithm", ["bf_max", "pickyfix"])
def test_long_blocks_and_wide_counters(r, d, algorithm):
    line = mdpc.Threshold.affine(0, 0.7 * d, 0)
    options = {"threshold": line, "fix_flips": 7} if algorithm == "pickyfix" else {}
    check(*problems(r, d, 3, [2, 30]), 9, algorithm=algorithm, iterations=4, **options)


@pytest.mark.parametrize(
    ("r", "d", "blocks", "weights", "options"),
    [
        (1201, 33, 2, [1, 12, 28, 36, 60], {}),
        (1024, 32, 4, [9, 30], {"ties": "random"}),
        (701, 35, 2, [8, 20], {"near_codewords": True}),
        (67, 33, 3, [1, 5, 100], {}),
        (263, 255, 2, [2, 3], {}),
    ],
)
def test_bf_max_with_heavy_columns_over_many_flips(r, d, blocks, weights, options):
    """These keep a short list of counters, which has to be renewed, and which fails to shorten."""
    check(*problems(r, d, blocks, weights), 9, algorithm="bf_max", iterations=45, **options)


@given(data=st.data(), r=st.integers(2, 70), blocks=st.integers(2, 16))
def test_any_small_sizes(data, r, blocks):
    d, t = data.draw(st.integers(1, r)), data.draw(st.integers(1, blocks * r))
    h, e = problems(r, d, blocks, [t, 1])
    common = {"iterations": 3, "near_codewords": r % 2 == 1}
    rule = mdpc.Threshold.affine(0, data.draw(st.integers(-1, d + 1)), -1)
    check(h, e, t, algorithm="bf_max", **common)
    check(h, e, t, algorithm="step_by_step", threshold=rule, **common)
    check(h, e, t, algorithm="pickyfix", threshold=rule, fix_flips=t, **common)


@pytest.mark.parametrize("algorithm", ["sum_product", "min_sum"])
def test_beliefs_are_the_same_on_every_backend(algorithm):
    """Failing trials wander, so one bit of rounding would soon show."""
    h, e = problems(263, 11, 2, range(12, 20))
    options = {"algorithm": algorithm, "iterations": 60, "alpha": 0.9}
    flips = [
        mdpc.Decoder(263, 11, 8, backend=name, **options)
        .decode(h, (e * h).sum(-1), True)
        .trace.flips
        for name in gf2ring.backends()
    ]
    assert flips[0][:, 20:].any()
    assert all(np.array_equal(flips[0], other) for other in flips)


@each_case
def test_one_pass_serves_every_limit(options):
    h, e = problems(131, 9, 2, [1, 2, 3, 4, 5, 6] * 8)
    longest = mdpc.Decoder(131, 9, 4, **options)
    failed, steps = run_given(longest, h, e)
    for iterations in range(1, longest.iterations):
        shorter = mdpc.Decoder(131, 9, 4, **options | {"iterations": iterations})
        assert shorter == longest._with_iterations(iterations)
        assert np.array_equal(run_given(shorter, h, e).failed, failed | (steps > shorter.steps))
