"""Other programs save, replace and delete a file during its run, and some disks have no locks."""

import errno
import os
import shutil
from concurrent.futures import Executor, Future
from pathlib import Path

import pandas as pd
import pytest

from experiments.helpers import counts, rows_in, toy
from gf2ring import experiments

TRIALS = 16000
removes = pytest.mark.skipif(os.name == "nt", reason="Windows cannot delete or rename an open file")
needs_flock = pytest.mark.skipif(os.name == "nt", reason="needs flock")


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setattr("gf2ring.experiments._results._store._QUIET_SECONDS", 0)
    monkeypatch.setattr("gf2ring.experiments._results._store._COPY_IN_MEMORY", 500)
    monkeypatch.setattr("gf2ring.experiments._engine._runner._LEAST_SECONDS", 0.002)
    (tmp_path / "results").mkdir()
    return tmp_path / "results" / "dfr.csv"


class Meddling(Executor):
    """Runs each task at once, and calls `meddle` when the file first has four rows."""

    def __init__(self, out, meddle):
        self.out, self.meddle = out, meddle

    def submit(self, function, *args):
        if self.meddle and rows_in(self.out) >= 4:
            self.meddle(self.out)
            self.meddle = None
        future = Future()
        future.set_result(function(*args))
        return future


def disturbed_run(out, meddle):
    toy(trials=100, out=out)
    executor = Meddling(out, meddle)
    table = toy(trials=TRIALS, out=out, executor=executor, workers=1)
    assert executor.meddle is None and counts(table) == counts(toy(trials=TRIALS))
    return counts(table)


def replace(out, lines=None):
    draft = out.with_name("draft")
    draft.write_text("".join(out.read_text().splitlines(keepends=True)[:lines]))
    draft.replace(out)


@pytest.mark.parametrize(
    "save",
    [
        pytest.param(replace, marks=removes),
        lambda out: pd.read_csv(out).to_csv(out),
        lambda out: pd.read_csv(out).iloc[:, ::-1].to_csv(out, index=False, sep=";"),
        lambda out: out.write_text(out.read_text().replace(",", "\t")),
    ],
    ids=["sed -i", "pandas", "other columns", "same size"],
)
def test_saved_again(out, save, recwarn):
    assert disturbed_run(out, save) == counts(experiments.load(out))
    # On numpy 1.24, the to_csv above warns of a cast.
    ours = [w for w in recwarn if "pandas" not in Path(w.filename).parts]
    assert not ours and list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize(
    "lose",
    [
        pytest.param(os.remove, marks=removes),
        pytest.param(lambda out: out.rename(out.with_name("backup")), marks=removes),
        pytest.param(lambda out: replace(out, 1), marks=removes),
        lambda out: pd.read_csv(out)[:2].to_csv(out),
    ],
    ids=["rm", "mv", "a stale copy", "a stale copy, in place"],
)
def test_lost_rows_are_put_back(out, lose):
    with pytest.warns(UserWarning, match="dfr.csv changed or vanished .* rows were put back"):
        assert disturbed_run(out, lose) == counts(experiments.load(out))
    assert pd.read_csv(out).trials.sum() == TRIALS


@removes
@pytest.mark.parametrize("fate", ["overwritten", "folder gone"])
def test_a_file_that_cannot_go_on_is_rescued(out, tmp_path, monkeypatch, fate):
    def spoil(out):
        if fate == "folder gone":
            return shutil.rmtree(out.parent)
        out.unlink()
        out.write_text("my notes\n")

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.warns(UserWarning, match="The results of this run are in") as caught:
        expected = disturbed_run(out, spoil)
    (rescued,) = tmp_path.rglob("dfr-rescued-*.csv")
    assert str(rescued) in str(caught[0].message)
    assert counts(experiments.load(rescued)) == expected
    assert fate == "folder gone" or out.read_text() == "my notes\n"


@removes
def test_deleted_after_the_last_row_of_a_run_that_fails(out):
    def stop(out):
        out.unlink()
        raise KeyboardInterrupt

    with pytest.warns(UserWarning, match="put back"), pytest.raises(KeyboardInterrupt):
        disturbed_run(out, stop)
    assert rows_in(out) >= 4


def refuse_locks(monkeypatch, number):
    def flock(*args):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr("fcntl.flock", flock)


@needs_flock
@pytest.mark.parametrize("number", [524, errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_file_system_without_locks(out, monkeypatch, number):
    refuse_locks(monkeypatch, number)
    out.with_name("dfr.csv.lock").write_text("4242\nanother-node\n")  # left by a killed job
    # Nothing keeps a second run out there, and neither loses a row.
    second = disturbed_run(out, lambda out: toy(trials=TRIALS // 2, out=out))
    assert counts(experiments.load(out)) == second
    assert list(out.parent.iterdir()) == [out]


@needs_flock
def test_other_faults_name_the_file(out, monkeypatch):
    out.symlink_to(out)
    with pytest.raises(OSError, match="symbolic links.*dfr.csv"):
        toy(out=out)
    out.unlink()
    refuse_locks(monkeypatch, errno.EIO)
    with pytest.raises(OSError, match="Cannot lock .*dfr.csv"):
        toy(out=out)
