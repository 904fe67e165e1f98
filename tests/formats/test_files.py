"""Files as they are really saved, archives, and writes that fail."""

import io
import os
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from gf2ring import Ring

from .names import ELEMENT_FORMATS, MEMORY_FORMATS

R = Ring(101)
A = R.from_support([0, 1, 4, 9, 35, 64, 100])
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")

SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: f"# clé secrète\n{text}".encode("cp1252"),
    "blank lines": lambda text: ("\n\n" + text.replace("\n", "\n \n")).encode(),
    "comments": lambda text: ("# h0 = 1\n// 2 3\n" + text.replace("\n", " # 4\n")).encode(),
    "title": lambda text: f"Secret key of level 1, exported 2025-01-31\n\n{text}".encode(),
    "Excel's separator line": lambda text: f"sep=,\r\n{text}".encode(),
    "capitals": lambda text: text.upper().encode(),
    "indented": lambda text: ("\t" + text.replace("\n", "  \n\t")).encode(),
    "trailing separators": lambda text: text.replace("\n", ";;\n").encode(),
    "ctrl-z": lambda text: text.encode() + b"\x1a",
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("format", [*ELEMENT_FORMATS, *MEMORY_FORMATS])
def test_saved_another_way(tmp_path, format, way):
    path = tmp_path / "clé secrète.txt"
    A.save(path, format, 16 if format in MEMORY_FORMATS else None)
    path.write_bytes(SAVED[way](path.read_text()))
    assert R.load(path, format) == A
    if format in ("algebraic", "support"):
        assert R.load(str(path)) == A


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"2\n1\n4\n4\n", "h0.txt: .*line 4, column 1: position 4 is repeated"),
        ("2\n14".encode("utf-16")[:-1], "line 2, column 2"),
        (A.to_bytes(), "binary file"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_damaged(tmp_path, data, message):
    (tmp_path / "h0.txt").write_bytes(data)
    with pytest.raises(ValueError, match=message):
        R.load(tmp_path / "h0.txt")


@pytest.mark.parametrize("shape", [(), (0,), (3,), (2, 3)])
def test_archive_round_trip(tmp_path, shape):
    batch = R.random(shape, seed=1)
    batch.save(tmp_path / "keys", "npz")
    loaded = R.load(tmp_path / "keys")
    assert loaded.shape == shape
    assert np.array_equal(loaded.words, np.load(tmp_path / "keys")["words"])
    assert np.array_equal(loaded.words, batch.words)


def test_archive_of_version_1():
    batch = R.load(Path(__file__).with_name("version1.npz"))
    assert batch.support().tolist() == [[0, 1, 4, 9], [2, 63, 64, 100]]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"r": 103}, "r=103, but this ring has r=101"),
        ({"r": [101, 101]}, "damaged"),
        ({"words": None}, "words is not a file"),
        ({"words": np.zeros(2, np.int32)}, "uint64"),
        ({"words": np.zeros(3, np.uint64)}, "2"),
        ({"words": np.array([0, 1 << 37], np.uint64)}, "101"),
        ({"words": np.array([print], object)}, "Object arrays cannot be loaded"),
    ],
)
def test_foreign_archive(tmp_path, fields, message):
    fields = {"version": 1, "r": 101, "words": A.words} | fields
    np.savez(tmp_path / "a.npz", **{k: v for k, v in fields.items() if v is not None})
    with pytest.raises(ValueError, match=message):
        R.load(tmp_path / "a.npz")


def test_compressed_big_endian_archive(tmp_path):
    np.savez_compressed(tmp_path / "a.npz", version=1, r=101, words=A.words.astype(">u8"))
    assert R.load(tmp_path / "a.npz") == A


def test_archive_that_claims_a_huge_shape(tmp_path):
    header = io.BytesIO()
    claim = {"descr": "<u8", "fortran_order": False, "shape": (2**40, 2)}
    np.lib.format.write_array_header_1_0(header, claim)
    np.savez(tmp_path / "a.npz", version=1, r=101)
    with zipfile.ZipFile(tmp_path / "a.npz", "a") as archive:
        archive.writestr("words.npy", header.getvalue() + bytes(16))
    with pytest.raises(ValueError, match="a damaged one"):
        R.load(tmp_path / "a.npz")


def test_archive_with_any_byte_damaged(tmp_path):
    path = tmp_path / "a.npz"
    A.save(path, "npz")
    whole = path.read_bytes()
    for i in range(len(whole)):
        path.write_bytes(whole[:i] + bytes([whole[i] ^ 0x81]) + whole[i + 1 :])
        try:
            loaded = R.load(path, "npz")
        except ValueError:
            continue
        assert loaded == A


@pytest.mark.parametrize("format", ["hex", "npz"])
def test_failed_write_leaves_the_old_file(tmp_path, monkeypatch, format):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "h0"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space.*h0"):
        A.save(path, format)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_missing_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="h0.txt"):
        A.save(tmp_path / "nowhere" / "h0.txt", "hex")


@posix_only
def test_saving_keeps_permissions_and_links(tmp_path):
    target, link = tmp_path / "key", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    A.save(link, "support")
    assert link.is_symlink()
    assert R.load(target) == A
    assert target.stat().st_mode & 0o777 == 0o600
