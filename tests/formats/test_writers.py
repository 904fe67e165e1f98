"""Two properties, over the writers that people use and our own.

What was saved reads back right, or is refused. And no digit of the data goes unread.
"""

import csv
import io
import re
from functools import partial

import numpy as np
import pandas as pd
import pytest

from gf2ring import Ring
from gf2ring._formats.registry import FORMATS, Matrix, Memory

from .names import ELEMENT_FORMATS


def by_csv(table, **options):
    file = io.StringIO()
    csv.writer(file, **options).writerows(table.tolist())
    return file.getvalue()


def by_savetxt(table, **options):
    file = io.StringIO()
    np.savetxt(file, table, **options)
    return file.getvalue()


def by_pandas(table, stem=None, method="to_csv", **options):
    names = None if stem is None else [f"{stem}{i}" for i in range(table.shape[1])]
    return getattr(pd.DataFrame(table, columns=names), method)(**options)


WRITERS = {
    **{
        f"csv {dialect} {quoting}": partial(by_csv, dialect=dialect, quoting=quoting)
        for dialect in ("excel", "excel-tab", "unix")
        for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    },
    "csv ;": partial(by_csv, delimiter=";"),
    **{
        f"pandas {stem} {index} {header} {sep!r}": partial(
            by_pandas, stem=stem, index=index, header=header, sep=sep
        )
        for stem, header in ((None, True), ("p", True), ("h", True), (None, False))
        for index in (True, False)
        for sep in ",\t "
    },
    "pandas floats": lambda table: by_pandas(table * 1.0, sep=";"),
    "pandas decimal comma": lambda table: by_pandas(table * 1.0, sep="\t", decimal=","),
    "pandas printed": partial(by_pandas, method="to_string"),
    "pandas printed with names": partial(by_pandas, stem="p", method="to_string"),
    "savetxt": by_savetxt,
    "savetxt %d": partial(by_savetxt, fmt="%d", delimiter=",", header="2 keys"),
    "savetxt %.1e": partial(by_savetxt, fmt="%.1e"),
    "print of an array": str,
    "repr of an array": repr,
    "print of lists": lambda table: str(table.tolist()),
    "print of scalars": lambda table: str([list(row) for row in table]),
    "print of each row": lambda table: "\n".join(map(str, table)),
}
# These may be refused for any table: they lose digits, or could mean something else.
DOUBTFUL = re.compile(r"pandas (None False True|None True False|h )|comma|%.1e")


def tables(format, rng):
    """Yield r, a table, and the supports that it stands for."""
    for r, height, width in [(11, 2, 2), (101, 3, 5), (1201, 2, 20), (101, 2, 3)]:
        if format == "support":
            table = np.array([rng.choice(r, width, replace=False) for _ in range(height)])
            yield r, table, np.sort(table).tolist()
        elif format == "bits":
            table = rng.integers(0, 2, (height, width + 5))
            yield width + 5, table, [np.flatnonzero(row).tolist() for row in table]
        else:
            table = rng.integers(-1, r, (height, width))
            yield r, table, [[[k] * (k >= 0) for k in row] for row in table.tolist()]


def supports(poly):
    return [supports(part) for part in poly] if poly.shape else poly.support().tolist()


def read(r, text, format, many=True):
    try:
        return supports((Ring(r).parse_many if many else Ring(r).parse)(text, format))
    except ValueError:
        return None


def with_a_digit_changed(text, places, rng, count):
    for at in rng.permutation(places)[:count]:
        digit = (int(text[at]) + rng.integers(1, 10)) % 10 if rng.integers(2) else int(text[at]) ^ 1
        yield at, f"{text[:at]}{digit}{text[at + 1 :]}"


def digits_of_data(text, writer, table):
    """Return the offsets of the digits in the last `table.shape[1]` numbers of each row."""
    numbers = re.compile(r"(?<![\w.])(\d+(?:[.]\d*)?)(?:e[-+]\d+)?")  # 0e1 is 0e2
    lines = list(re.finditer(r"[^\r\n]+", text))
    if writer.startswith(("pandas", "savetxt")):
        lines = lines[-len(table) :]
    found = [list(numbers.finditer(text, *line.span()))[-table.size :] for line in lines]
    if writer.startswith("pandas"):
        found = [row[-table.shape[1] :] for row in found]
    return [i for row in found for number in row for i in range(*number.span(1)) if text[i] != "."]


