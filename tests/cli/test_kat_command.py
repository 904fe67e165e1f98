import hashlib
import io

from gf2ring._cli import main


def test_write_gives_the_official_file(tmp_path):
    path = tmp_path / "HQC 1.rsp"
    assert main(["kat", "write", "hqc", "--level", "1", "--version", "5.1", "-o", str(path)]) == 0
    assert (
        hashlib.sha256(path.read_bytes()).hexdigest()
        == "c3f6ce304a00685e3aa356ef7cd81dbb35d985a1ff7123610bed9582e3638c1e"
    )


def test_write_into_check(capsys, monkeypatch):
    assert main(["kat", "write", "BIKE", "--level", "1", "--version", "5.1", "--count", "1"]) == 0
    text = capsys.readouterr().out
    assert (
        hashlib.sha256(text.removeprefix("# BIKE\n\n")[:-1].encode()).hexdigest()
        == "404a5504e7a13f18fa55a28fe6707329892f6e50201e6e965d9b724158026a34"
    )
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode("utf-16"))))
    assert main(["kat", "check", "-"]) == 0
    assert capsys.readouterr().out == "-: 1 record matches BIKE level 1, version '5.1'\n"


def test_check_names_the_version(tmp_path, capsys):
    path = str(tmp_path / "a.rsp")
    main(["kat", "write", "hqc", "--level", "3", "--version", "5.0", "--count", "2", "-o", path])
    assert main(["kat", "check", path]) == 0
    assert capsys.readouterr().out == f"{path}: 2 records match HQC level 3, version '5.0'\n"
    assert main(["kat", "check", path, "--version", "2026-02"]) == 1
    assert capsys.readouterr().err.endswith("the records are of HQC level 3, version '5.0'\n")


def test_errors_take_one_line(tmp_path, capsys):
    (tmp_path / "bad.rsp").write_text("count = 0\nseed = 0G\n")
    for arguments, cause in [
        (["check", str(tmp_path / "bad.rsp")], "line 2, column 9"),
        (["check", str(tmp_path / "absent.rsp")], "absent.rsp"),
        (["write", "bike", "--level", "1", "--version", "5.0"], "'version' must be one of '5.1'"),
    ]:
        assert main(["kat", *arguments]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line
