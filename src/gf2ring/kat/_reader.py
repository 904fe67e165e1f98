"""Reading known-answer files as they are really saved. No message shows a value."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gf2ring._util.files import StrPath, check_size, decode, read_text
from gf2ring.kat._records import BYTE_FIELDS, Record, with_parameters

_FIELDS = ("count", *BYTE_FIELDS)
_LENGTHS = {f"{name}_len": name for name in BYTE_FIELDS}  # as in `PK_Len = 1541`, in bytes
_MAX_DIGITS = 18

# What editors, spreadsheets and web pages leave around and within values. Each becomes a space,
# so that columns stay where they are.
_FILLER = re.compile("[\\s\ufeff\u200b-\u200f\u2060\u00ad\x1a,;\"'`\u2018\u2019\u201c\u201d]")
_COMMENT = re.compile("#|//")
_ASSIGNMENT = re.compile(r" *(\w+) *[=:\uff1d] *")
_DECORATION = re.compile(r"\[.*\]|[-=*_~ ]*")
_NOT_HEX = re.compile("[^0-9A-Fa-f :]")
_NOT_DECIMAL = re.compile("[^0-9]")


def _error(line: int, column: int, cause: str) -> ValueError:
    return ValueError(f"line {line}, column {column + 1}: {cause}")


@dataclass
class _Entry:
    """A `name = value` line, with any lines that its value was wrapped onto."""

    name: str
    line: int
    column: int
    digits: io.StringIO = field(default_factory=io.StringIO)

    def error(self, cause: str) -> ValueError:
        return _error(self.line, self.column, cause)

    def extend(self, text: str, line: int, start: int) -> None:
        is_bytes = self.name in BYTE_FIELDS
        if is_bytes and text[start : start + 2] in ("0x", "0X"):
            start += 2
        base, stray = ("hexadecimal", _NOT_HEX) if is_bytes else ("decimal", _NOT_DECIMAL)
        if found := stray.search(text, start):
            raise _error(line, found.start(), f"'{self.name}' needs a {base} digit here")
        self.digits.write(text[start:].replace(" ", "").replace(":", ""))

    def number(self) -> int:
        digits = self.digits.getvalue()
        if not 0 < len(digits) <= _MAX_DIGITS:
            raise self.error(f"'{self.name}' needs 1 to {_MAX_DIGITS} digits, not {len(digits)}")
        return int(digits)

    def data(self) -> bytes:
        digits = self.digits.getvalue()
        if len(digits) % 2:
            raise self.error(
                f"'{self.name}' has an odd number of hexadecimal digits, {len(digits)}; "
                "is it cut short?"
            )
        return bytes.fromhex(digits)


def _entries(text: str) -> Iterator[_Entry]:
    entry = None
    for number, raw in enumerate(io.StringIO(text, newline=None), 1):
        if raw == "\n":
            continue
        line = _FILLER.sub(" ", _COMMENT.split(raw, maxsplit=1)[0]).rstrip()
        indent = len(line) - len(line.lstrip())
        assignment = _ASSIGNMENT.match(line)
        if assignment and assignment[1].lower() in (*_FIELDS, *_LENGTHS):
            if entry:
                yield entry
            entry = _Entry(assignment[1].lower(), number, assignment.end())
            entry.extend(line, number, assignment.end())
        elif entry is None or _DECORATION.fullmatch(line, indent):
            continue  # a title, a heading in brackets, a rule or nothing
        elif entry.name in BYTE_FIELDS and "=" not in line and not _NOT_HEX.match(line, indent):
            entry.extend(line, number, indent)
        else:
            raise _error(
                number, indent, f"expected 'name = value', with one of {', '.join(_FIELDS)}"
            )
    if entry:
        yield entry


def _record(entries: dict[str, _Entry], first: Record | None) -> Record:
    if missing := [name for name in _FIELDS if name not in entries]:
        line = next(iter(entries.values())).line
        raise _error(line, 0, f"the record that begins here lacks {', '.join(missing)}")
    record = Record(entries["count"].number(), *(entries[name].data() for name in BYTE_FIELDS))
    for name in BYTE_FIELDS:
        size, usual = len(getattr(record, name)), len(getattr(first or record, name))
        if size != usual:
            raise entries[name].error(
                f"'{name}' has {size} bytes here, but {usual} in the first record"
            )
    for length, name in _LENGTHS.items():
        size, entry = len(getattr(record, name)), entries.get(length)
        if entry and size and entry.number() != size:  # a request has no answers yet
            raise entry.error(f"this is not the length of '{name}', which has {size} bytes")
    return record


def parse(text: str | bytes) -> list[Record]:
    """Return the records in the text of a known-answer file.

    Line ends, letter case, spacing, blank lines, comments, a title and wrapped values make no
    difference. A line such as `PK_Len = 1541` is checked against its value.

    Raises:
        ValueError: If the text is damaged or holds no record. It gives the line and column.
    """
    if not isinstance(text, str | bytes | bytearray):
        raise TypeError(f"'text' must be a str, not {type(text).__name__}; for a file, call read")
    check_size(len(text))
    records: list[Record] = []
    entries: dict[str, _Entry] = {}
    text = text if isinstance(text, str) else decode(text)
    for entry in _entries(text):
        if entry.name in entries:
            records.append(_record(entries, records[0] if records else None))
            entries = {}
        entries[entry.name] = entry
    if not entries:
        raise _error(1, 0, "there is no record: expected lines such as 'count = 0' and 'pk = ...'")
    return with_parameters([*records, _record(entries, records[0] if records else None)], text)


def read(path: StrPath) -> list[Record]:
    """Return the records of a known-answer file, in any usual encoding. See `parse`."""
    try:
        return parse(read_text(path))
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None