@pytest.mark.parametrize("format", ["support", "bits", "shifts"])
@pytest.mark.parametrize("writer", WRITERS)
def test_other_writers(writer, format):
    rng = np.random.default_rng(list(f"{writer} {format}".encode()))
    for r, table, expected in tables(format, rng):
        text = WRITERS[writer](table)
        found = read(r, text, format)
        looks_numbered = table[:2, 0].tolist() == [0, 1] or table[0, :2].tolist() == [0, 1]
        assert found == expected or (found is None and (DOUBTFUL.search(writer) or looks_numbered))
        if format == "support":
            assert read(r, text, None) in (expected, None)
        if found:
            for at, changed in with_a_digit_changed(
                text, digits_of_data(text, writer, table), rng, 8
            ):
                assert read(r, changed, format) != expected, (at, changed)


@pytest.mark.parametrize("writer", [name for name in WRITERS if not DOUBTFUL.search(name)])
def test_keys_of_level_1_are_detected(writer):
    rng = np.random.default_rng(list(writer.encode()))
    table = np.sort([rng.choice(12323, 71, replace=False) for _ in range(2)])
    assert read(12323, WRITERS[writer](table), None) == table.tolist()


@pytest.mark.parametrize("writer", [repr, lambda data: f"pk = {bytearray(data)}  # a key"])
def test_every_byte_as_python_prints_it(writer):
    R = Ring(8 * 256)
    for data in (bytes(range(256)), *(bytes(255) + bytes([last]) for last in range(256))):
        assert R.parse(writer(data), "hex").to_bytes() == data


@pytest.mark.parametrize("writer", WRITERS)
def test_other_writers_of_one_column(writer):
    rng = np.random.default_rng(list(writer.encode()))
    positions, bits = np.sort(rng.choice(101, 5, replace=False)), rng.integers(0, 2, 9)
    for r, format, column, expected in [
        (101, "support", positions, positions.tolist()),
        (9, "bits", bits, np.flatnonzero(bits).tolist()),
        (12, "bits", bits, np.flatnonzero(bits).tolist()),
        (101, "shifts", positions, [[[k]] for k in positions.tolist()]),
    ]:
        assert read(r, WRITERS[writer](column[:, None]), format, many=False) in (expected, None)


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("name", [None, "value"])
@pytest.mark.parametrize("format", ELEMENT_FORMATS)
def test_column_of_elements_from_pandas(format, name, index):
    R = Ring(23)
    elements = [R.zero, R.from_support([3, 20]), R.from_support([0, 1, 22])]
    column = pd.Series([a.format(format) for a in elements], name=name)
    found = read(23, column.to_csv(index=index), format)
    assert found == [[], [3, 20], [0, 1, 22]] or (found is None and not name)


@pytest.mark.parametrize("format", FORMATS)
def test_our_writers(format):
    rng = np.random.default_rng(list(format.encode()))
    for r in (5, 23, 70):
        batch = Ring(r).random((2, 3), weight=min(3, int(rng.integers(1, 5))), seed=r)
        batch = batch if isinstance(FORMATS[format], Matrix) else batch.reshape(-1)
        text = batch.format(format, 8 if isinstance(FORMATS[format], Memory) else None)
        assert read(r, text, format) == supports(batch)
        # A comment is no data, nor is a bound on the weights, which is alist's second line.
        data = re.sub(r"(?m)^(//|%).*", lambda comment: " " * len(comment[0]), text)
        start = len("".join(text.splitlines(True)[:2])) if format == "alist" else 0
        places = [digit.start() for digit in re.compile(r"\d").finditer(data, start)]
        for at, changed in with_a_digit_changed(text, places, rng, 40):
            if read(r, changed, format) == supports(batch):  # equal in the ring
                assert format == "algebraic"
                old, new = (
                    int(re.search(r"\d*$", s[:at])[0] + re.match(r"\d+", s[at:])[0])
                    for s in (text, changed)
                )
                is_exponent = re.search(r"\^\d*$", text[:at])
                assert (old - new) % (r if is_exponent else 2) == 0
