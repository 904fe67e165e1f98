"""What stands above and beside the data: titles, a header, and the labels of rows."""

import itertools
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from gf2ring._formats.readers import tables
from gf2ring._formats.readers.source import SAY_TITLE, Source
from gf2ring._formats.readers.spelling import SUPERSCRIPTS
from gf2ring._formats.readers.tables import Row

# What the cells are: whole elements (formula, number), or the entries of one, or shifts.
Kind = Literal["formula", "number", "positions", "bits", "bytes", "matrix"]

_MOST_LINES = 30
_EMPTY_ROWS = re.compile(r'[\s,;|"]*\n')
_EMPTY_CELL = re.compile(r'(?m)^""$')  # CSV's row of one cell: data, unless a heading follows
_DECLARATION = re.compile(r"(?i)sep=.|r *[=:] *(?P<r>[0-9]{1,10})")
_RULE = re.compile(r"[-=_*~]{3,}")
_PROSE = re.compile(r"""[\s,;|&"']*[^\W\d][\w \t,;:.|&"'()/!?-]*""")
_NO_PROSE = re.compile(rf"[{SUPERSCRIPTS}]|\w\(")
_WORD = re.compile(r"[^\W\d]\w*(?:[-'/]\w+)*|\d[\w:./-]*")
_VALUES = {"true", "false", "nan", "inf", "none", "null", "na", "n/a", "o", "l"}

_NUMBERED = re.compile(r"(\D*?)[ _.]?([0-9]{1,9})")
_ENTRIES = {"", "v", "x", "var", "col", "column", "p", "pos", "position", "i", "idx", "index"}
_ENTRIES |= {"bit", "coef", "coeff", "coefficient"}
_LABELS = {"", "id", "no", "label", "name", "unnamed: 0"}
_DOUBTFUL_LABELS = {"index", "key", "row"}  # beside one other column, these could be data
_REMARKS = {"comment", "comments", "note", "notes", "remark", "remarks"}


class Headings(NamedTuple):
    lines: list[tuple[int, str]]  # each with its offset
    end: int  # where the data starts


def find(source: Source, r: int, data_word: str) -> Headings:
    """Find the lines of words above the data. `data_word` matches the words that could be data.

    A line that also has a number counts only if an empty row, a rule or a line of words follows.
    """
    text, at = source.text, 0
    lines: list[tuple[int, str]] = []
    found, last = Headings([], 0), len(text.rstrip())
    for _ in range(_MOST_LINES):
        if empty := _EMPTY_ROWS.match(text, at):
            at, cell = empty.end(), _EMPTY_CELL.search(text, at, empty.end())
            found = Headings(lines[:], cell.start() if cell else at)
        if (end := text.find("\n", at, last)) < 0:
            break
        line, has_number = text[at:end].strip(), False
        if declared := _DECLARATION.fullmatch(line) or _DECLARATION.fullmatch(line.rstrip(",;")):
            if int(declared["r"] or r) != r:
                raise source.error(at, f"the text is for r={declared['r']}, but the ring has r={r}")
        elif tables.MARKDOWN_RULE.fullmatch(line) and "|" in text[:at]:
            return Headings(lines, end + 1)
        elif not _RULE.fullmatch(line):
            are_data = _data_among_words(line, data_word)
            if are_data is None or (line.endswith(":") and text.find(":\n", end) > 0):
                break
            lines.append((at, text[at:end]))
            has_number = any(are_data)
        at = end + 1
        if not has_number:
            found = Headings(lines[:], at)
    return found


def _data_among_words(line: str, data_word: str) -> list[bool] | None:
    """Say of each word whether it could be data, or return None if the line is no heading."""
    if not _PROSE.fullmatch(line) or _NO_PROSE.search(line):
        return None
    words = _WORD.findall(re.sub(r"(?i)\ba (?=\w)|unnamed: 0", "", line.lower()))
    are_data = [
        word[0].isdigit()
        or word in _VALUES
        or re.fullmatch(data_word, word.split("-")[0]) is not None
        for word in words
    ]
    stems = [re.sub("[0-9]+", "0", word) for word in words]  # p10 is a name if p0 is
    names = {stem for stem, is_data in zip(stems, are_data, strict=True) if not is_data}
    if not any(are_data := [stem not in names for stem in stems]):
        return are_data
    are_bare = [is_data and word.isalnum() for word, is_data in zip(words, are_data, strict=True)]
    is_list = any(map(all, itertools.pairwise(are_bare))) or ": " in line
    return None if are_data[0] or are_data.count(False) < 2 or is_list else are_data


def _series(names: list[str]) -> tuple[str, list[int]] | None:
    """Return the stem and the numbers of names such as V1, V2, V3."""
    parts = [part for name in names if (part := _NUMBERED.fullmatch(name))]
    if len(parts) < len(names) or len({part[1].lower() for part in parts}) != 1:
        return None
    return parts[0][1].lower(), [int(part[2]) for part in parts]


