"""Reading takes time and memory in proportion to the text."""

import pytest

from gf2ring import Ring

from .process import MB, in_new_process

SIZES = (60_000, 600_000)


@pytest.mark.parametrize("format", ["algebraic", "support", "int", "hex"])
def test_load(bench, tmp_path, format):
    for r in SIZES:
        path = tmp_path / str(r)
        Ring(r).from_int(2**r - 1).save(path, format)
        setup = f"import gf2ring; R = gf2ring.Ring({r}); R('x')"
        usage = in_new_process(setup, f"a = R.load({str(path)!r}, {format!r})", "a.weight")
        assert usage.value == r
        case = f"{format}, r = {r}, {path.stat().st_size // 1000} kB"
        what = "loading all ones: time and peak memory"
        bench.record(what, case, usage.peak_bytes / MB, "MB", seconds=usage.seconds)


@pytest.mark.parametrize(
    ("format", "shape"), [("support", 2000), ("hex", 2000), ("alist", (1, 2)), ("mtx", (1, 2))]
)
def test_load_many(bench, tmp_path, format, shape):
    batch = Ring(12323).random(shape, weight=71, seed=1)
    path = tmp_path / "batch"
    batch.save(path, format)
    setup = "import gf2ring, scipy.io; R = gf2ring.Ring(12323); R('x')"
    statement = f"a = R.load_many({str(path)!r}, {format!r})"
    usage = in_new_process(setup, statement, "int(a.weight.sum())")
    assert usage.value == batch.weight.sum()
    case = f"{format}, shape {batch.shape}, {path.stat().st_size // 1000} kB"
    what = "loading a batch of weight 71 at r = 12323: time and peak memory"
    bench.record(what, case, usage.peak_bytes / MB, "MB", seconds=usage.seconds)
