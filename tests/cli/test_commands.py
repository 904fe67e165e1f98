import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import gf2ring
from experiments.helpers import counts, toy
from gf2ring import explore
from gf2ring._cli import main

DFR = "dfr -d 15 -t 18 --threshold model --trials 2e3 --seed 1"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        assert main(command.split()) == 0
        out, err = capsys.readouterr()
        assert err == ""
        return out

    return run


def test_info(run):
    facts = json.loads(run("info --format json"))
    usable = [name for name, status in facts["backends"].items() if status == "usable"]
    assert tuple(usable) == gf2ring.backends()
    assert all(word in run("info") for word in [facts["cpu"], *facts["backends"], "fermat"])


def test_demo(run, backend):
    out = run(f"demo --backend {backend}")
    assert f"backend  {backend}" in out and "h * h0 == h1: ok" in out


def test_with_numpy_alone():
    script = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "matplotlib", "scipy", "tqdm", "filelock", "galois"]))
from gf2ring._cli import main
sys.exit([main([name, *rest]) for name, *rest in (["info"], ["demo"], ["sizes", "9"])] != [0, 0, 1])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0
    assert done.stderr.count("\n") == 1 and "pip install pandas" in done.stderr


def test_sizes(run):
    table = pd.read_csv(io.StringIO(run("sizes 12300 12350 --format csv")))
    pd.testing.assert_frame_equal(table, explore.block_sizes(12300, 12350))
    assert "the smallest" in run("sizes 12000")
    assert "measured_microseconds" in run("sizes 100 120 --measure")
    assert run("sizes 14 18") == "(no rows)\n"
    table = pd.read_csv(io.StringIO(run("sizes 12000 --method fermat --format csv")))
    assert set(table.method) == {"fermat"}
    assert list(table.columns[7:10]) == ["predicted_microseconds", "reason", "factors"]


def test_dfr_for_scripts(run):
    rows = json.loads(run(f"{DFR} -r 401:421:10 443,467 --masked-threshold 8 --format json"))
    expected = toy(r=[401, 411, 421, 443, 467], trials=2000, masked_threshold=8)
    assert counts(pd.DataFrame(rows)) == counts(expected)
    assert rows[0]["delta"] is None


def test_dfr_for_people(run):
    backflip = "--algorithm backflip --iterations 9 --lifetime 1.1 0.45"
    heading, columns, row = run(f"{DFR} -r 419 {backflip} --max-failures 7").splitlines()
    assert "lifetime=(1.1, 0.45)" in heading and "delta" not in heading
    assert columns.split() == ["r", "trials", "failures", "dfr", "low", "high"]
    assert row.split()[2] == "7"
    assert "weighted_dfr" in run(f"{DFR} -r 419 --keys type2:8")


def test_shards_are_merged_and_plotted(run, tmp_path):
    for k in range(2):
        run(f"{DFR} -r 401 443 --shard {k}/2 --out part-{k}.csv")
    merged = pd.read_csv(io.StringIO(run("plot part-*.csv --format csv")))
    assert counts(merged) == counts(toy(r=[401, 443], trials=2000))
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert "An estimate" in run("plot part-0.csv part-1.csv --extrapolate 587 --out dfr.pdf")
    assert (tmp_path / "dfr.pdf").read_bytes().startswith(b"%PDF")


def test_choosing_r_for_a_rate(run):
    run(f"{DFR} -r 401 443 --out dfr.csv")
    first, second = np.log2(toy(r=[401, 443], trials=2000).dfr)
    expected = np.ceil(443 + 42 * (-20 - second) / (second - first))
    for rate in ("2^-20", "2**-20", 2**-20):
        (row,) = json.loads(run(f"plot dfr.csv --extrapolate {rate} --format json"))
        assert (row["r"], row["kind"]) == (expected, "estimate")
    assert "r_low" in run("plot dfr.csv --extrapolate 1e-9")


def test_a_warning_is_one_line(run, capsys):
    run(f"{DFR} -r 419 --shard 1/2 --out half.csv")
    assert main(["plot", "half.csv"]) == 0
    err = capsys.readouterr().err
    assert err.startswith("gf2ring: warning: ") and err.count("\n") == 1


def test_timings_are_written_and_plotted(run, tmp_path):
    assert "cpu=" in run("timing -r 11 13 --operations mul --rounds 1 --out times.csv")
    assert "Wrote times.png" in run("plot times.csv")
    assert (tmp_path / "times.png").exists()


def test_timings_of_kems(run):
    def rows(flags):
        table = json.loads(run(f"timing {flags} --rounds 1 --format json"))
        return [(row["r"], row["method"], row["operation"]) for row in table]

    assert rows("--scheme hqc --version 5.0 --level 1 -n 18043") == [
        (18043, "hqc-5.0", name) for name in ("keygen", "encaps", "decaps")
    ]
    # 2 is not primitive modulo 1021, so only the reference takes it.
    own = "--scheme bike --version 5.2 -r 1019 1021 -d 15 -t 10 --threshold 9 --operations decaps"
    assert rows(own) == [(1019, "bike-5.2", "decaps"), (1021, "reference.bike-5.2", "decaps")]


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        (f"{DFR} -r 11", 1, "'d'"),
        (f"{DFR} -r 500:400", 2, "rising order"),
        (f"{DFR} -r 2:99999999999", 2, "'r' must be"),
        (f"{DFR} -r 419 --trials 1.5", 2, "whole number"),
        (f"{DFR} -r 419 --trials nan", 2, "whole number"),
        (f"{DFR} -r 419 --trials 1e999999999", 2, "whole number"),
        (f"{DFR} -r 419 --out -", 2, "--format csv"),
        ("timing -r 11 --out -", 2, "--format csv"),
        (f"{DFR} -r 419 --shard 1", 2, "K/N"),
        (f"{DFR} -r 419 --out notes.txt", 1, "not a gf2ring result file"),
        (f"{DFR} -r 419 --scheduler 127.0.0.1:port", 1, "No Dask scheduler"),
        ("plot missing.csv", 1, "No result file"),
        ("plot missing.csv --out notes.txt", 2, ".png, .pdf or .svg"),
        ("plot missing.csv --extrapolate 2^128", 2, "a rate such as"),
        ("timing -r 11 --operations divide", 1, "must be one of"),
        ("timing", 1, "give -r"),
        ("timing -r 11 -d 3", 1, "--scheme"),
        ("timing --scheme bike --level 1", 1, "--version"),
        ("timing --scheme hqc --version 5.0 --level 1 -r 18043", 1, "-r is no option of hqc"),
        ("demo --backend gpu", 1, "portable"),
    ],
)
def test_errors_are_one_line(run, tmp_path, capsys, command, status, cause):
    (tmp_path / "notes.txt").write_text("some notes\n")
    assert main(command.split()) == status
    out, err = capsys.readouterr()
    assert out == "" and err.count("\n") == 1 and cause in err
