import pytest
from pandas.testing import assert_frame_equal

import gf2ring
from gf2ring import experiments, explore
from gf2ring.experiments._timing import _operations


@pytest.mark.parametrize("r", [2, 15, 101])
def test_every_operation(r):
    table = experiments.timing(r, list(_operations.OPERATIONS), rounds=1)
    assert table.operation.tolist() == list(_operations.OPERATIONS)
    assert ((table.microseconds > 0) & (table.microseconds <= table.median_microseconds)).all()
    assert set(table.version) == {gf2ring.__version__} and table.cpu[0]


def test_methods_go_to_their_own_operations(backend):
    table = experiments.timing(
        101,
        ["mul", "inverse", "square"],
        methods=["schoolbook", "fermat"],
        backends=backend,
        rounds=1,
    )
    assert table.method.tolist() == ["schoolbook", "fermat", "auto"]
    assert set(table.backend) == {backend}


def test_cases_take_turns(monkeypatch):
    calls = []
    spy = _operations.Operation(None, lambda r, *_: lambda: calls.append(r))
    monkeypatch.setitem(_operations.OPERATIONS, "add", spy)
    experiments.timing([5, 7], "add", rounds=4)
    turns = [r for r, before in zip(calls, [None, *calls], strict=False) if r != before]
    assert turns[-8:] == [5, 7] * 4


def test_recommend_measures_on_request():
    assert (explore.recommend(100, measure=True).measured_microseconds > 0).all()


def test_a_file_resumes_and_loads(tmp_path):
    out = tmp_path / "timing.csv"
    first = experiments.timing([11, 13], "mul", rounds=1, out=out)
    more = experiments.timing(range(11, 90), "mul", rounds=1, out=out)
    assert_frame_equal(more.iloc[[0, 2]].reset_index(drop=True), first)
    assert_frame_equal(experiments.load(out, out).sort_values("r", ignore_index=True), more)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"operations": "multiply"}, "'operation' must be one of"),
        ({"operations": []}, "empty"),
        ({"methods": "fermat"}, "'method' must be one of"),
        ({"backends": "gpu"}, "portable"),
        ({"rounds": 0}, "'rounds'"),
    ],
)
def test_refusals(tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        experiments.timing(**{"r": 11, "operations": "mul", **options}, out=tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == []
