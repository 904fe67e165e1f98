"""Result files resume, extend and merge, and nothing in them is lost."""

import csv
import io
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from experiments.helpers import SAMPLES, TOY, NoWork, counts, toy
from gf2ring import bike, experiments
from gf2ring.experiments._engine._experiment import Ranges

BACKFLIP = {"algorithm": "backflip", "iterations": 10, "lifetime": (1.1, 0.45), "seed": 2**64 + 1}


def constant(value, name="mine"):
    return bike.Threshold(lambda state: value, name=name)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "dfr.csv"


def test_the_same_call_resumes_and_more_trials_extend(out):
    first = toy(r=[419, 443], out=out)
    written = out.read_bytes()
    assert written.count(b"\n") > 4
    assert_frame_equal(experiments.load(out), first)
    assert_frame_equal(toy(r=[419, 443], out=out, executor=NoWork()), first)
    assert_frame_equal(toy(trials=123, out=out, executor=NoWork()), toy(trials=123))
    assert_frame_equal(toy(max_failures=50, out=out, executor=NoWork()), toy(max_failures=50))
    assert out.read_bytes() == written
    assert_frame_equal(toy(trials=30001, out=out), toy(trials=30001))
    assert out.read_bytes().startswith(written)
    assert pd.read_csv(out).trials.sum() == 50001


@pytest.mark.parametrize("r", [101, 419, 491])
def test_failed_trials_come_back_from_the_file(out, r):
    expected = experiments.failed_trials(**{**TOY, "r": r}, out=out)
    found = experiments.failed_trials(**{**TOY, "r": r}, out=out, executor=NoWork())
    assert len(found) and found.tolist() == expected.tolist()


def test_max_failures_writes_nothing_past_the_last_failure(out):
    for limit in (300, 700):
        table = toy(max_failures=limit, out=out, workers=4)
        assert_frame_equal(table, toy(max_failures=limit))
        assert_frame_equal(experiments.load(out), table)


def test_max_failures_after_a_later_shard(out):
    toy(shard=(1, 2), out=out)
    for limit in (10, toy().failures[0] - 10):
        assert counts(toy(max_failures=limit, out=out)) == counts(toy(max_failures=limit))


def test_shards_merge_and_overlaps_count_once(tmp_path):
    for k, n in [(0, 3), (1, 3), (2, 3), (1, 2), (3, 7)]:
        toy(shard=(k, n), out=tmp_path / f"part-{k}-{n}.csv")
    toy(trials=5, out=tmp_path / "short[1].csv")
    paths = tmp_path / "part-*.csv", [str(tmp_path / "part-1-3.csv")], tmp_path / "short[1].csv"
    assert_frame_equal(experiments.load(*paths), toy())
    joined = tmp_path / "joined.txt"
    joined.write_bytes(b"".join(path.read_bytes() for path in tmp_path.glob("*.csv")))
    assert_frame_equal(experiments.load(joined), toy())


@pytest.mark.parametrize("missing", [0, 1, 3])
def test_a_missing_shard_is_a_gap(tmp_path, missing):
    for k in {0, 1, 2, 3} - {missing}:
        toy(trials=400, shard=(k, 4), out=tmp_path / f"{k}.csv")
    with pytest.warns(UserWarning, match=f"trials {100 * missing} to {100 * missing + 99} are"):
        assert experiments.load(tmp_path / "*.csv").trials.tolist() == [300]


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30))))
def test_ranges_are_a_set(spans):
    ranges, seen = Ranges(), set()
    for span in spans:
        new = ranges.add(*span)
        assert [i for part in new for i in range(*part)] == sorted({*range(*span)} - seen)
        seen |= {*range(*span)}
    assert (ranges.size, ranges.end) == (len(seen), max(seen, default=-1) + 1)
    assert [i for gap in ranges.gaps(5, 25) for i in range(*gap)] == sorted({*range(5, 25)} - seen)


@pytest.mark.filterwarnings("ignore:.*a new count starts")
def test_seeds_pool_and_settings_do_not(out):
    one, two = (toy(trials=500, seed=seed, out=out).failures[0] for seed in (1, 2))
    pooled = experiments.load(out)
    assert counts(pooled) == [(1000, one + two)] and pooled.seed[0] == (1, 2)
    others = [
        *({"r": 421}, {"d": 13}, {"t": 17}, {"iterations": 4}, {"gray_margin": 2}, BACKFLIP),
        *({"masked_threshold": 8}, {"keys": "fixed"}, {"keys": "fixed", "seed": 2}),
        *({"errors": "N:3"}, {**BACKFLIP, "lifetime": (1.1, 0.46)}),
        *({"threshold": constant(10)}, {"threshold": constant(11)}),  # the rule was edited
    ]
    for options in others:
        assert counts(toy(trials=500, out=out, **options)) == counts(toy(trials=500, **options))
    assert sorted(experiments.load(out).trials) == [500] * len(others) + [1000]


def test_spelling_out_a_default_or_changing_backend_resumes(out):
    toy(out=out)
    same = {"iterations": 5, "masked_threshold": 9, "backend": "portable"}
    assert counts(toy(out=out, executor=NoWork(), **same)) == counts(toy())


@pytest.mark.parametrize("name", ['a, "b"; c', "=1+1", "1e5", "règle 100%", "gf2ring_format"])
def test_any_name_of_a_rule(out, name):
    toy(threshold=constant(10, name), trials=10, out=out)
    assert experiments.load(out).threshold.tolist() == [name]


def test_a_very_long_name(out):
    toy(threshold=constant(10, "é" * 30000), trials=10, out=out)
    assert experiments.load(out).threshold.tolist() == ["é" * 30000]
    out.write_text('"' + out.read_text().replace(",", '","').replace("\n", '"\n"')[:-1])
    assert experiments.load(out).threshold.tolist() == ["é" * 30000]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_pipe_loads(out, encoding):
    os.mkfifo(out)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(out.write_text, (SAMPLES / "dfr-1.csv").read_text(), encoding)
        assert_frame_equal(experiments.load(out), experiments.load(SAMPLES / "dfr-1.csv"))


def test_a_row_can_be_commented_out(out):
    toy(trials=10, out=out)
    out.write_text(out.read_text().replace("\ngf2ring", "\n#gf2ring"))
    assert experiments.load(out).empty


def test_a_file_torn_at_any_byte_resumes(out, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)  # it would take most of the time
    expected = [counts(toy(trials=trials, out=out)) for trials in (4, 8)][-1]
    whole = out.read_bytes()
    for size in range(len(whole)):
        out.write_bytes(whole[:size])
        assert len(experiments.failed_trials(**{**TOY, "trials": 8}, out=out)) == expected[0][1]
        with out.open() as file:
            assert sum(int(row["trials"]) for row in csv.DictReader(file)) == 8


def test_zeros_after_a_power_cut(out):
    expected = toy(out=out)
    out.write_bytes(out.read_bytes()[:-40] + bytes(4096))
    assert_frame_equal(toy(out=out), expected)
    assert_frame_equal(experiments.load(out), expected)


def test_a_torn_row_within_the_file_is_run_again(out):
    expected = toy(out=out)
    lines = out.read_text().splitlines()
    out.write_text("\n".join([*lines[:2], lines[2][:50], *lines[3:], ""]))
    with pytest.warns(UserWarning, match="line 3: skipped a row that is cut short"):
        assert_frame_equal(toy(out=out), expected)


def test_a_note_at_the_end_is_not_taken_for_a_torn_row(out):
    toy(trials=10, out=out)
    noted = out.read_bytes() + b",,run on Monday"
    out.write_bytes(noted)
    with pytest.warns(UserWarning, match="line 3: skipped"):
        assert counts(toy(out=out)) == counts(toy())
    assert out.read_bytes().startswith(noted + b"\n")


def rewritten(text, change=lambda rows: rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(change(list(csv.reader(io.StringIO(text)))))
    return file.getvalue()


def as_numbers(pattern):
    return lambda rows: [[pattern(int(c)) if c.isdigit() else c for c in row] for row in rows]


SPREADSHEETS = {
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "semicolons, decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "tabs": lambda text: text.replace(",", "\t"),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\n,,,,\n"),
    "title": lambda text: "sep=,\nMy results,,,\n" + text,
    "quotes": lambda text: rewritten(text, quoting=csv.QUOTE_ALL),
    "column order": lambda text: rewritten(text, lambda rows: [row[::-1] for row in rows]),
    "extra column": lambda text: rewritten(text, lambda rows: [["note", *row] for row in rows]),
    "notes with #": lambda text: rewritten(text, lambda rows: [["# 1", *row] for row in rows]),
    "notes of two lines": lambda text: rewritten(
        text, lambda rows: [['a "b",\nc', *row, "d\r\n\ne"] for row in rows]
    ),
    "stray quotes": lambda text: '# "a\n' + text.replace("\n", ',"5 inch\n'),
    "row order": lambda text: rewritten(text, lambda rows: rows[:1] + rows[:0:-1]),
    "decimals": lambda text: rewritten(text, as_numbers("{},00".format), delimiter=";"),
    "thousands": lambda text: rewritten(text, as_numbers("{:,}".format)),
    "exponents": lambda text: rewritten(text, as_numbers("{:.4E}".format)),
    "pandas": lambda text: pd.read_csv(io.StringIO(text)).to_csv(),
}


@pytest.mark.parametrize("save", SPREADSHEETS.values(), ids=SPREADSHEETS)
def test_a_file_from_a_spreadsheet_loads_and_extends(out, save):
    toy(out=out)
    toy(out=out, trials=100, **BACKFLIP)
    expected = experiments.load(out)
    out.write_bytes(save(out.read_text()).encode())
    assert_frame_equal(experiments.load(out), expected)
    longer = toy(out=out, trials=21000)
    assert counts(experiments.load(out)) == counts(expected)[:1] + counts(longer)


def test_utf16_loads_and_is_not_extended(out):
    expected = toy(out=out)
    out.write_text(out.read_text().replace(",", "\t"), encoding="utf-16")
    assert_frame_equal(experiments.load(out), expected)
    with pytest.raises(ValueError, match="UTF-16"):
        toy(out=out)


def test_no_cell_is_a_number_that_a_spreadsheet_would_round(out):
    toy(out=out, trials=10**18, shard=(10**16, 10**17), threshold=constant(10, "1e5"), **BACKFLIP)
    for cell in out.read_text().splitlines()[1].split(","):
        assert re.fullmatch(r"\d{0,7}|[a-z].*|\d+ to \d+", cell)


DAMAGE = {
    "not a gf2ring result file": lambda text: "r,d,t\n1,2,3\n",
    "no header": lambda text: text.partition("\n")[2],
    "save results as CSV": lambda text: "PK\x03\x04\x00\xff" * 99,
    "newer format gf2ring-dfr-3": lambda text: text.replace("dfr-2", "dfr-3"),
    "newer format gf2ring-dfr-10": lambda text: "gf2ring_format,new\ngf2ring-dfr-10,1",
    "lacks the columns seed": lambda text: text.replace(",seed,", ",sown,"),
    "line 2: the values do not match": lambda text: text.replace(",419,", ",421,", 1),
    "was edited, rounded": lambda text: text.replace(",419,", ",4.2E+02,", 1),
    "line 2: column 'seed' cannot hold '1E": lambda text: text.replace("seed:1", "1E+18"),
    "is not a row of results": lambda text: text + "total,12\n",
}


@pytest.mark.parametrize("message", DAMAGE)
def test_other_files_are_refused_and_left_untouched(out, message):
    toy(out=out)
    data = DAMAGE[message](out.read_text()).encode("latin-1")
    out.write_bytes(data)
    for call in (lambda: toy(out=out, trials=30000), lambda: experiments.load(out)):
        with pytest.raises(ValueError, match=message):
            call()
    assert out.read_bytes() == data


def test_timings_and_rates_do_not_mix(out):
    shutil.copy(SAMPLES / "timing-1.csv", out)
    with pytest.raises(ValueError, match="gf2ring-timing-1"):
        toy(out=out)
    with pytest.raises(ValueError, match="a file of its own"):
        experiments.load(SAMPLES / "dfr-1.csv", out)
    assert out.read_bytes() == (SAMPLES / "timing-1.csv").read_bytes()


def test_paths_that_cannot_work(tmp_path):
    with pytest.raises(FileNotFoundError, match="No result file matches"):
        experiments.load(tmp_path / "*.csv")
    with pytest.raises(ValueError, match="at least one"):
        experiments.load()
    with pytest.raises(FileNotFoundError, match="no directory"):
        toy(out=tmp_path / "missing" / "dfr.csv")
    with pytest.raises(OSError, match="not a regular file"):
        toy(out=tmp_path)


def test_an_empty_file_has_no_rows(out):
    out.touch()
    assert set(experiments.load(out)) == set(toy(trials=1)) and experiments.load(out).empty
