"""The published digests. Of LEDAcrypt's 27 whole files, slow_checks.py has those left out here."""

import hashlib

import pytest

from gf2ring import kat
from reference import published
from reference.helpers import file_digest, first_record, make


@pytest.mark.parametrize("name", published.FILES, ids=str)
def test_whole_files(name):
    assert file_digest(make(*name)) == published.FILES[name]


@pytest.mark.parametrize("name", published.RECORDS, ids=str)
def test_records_as_liboqs_hashes_them(name):
    assert kat.digest(kat.generate(make(*name[:3]), name[3])) == published.RECORDS[name]


@pytest.mark.parametrize("preset", published.LEDA)
def test_first_records_of_leda(preset):
    _, record, values = first_record("leda", preset)
    starts = [hashlib.sha256(field).hexdigest()[:8] for field in (record.pk, record.sk, record.ct)]
    assert [*starts, record.ss[:8].hex()] == published.LEDA[preset][1].split()
    assert values["decaps"]["ss"] == record.ss


@pytest.mark.parametrize("preset", ["category1-n3-ephemeral", "category1-n2-dfr64"])
def test_whole_files_of_leda(preset):
    assert file_digest(make("leda", preset)) == published.LEDA[preset][0]