def counts_up(cells: Iterable[str], first: int = 0) -> bool:
    return all(cell == str(i) for i, cell in enumerate(cells, first))


def is_numbering(cells: list[str]) -> bool:
    return counts_up(cells) or counts_up(cells, 1)


def data_rows(rows: list[Row], headings: Headings, kind: Kind, r: int) -> list[Row]:
    """Return the rows without their header and labels, or refuse what could be either."""
    if not rows or (len(rows) == 1 and not headings.lines and not rows[0].is_column):
        return rows
    first, source, separator = rows[0], rows[0].source, rows[0].separator
    width = 1 if first.is_column else max(len(row.cells) for row in rows)
    headers = [
        row
        for offset, line in headings.lines
        for row in tables.split(source, offset, line + "\n." * (separator == "\t"), separator)[:1]
        if _is_header(row, width, is_apart=offset + len(line) + 1 < headings.end)
    ]
    if headers and headers[0].offset < headings.lines[-1][0]:
        raise headers[0].error(0, f"more words stand under this header; {SAY_TITLE}")
    if headers:
        return _data_columns(headers[0], rows, kind)
    # pandas and R number the columns and the rows, unless they are told not to.
    advice = "remove it if it does, or else put brackets around"
    is_zero = first.line.startswith("0\n") or (first.line == "0" and len(rows) > 1)
    has_name = any(offset + len(line) + 1 == headings.end for offset, line in headings.lines)
    are_digits = (len(cell) == 1 for row in rows for cell in row.cells)  # bits.py counts these
    if is_zero and width == 1 and not has_name and not (kind == "bits" and all(are_digits)):
        raise first.error(0, f"this 0 may only number the column; {advice} the column")
    if width == 1 or len(rows) == 1:
        return rows
    labels = [row.cells[0] if row.cells else "" for row in rows]
    is_short = all(len(row.cells) == len(first.cells) + 1 for row in rows[1:])
    if not labels[0] and counts_up(first.cells[1:]):
        return _data_columns(first, rows[1:], kind)
    if counts_up(first.cells) and is_short and counts_up(labels[1:]):
        return _data_columns(first, rows[1:], kind)
    if kind == "bits" and r in (width, sum(len(row.cells) for row in rows)):
        return rows  # all cells are needed for the r bits, so none is a label
    # In shifts separated by spaces, 1, 2, 3 are data: pandas counts from 0, and R quotes labels.
    is_bare = kind == "matrix" and separator == " " and '"' not in first.line
    may_number = counts_up if is_bare else is_numbering
    if may_number(first.cells) and len(first.cells) >= max(2, width - 1):
        raise first.error(0, f"this row may only number the columns; {advice} each row")
    if may_number(labels):
        raise first.error(0, f"the first column may only number the rows; {advice} each row")
    return rows


def _is_header(row: Row, width: int, is_apart: bool) -> bool:
    """Whether a line of words names columns, all or only some, and so is no title."""
    names = row.cells
    if len(names) < 2 or any(map(str.isdigit, names)):
        return False
    if len(names) == width or _series(names[-2:]):
        return True
    is_sentence = is_apart and len(names) < width and any(" " in name for name in names)
    has_columns = row.separator != " " or names[0].lower() in _LABELS
    return width > 1 and has_columns and not is_sentence


def _data_columns(header: Row, rows: list[Row], kind: Kind) -> list[Row]:
    """Return the columns of data, which the header must number, unless there is only one."""
    names = [name.lower() for name in header.cells]
    labels = [row.cells[0] if row.cells else "" for row in rows]
    is_short = all(len(row.cells) == len(names) + 1 for row in rows)
    if is_short and is_numbering(labels):
        names.insert(0, "")
    columns = [i for i, name in enumerate(names) if not name or name not in _LABELS | _REMARKS]
    is_label = names[0] in _DOUBTFUL_LABELS and (len(columns) > 2 or is_numbering(labels))
    if is_label or not names[0]:
        del columns[0]
    data = [row.pick(columns) for row in rows]
    if len(columns) != 1:
        stem, order = _series([names[i] for i in columns]) or (None, [])
        has_entries = kind in ("positions", "bits") and "[" not in data[0].line
        if stem is None or (has_entries and stem not in _ENTRIES):
            raise header.error(
                0,
                "this header does not say that each row is data; keep only the columns of data, "
                f"without it, and transpose them if each is an element; {SAY_TITLE}",
            )
        if kind != "positions" and order != sorted(order):
            raise header.error(0, "this header has its columns out of order; sort them")
    widths = [len(row.cells) for row in rows]
    if max(widths) > len(names) or max(len(row.cells) for row in data) < len(columns):
        cause = f"this header has {len(names)} columns, but the rows under it fill {max(widths)}"
        raise header.error(0, cause)
    if bare := [row for row, kept in zip(rows, data, strict=True) if not kept.cells]:
        raise bare[0].error(0, "this row has a label, but no data")
    return data
