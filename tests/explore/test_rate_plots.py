"""Plots for a paper: what they draw, what they are called, and where the legend goes."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.stats import binomtest

from experiments.helpers import toy
from gf2ring import Ring, experiments, explore

OWN = pd.DataFrame(
    {
        "decoder": ["mine", "mine", "_theirs", "_theirs"],
        "snr": [0.5, 1.5, 0.5, 1.5],
        "trials": [100, 5 * 10**8, 100, 100],
        "failures": [50, 1000, 70, 0],
        "seconds": [1.0, 2.0, 3.0, 4.0],
    }
)


@pytest.fixture
def ax():
    return Figure().subplots()


def legend(ax):
    return [text.get_text().strip("\u200b") for text in ax.get_legend().get_texts()]


def test_any_table_of_counts(ax):
    explore.plot_dfr(OWN, ax, x="snr")
    assert legend(ax) == ["mine", "_theirs", "no failure: upper bound"]
    assert ax.lines[0].get_xydata().tolist() == [[0.5, 0.5], [1.5, 2e-6]]
    ends = [bar[:, 1] for bar in ax.collections[0].get_segments()]
    assert ends[0] == pytest.approx(binomtest(50, 100).proportion_ci())
    assert ends[1] == pytest.approx([1.878e-6, 2.128e-6], rel=1e-3)


@pytest.mark.parametrize(
    ("label", "first"),
    [
        ("decoder", "mine"),
        (r"{decoder}, $\alpha_{max}$", r"mine, $\alpha_{max}$"),
        (lambda row: f"{row.decoder} {row.trials}", "mine 100"),
    ],
)
def test_labels(ax, label, first):
    assert legend(explore.plot_dfr(OWN, ax, x="snr", label=label))[0] == first


def test_curves_are_named_by_what_differs(ax):
    table = toy(algorithm=["bgf", "bf_max"], gray_margin=[2, 3], t=[18, 20], trials=50)
    explore.plot_dfr(table, ax, x="t")
    assert legend(ax) == ["bgf, gray margin = 2", "bgf, gray margin = 3", "bf_max"]
    assert ax.get_legend().get_title().get_text() == "r = 419, d = 15"


def test_against_iterations_and_against_names(ax):
    table = toy(iterations=[3, 5, 7], errors=["uniform", "N:5"], trials=100)
    assert legend(explore.plot_dfr(table, ax, x="iterations")) == ["uniform errors", "N:5 errors"]
    ax = explore.plot_dfr(table, Figure().subplots(), x="errors")
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["uniform", "N:5"]
    assert legend(ax) == [f"iterations = {n}" for n in (3, 5, 7)]


@pytest.mark.parametrize("layout", [None, "constrained"])
@pytest.mark.parametrize("number", [2, 7, 30])
def test_the_legend_is_on_the_canvas_and_off_the_data(number, layout):
    rows = [
        {"r": r, "decoder": f"decoder number {k}", "trials": 10**6, "failures": 1 + 3**power}
        for k in range(number)
        for r, power in zip((10, 20, 30), np.roll([12, 6, 0], k).tolist(), strict=True)
    ]
    figure = Figure(figsize=(6.4, 4), layout=layout)
    ax = explore.plot_dfr(pd.DataFrame(rows), figure.subplots())
    figure.draw_without_rendering()
    box = ax.get_legend().get_window_extent()
    assert len(legend(ax)) == number and figure.bbox.count_contains(box.corners()) == 4
    for line in ax.lines:
        path = line.get_transform().transform_path(line.get_path())
        assert not len(path) or not path.intersects_bbox(box, filled=False)


def test_a_curve_without_an_estimate_is_still_drawn(ax):
    table = toy(r=[401, 443], t=[18, 2], trials=200)
    with pytest.warns(UserWarning, match="'t = 2' has no estimate"):
        explore.plot_dfr(table, ax, extrapolate_to=587)
    assert sum(line.get_linestyle() == "--" and len(line.get_xdata()) > 0 for line in ax.lines) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "columns r, trials"), ({"x": "snr", "extrapolate_to": 9}, "needs x='r'")],
)
def test_refusals(ax, options, message):
    with pytest.raises(ValueError, match=message):
        explore.plot_dfr(OWN, ax, **options)


@pytest.mark.parametrize("blocks", [2, 3])
def test_counters_beside_their_model(ax, blocks):
    trial = experiments.replay(587, 15, 18, blocks=blocks, seed=1, index=range(200))
    right, right_model, wrong, wrong_model, _ = explore.plot_counters(trial, ax).lines
    for dots, model, total in ((right, right_model, 587 * blocks - 18), (wrong, wrong_model, 18)):
        (x, y), (all_x, expected) = dots.get_data(), model.get_data()
        assert y.sum() == pytest.approx(total) and expected.sum() == pytest.approx(total)
        assert x @ y == pytest.approx(all_x @ expected, rel=0.02)


def test_syndrome_weights_beside_their_model(ax):
    trial = experiments.replay(587, 15, 18, seed=1, index=range(2000), keys="fixed")
    explore.plot_syndrome_weights((trial.h[0], trial.e), ax)
    shares = np.array([bar.get_height() for bar in ax.patches])
    middles, expected = ax.lines[0].get_data()
    assert shares @ middles == pytest.approx(trial.syndrome.weight.mean(), abs=1)
    assert shares.sum() == pytest.approx(1) and shares == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("plot", [explore.plot_counters, explore.plot_syndrome_weights])
def test_models_need_trials_of_one_weight(plot):
    with pytest.raises(ValueError, match="Expected trials"):
        plot(OWN)
    with pytest.raises(ValueError, match="one weight"):
        plot(tuple(Ring(587).random((2, 9, 2), seed=1)))


def test_a_label_takes_a_format_and_leaves_other_braces():
    table = pd.DataFrame({"r": [1, 2] * 2, "trials": 9, "failures": 1, "a": [1 / 3] * 2 + [2] * 2})
    ax = explore.plot_dfr(table, label=r"$\mathrm{x}$ = {a:.2f}")
    assert ax.get_legend_handles_labels()[1] == [r"$\mathrm{x}$ = 0.33", r"$\mathrm{x}$ = 2.00"]
    with pytest.raises(ValueError, match=r"\{a:s\} in 'label' cannot show 0\.33"):
        explore.plot_dfr(table, label="{a:s}")


def test_plain_counts():
    for counts in (OWN.to_dict("list"), OWN.to_dict("records")):
        ax = explore.plot_dfr(counts, Figure().subplots(), x="snr")
        assert ax.lines[0].get_xydata().tolist() == [[0.5, 0.5], [1.5, 2e-6]]


def test_a_figure_pickles(ax):
    explore.plot_dfr(OWN, ax, x="snr")
    (copy,) = pickle.loads(pickle.dumps(ax.figure)).axes
    copy.set_ylim(2**-128, 1)
    assert copy.get_yticklabels()[0].get_text() == "$2^{-128}$"
