"""Records, and their text."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from gf2ring._util.checks import integer, show
from gf2ring._util.files import StrPath, atomic_write

BYTE_FIELDS = ("seed", "pk", "sk", "ct", "ss")
_COMMENT = "# gf2ring parameters: "
_SAVED_COMMENT = re.compile(r"gf2ring[ \t]+parameters:([-+=,.:/ \t\w]+)", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True, repr=False)
class Record:
    """One known answer. In a request file (`.req`), `pk`, `sk`, `ct` and `ss` are empty.

    Attributes:
        count: The record's number, from 0.
        seed: The seed from which its randomness is drawn.
        pk: The public key.
        sk: The secret key.
        ct: The ciphertext.
        ss: The shared secret.
        parameters: The text that describes a KEM of your own, or None for a published one.
            Comparisons ignore it.
    """

    count: int
    seed: bytes
    pk: bytes
    sk: bytes
    ct: bytes
    ss: bytes
    parameters: str | None = field(default=None, compare=False, kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "count", integer("count", self.count, 0))
        for name in BYTE_FIELDS:
            value = getattr(self, name)
            if not isinstance(value, bytes):
                raise TypeError(f"'{name}' must be bytes, not {type(value).__name__}")
        if self.parameters is not None and not self.parameters.isprintable():
            raise ValueError("'parameters' must be one line of text")

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name}=<{len(getattr(self, name))} bytes>" for name in BYTE_FIELDS)
        return f"Record(count={self.count}, {sizes})"


def record_list(records: Iterable[Record]) -> list[Record]:
    """Return the records as a list, or say what to call if they are something else."""
    if isinstance(records, Iterable) and not isinstance(records, str | bytes):
        listed = list(records)
        if all(isinstance(record, Record) for record in listed):
            return listed
    raise TypeError(
        "'records' must be a list of Record, as from kat.read(path) or kat.generate(kem), "
        f"but this {type(records).__name__} is not"
    )


def format(records: Iterable[Record], title: str | None = None) -> str:
    """Return the text of a known-answer file, in NIST's layout.

    Args:
        records: What to write.
        title: The comment that heads the file. The official ones are "BIKE", "HQC-1" and so on.
    """
    if title is not None and not title.isprintable():
        raise ValueError(f"'title' must be one line of text, but is {show(title)}")
    records = record_list(records)
    comments = [] if title is None else [f"# {title}"]
    if len({record.parameters for record in records}) == 1 and records[0].parameters:
        comments.append(_COMMENT + records[0].parameters)
    return "".join(f"{line}\n" for line in comments) + "\n" * bool(comments) + _text(records)


def with_parameters(records: list[Record], text: str) -> list[Record]:
    """Return the records of a file's text, with the parameters that `format` put in a comment."""
    if not (found := _SAVED_COMMENT.search(text)):
        return records
    parameters = " ".join(found[1].lower().split()).rstrip(", ")  # a spreadsheet adds commas
    return [replace(record, parameters=parameters) for record in records]


def _text(records: list[Record]) -> str:
    lines = []
    for record in records:
        lines.append(f"count = {record.count}")
        lines += [f"{name} = {getattr(record, name).hex().upper()}" for name in BYTE_FIELDS]
        lines.append("")
    return "".join(line + "\n" for line in lines)


def write(path: StrPath, records: Iterable[Record], title: str | None = None) -> None:
    """Write ``format(records, title)`` to a file. A failed write leaves an old file unchanged."""
    text = format(records, title)
    with atomic_write(path) as file:
        file.write(text.encode())


def digest(records: Iterable[Record]) -> str:
    """Return the SHA-256 that liboqs publishes: of the text without title or last empty line."""
    return hashlib.sha256(_text(record_list(records))[:-1].encode()).hexdigest()
