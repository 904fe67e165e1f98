"""Records, and their text."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from gf2ring._util.checks import integer, show
from gf2ring._util.files import StrPath, atomic_write

BYTE_FIELDS = ("seed", "pk", "sk", "ct", "ss")


@dataclass(frozen=True, repr=False)
class Record:
    """One known answer: its number, the seed of its randomness, and what the KEM makes of that.

    In a request file (`.req`) the last four fields are empty.
    """

    count: int
    seed: bytes
    pk: bytes
    sk: bytes
    ct: bytes
    ss: bytes

    def __post_init__(self) -> None:
        object.__setattr__(self, "count", integer("count", self.count, 0))
        for name in BYTE_FIELDS:
            value = getattr(self, name)
            if not isinstance(value, bytes):
                raise TypeError(f"'{name}' must be bytes, not {type(value).__name__}")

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
        title: The comment that heads the file. docs/kat.md lists the official ones.
    """
    if title is not None and not title.isprintable():
        raise ValueError(f"'title' must be one line of text, but is {show(title)}")
    lines = [] if title is None else [f"# {title}", ""]
    for record in record_list(records):
        lines.append(f"count = {record.count}")
        lines += [f"{name} = {getattr(record, name).hex().upper()}" for name in BYTE_FIELDS]
        lines.append("")
    return "".join(line + "\n" for line in lines)


def write(path: StrPath, records: Iterable[Record], title: str | None = None) -> None:
    """Write a known-answer file, as `format` gives it. A failure leaves an old file whole."""
    text = format(records, title)
    with atomic_write(path) as file:
        file.write(text.encode())


def digest(records: Iterable[Record]) -> str:
    """Return the SHA-256 that liboqs publishes: of the text without title or last empty line."""
    return hashlib.sha256(format(records)[:-1].encode()).hexdigest()
