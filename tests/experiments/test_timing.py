import shutil

import pytest
from pandas.testing import assert_frame_equal

import gf2ring
from experiments.helpers import SAMPLES
from gf2ring import bike, experiments, explore, hqc, mdpc, reference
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


def test_kems_and_decoders(tmp_path):
    out = shutil.copy(SAMPLES / "timing-1.csv", tmp_path)
    decoder = mdpc.Decoder(587, 15, 18, blocks=3, algorithm="bf_max")
    kems = [bike.KEM(1, version="5.2"), hqc.KEM(1, version="5.0"), reference.BIKE(1, version="5.1")]
    run = {"operations": ["keygen", "encaps", "decaps", "decode"], "rounds": 1, "out": out}
    table = experiments.timing([*kems, decoder, 101], **run)
    assert table.groupby("method", sort=False).r.agg(["first", "size"]).T.to_dict("list") == {
        "bike-5.2": [12323, 4],
        "hqc-5.0": [17669, 3],
        "reference.bike-5.1": [12323, 4],
        "bf_max": [587, 1],
        "auto": [101, 1],
    }
    assert table.subject.iloc[-2] == repr(decoder)
    assert_frame_equal(experiments.timing([*kems, decoder, 101], **run), table)
    assert len(experiments.load(out)) == len(table) + 4
    assert experiments.load(SAMPLES / "timing-2.csv").method.tolist() == ["hqc-5.0", "auto"]
    with pytest.raises(ValueError, match="'operation' must be one of 'decode'"):
        experiments.timing(decoder, "mul")


@pytest.mark.parametrize("operation", ["keygen", "encaps", "decaps", "decode"])
def test_the_timed_call_runs_on_the_backend_asked_for(operation):
    call = _operations.prepare(bike.KEM(1, version="5.2"), operation, "portable", "")
    assert (call.func.__name__, call.func.__self__.backend) == (operation, "portable")
    assert operation != "decode" or call().success
