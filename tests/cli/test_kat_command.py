import hashlib
import io

import pytest

import integers
from gf2ring import bike, kat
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
        (["write", "bike", "--level", "1", "--version", "5.0"], "'version' must be one of '5.2'"),
    ]:
        assert main(["kat", *arguments]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line


@pytest.mark.parametrize(
    ("options", "title", "found"),
    [
        ("bike --level 1 --version 4.1", "BIKE", "BIKE level 1, version '4.1'"),
        ("bike --level 3 --version 4.2 --short-keys", "BIKE", "BIKE level 3, version '4.2'"),
        ("hqc --level 5 --version 2023-04", "HQC-256", "HQC level 5, version '2023-04'"),
        (
            "leda --preset category1-n4-dfr64 --version 3.0",
            "LEDAKEM",
            "LEDAcrypt category1-n4-dfr64",
        ),
    ],
)
@pytest.mark.filterwarnings("always:LEDAcrypt")
def test_the_reference_schemes(tmp_path, capsys, options, title, found):
    path = tmp_path / "a.rsp"
    assert main(["kat", "write", *options.split(), "--count", "2", "-o", str(path)]) == 0
    assert path.read_text().startswith(f"# {title}\n")
    assert main(["kat", "check", str(path)]) == 0
    out, err = capsys.readouterr()
    assert f"2 records match {found}" in out
    assert err.count("gf2ring: warning: LEDAcrypt's") == 2 * (title == "LEDAKEM")


def test_short_keys_are_the_long_ones_without_indices_and_public_key(capsys):
    records = []
    for flags in ([], ["--short-keys"]):
        main(["kat", "write", "bike", "--level", "1", "--version", "5.1", "--count", "1", *flags])
        records += kat.parse(capsys.readouterr().out)
    long, short = records
    assert short.sk == long.sk[8 * 71 :].replace(long.pk, b"") and len(short.sk) == 3114
    assert short.sk == bike.KEM(1, version="5.1").load_secret_key(long.sk).to_bytes("short")
    assert (short.pk, short.ct, short.ss) == (long.pk, long.ct, long.ss)


def test_memory_files_of_a_small_bike(tmp_path, capsys):
    own = ["-r", "1019", "-d", "15", "-t", "18", "--threshold", "model", "--version", "5.1"]
    files = ["--folder", str(tmp_path), "--format", "readmemh", "--word-bits", "32"]
    assert main(["kat", "write", "bike", *own, *files]) == 0

    def memory(name):
        words = (tmp_path / "record0" / f"{name}.mem").read_text().split()
        assert [len(word) for word in words] == [8] * 32
        return int("".join(reversed(words)), 16)

    h0, h1 = memory("keygen/h0"), memory("keygen/h1")
    assert integers.mul(h0, memory("keygen/inverse"), 1019) == 1
    assert memory("keygen/inversion_2") == integers.mul(h0, integers.mul(h0, h0, 1019), 1019)
    syndrome = memory("decaps/syndrome")
    for i in range(7):
        for block, h in enumerate((h0, h1)):
            syndrome ^= integers.mul(memory(f"decaps/step{i}_flips{block}"), h, 1019)
        assert syndrome == memory(f"decaps/step{i}_syndrome")
    assert (syndrome, memory("decaps/e0")) == (0, memory("encaps/e0"))
    (record,) = kat.read(tmp_path / "answers.rsp")
    assert int.from_bytes(record.pk, "little") == memory("keygen/pk")
    assert main(["kat", "check", str(tmp_path / "answers.rsp"), "--scheme", "bike", *own]) == 0
    assert "1 record matches BIKE with r=1019, d=15, t=18" in capsys.readouterr().out


@pytest.mark.parametrize(
    "options",
    [
        "bike --version 5.2 -r 1019 -d 15 -t 10 --threshold fitted:1019:15:10 "
        "--algorithm bike_flip --delta 1 --near-codewords yes",
        "bike --version 4.2 -r 1000 -d 15 -t 10 --threshold affine:1/100:9,8:none "
        "--algorithm backflip --iterations 9 --lifetime 1.1,0.45",
        "bike --version 5.1 -r 1019 -d 15 -t 10 --threshold 0.01,8,9 --short-keys",
        "hqc --version 5.0 --level 1 -w 60",
    ],
)
def test_a_file_records_its_own_parameters(tmp_path, capsys, options):
    path = tmp_path / "own.rsp"
    assert main(["kat", "write", *options.split(), "--count", "2", "-o", str(path)]) == 0
    assert main(["kat", "check", str(path)]) == 0
    assert "2 records match" in capsys.readouterr().out
    version = options.split()[2]
    assert main(["kat", "check", str(path), "--version", "5.1"]) == (version != "5.1")


def test_records_that_fail_to_decode_are_reported(capsys):
    own = "hqc --version 5.1 -n 1283 -w 41 --wr 41 -k 8 --n1 10 --n2 128 --count 3"
    assert main(["kat", "write", *own.split()]) == 0
    assert "3 of 3 records fail to decode" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("bike", "bike needs --level"),
        ("leda --level 1", "--level is no option of leda"),
        ("hqc --level 1 -r 1019", "-r is no option of hqc"),
        ("hqc --level 1 --short-keys", "only BIKE has a short layout"),
        ("hqc --level 1 --format hex", "for the files of --folder"),
        ("bike --level 1 -r 1019", "either --level, or -r, -d and -t"),
        ("bike -r 1019 -d 15 -t 18 --threshold 1,2", "A,B,MINIMUM"),
    ],
)
def test_options_that_do_not_go_together(capsys, options, cause):
    assert main(["kat", "write", *options.split(), "--version", "5.1"]) == 1
    assert cause in capsys.readouterr().err
