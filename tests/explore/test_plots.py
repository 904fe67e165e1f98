import io
import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

from experiments.helpers import toy
from gf2ring import bike, experiments, explore


@pytest.fixture
def ax():
    figure = Figure()
    yield figure.subplots()
    pickle.loads(pickle.dumps(figure)).savefig(io.BytesIO(), dpi=30)  # as from a worker


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize(("method", "column"), [("fermat", "wt"), ("subfield", "method_products")])
@pytest.mark.parametrize(("low", "high"), [(11700, 12700), (12323, 12323)])
def test_cost(ax, low, high, method, column):
    sizes = explore.block_sizes(low, high, method=method)
    assert explore.plot_cost(sizes, ax) is ax
    assert ax.collections[0].get_array().tolist() == sizes[column].tolist()
    assert list(ax.lines[0].get_xdata()) == explore.recommend(low, high, method=method).r.tolist()
    assert legend(ax)[0] == method


def test_cost_of_a_table_that_0_2_0_stored(ax):
    stored = """r,wt,multiplications,ksquarings,key_bytes,padding,method,predicted_microseconds
10037,8,20,20,1255,203,subfield,13.288120
10067,7,19,19,1259,173,subfield,17.094317
10069,8,20,20,1259,171,subfield,17.089394
"""
    explore.plot_cost(pd.read_csv(io.StringIO(stored)), ax)
    assert ax.collections[0].get_offsets()[:, 0].tolist() == [10037, 10067, 10069]
    assert [label.get_text() for label in ax.texts] == ["10037"]


@pytest.mark.parametrize("joined", [False, True])
def test_two_methods_overlay(ax, joined):
    methods = ["fermat", "subfield"]
    tables = [explore.block_sizes(12000, 13000, method=method) for method in methods]
    for table in [pd.concat(tables)] if joined else tables:
        explore.plot_cost(table, ax)
    best = [explore.recommend(12000, 13000, method=method).r.tolist() for method in methods]
    assert [list(line.get_xdata()) for line in ax.lines] == best
    assert sorted(int(label.get_text()) for label in ax.texts) == sorted(best[0] + best[1])
    assert legend(ax)[:2] == methods
    times = pd.concat(tables).predicted_microseconds
    assert ax.get_ylim()[0] < times.min() and times.max() < ax.get_ylim()[1]


@pytest.mark.parametrize("method", ["auto", "fermat"])
@pytest.mark.parametrize(("low", "high"), [(10000, 11000), (12323, 12323), (16400, 40000)])
def test_each_circle_has_its_own_label(ax, low, high, method):
    explore.plot_cost(
        explore.block_sizes(low, high, method=method), ax
    ).figure.draw_without_rendering()
    circles = [tuple(point) for point in ax.lines[0].get_xydata()]
    assert [label.xy for label in ax.texts] == circles
    assert [int(label.get_text()) for label in ax.texts] == [r for r, _ in circles]
    assert all(label.arrow_patch for label in ax.texts)
    boxes, frame = [Text.get_window_extent(label) for label in ax.texts], ax.get_window_extent()
    assert all(upper.y0 >= lower.y1 for upper, lower in itertools.pairwise(boxes))
    assert all(frame.contains(*box.min) and frame.contains(*box.max) for box in boxes)


def test_failure_rates(ax):
    rule = bike.Threshold(lambda state: 7 + state.weight // 50, name="$5 rule")
    runs = [toy(r=[443, 401, 1301], trials=1000, threshold=name) for name in ("model", rule)]
    assert explore.plot_dfr(pd.concat(runs), ax, extrapolate_to=587) is ax
    assert ax.get_yscale() == "log"
    assert list(ax.lines[0].get_ydata()) == runs[0].dfr[[1, 0]].tolist()
    bars = [bar[:, 1].tolist() for bar in ax.collections[0].get_segments()]
    assert bars[0] == pytest.approx([runs[0].low[1], runs[0].high[1]])
    assert legend(ax)[0] == "model"
    assert ax.get_legend().get_title().get_text() == "d = 15, t = 18, bgf"
    assert legend(ax)[2:] == ["no failure: upper bound", "estimate, by extrapolation"]


@pytest.mark.parametrize(("low", "high"), [(-140, 1), (-12.5, -0.2), (-1.9, -1.4)])
def test_rates_have_round_ticks_at_any_zoom(ax, low, high):
    explore.plot_dfr(toy(trials=100), ax).set_ylim(2.0**low, 2.0**high)
    exponents = np.log2(ax.get_yticks()).round(9)
    assert 4 <= len(exponents) <= 10 and low <= exponents[0] and exponents[-1] <= 0
    assert np.log2(exponents[1] - exponents[0]).is_integer()
    assert ax.get_yticklabels()[0].get_text() == f"$2^{{{exponents[0]:.4g}}}$"


def test_timings(ax):
    table = experiments.timing([11, 101], ["mul", "inverse"], backends="portable", rounds=1)
    assert explore.plot_timing(table, ax) is ax
    assert legend(ax) == ["mul, portable", "inverse, portable"]
    assert list(ax.lines[1].get_ydata()) == table.microseconds[1::2].tolist()


@pytest.mark.parametrize(
    ("sizes", "scale"), [([101, 12323, 10**6], "log"), ([9000, 41000], "linear")]
)
def test_timings_spread_their_sizes(ax, sizes, scale):
    row = {"operation": "mul", "backend": "avx2", "method": "auto", "cpu": "a", "version": "1"}
    table = pd.DataFrame([{"r": r, "microseconds": 1.0, **row} for r in sizes])
    assert explore.plot_timing(table, ax).get_xscale() == scale


@pytest.mark.parametrize("r", [101, 587])
def test_trace(ax, r):
    trial = experiments.replay(r, 15, 18, seed=1, index=0)
    decoder = bike.Decoder(r, 15, 18, threshold="model")
    trace = decoder.decode(trial.h0, trial.h1, trial.syndrome, trace=True).trace
    assert explore.plot_trace(trace, ax, initial_weight=trial.syndrome.weight) is ax
    start, *after = ax.lines[0].get_ydata()
    assert start == trial.syndrome.weight and after == trace.syndrome_weight[: len(after)].tolist()
    assert after[-1] == trace.syndrome_weight[-1]


@pytest.mark.parametrize("name", ["plot_cost", "plot_dfr", "plot_timing", "plot_trace"])
def test_something_else_is_refused(name):
    for wrong in (None, pd.DataFrame({"r": [3]})):
        with pytest.raises(ValueError, match="Expected"):
            getattr(explore, name)(wrong)
