"""Whatever a release offered is still there, and is called in the same way."""

from itertools import takewhile
from pathlib import Path

import pytest

from released.surface import surface

RELEASES = sorted(Path(__file__).parent.glob("*.txt"))


def read(path):
    lines = (line.partition("\t") for line in path.read_text().splitlines())
    return {name: words.split() for name, _, words in lines}


def positions(words):
    return [word.rstrip("=") for word in takewhile(lambda word: word[0] != "*", words)]


def broken_calls(old, new):
    """Why a call that fitted the old parameters may not fit the new."""
    for place, name in enumerate(positions(old)):
        if place >= len(positions(new)) or name not in ("_", positions(new)[place]):
            yield f"{name} is no longer argument {place + 1}"
    names = [word.rstrip("=") for word in new]
    for word in old:
        if word.startswith("**") and not any(name.startswith("**") for name in names):
            yield "further keywords are no longer taken"
        elif word[0] not in "*_-" and word.rstrip("=") not in names:
            yield f"{word.rstrip('=')} is gone"
    for place, word in enumerate(new):
        given_by_place = place < len(positions(old)) and old[place] == "_"
        known = word in old and (word != "_" or given_by_place)
        if word[0] != "*" and not word.endswith("=") and not known and not given_by_place:
            yield f"{word} must now be given"


def breaks(released, current):
    for name, old in released.items():
        new = current.get(name)
        is_command = name.startswith("$") and "*" in old
        if new is None:
            yield f"{name} is gone"
        elif name.endswith("()") or is_command:
            yield from (f"{name}: {why}" for why in broken_calls(old, new))
        elif name.endswith("[]") and new != old:  # programs unpack these
            yield f"{name}: the fields are now {new}"
        else:
            # A flag without a list of choices takes any.
            unrestricted = not any(word[0] == "=" for word in new)
            several = [word for word in old if "many" in new and word.isdigit() and word != "0"]
            gone = (word for word in old if word not in (*new, *several))
            yield from (f"{name}: {w} is gone" for w in gone if w[0] != "=" or not unrestricted)


@pytest.mark.parametrize("path", RELEASES, ids=lambda path: path.stem)
def test_release(path):
    assert list(breaks(read(path), surface())) == []


def test_the_first_release_is_listed():
    released = read(RELEASES[0])
    assert released["gf2ring.kem.KeyPair[]"] == ["public_key", "secret_key"]
    assert {"gf2ring.Poly.inverse()", "$ gf2ring convert --word-bits"} <= set(released)


@pytest.mark.parametrize(
    ("name", "old", "new", "fits"),
    [
        ("f()", "a b= * c=", "a b= d= * e= c=", True),
        ("f()", "a * c=", "a= c=", True),
        ("f()", "_ b", "a b", True),
        ("f()", "a b=", "b= a", False),
        ("f()", "a b=", "a * b=", False),
        ("f()", "a b=", "a b", False),
        ("f()", "a", "_", False),
        ("f()", "a * c=", "a * d=", False),
        ("f()", "a", "a * d", False),
        ("f()", "a **options", "a", False),
        ("T[]", "a b", "a b c", False),
        ("Error", "ValueError Exception", "Exception", False),
        ("$ g", "_ * -r", "_= *", True),
        ("$ g", "_ *", "_ _ *", False),
        ("$ g", "_ _= *", "_ _ *", False),
        ("$ g", "_ *", "_ * -r", False),
        ("$ g --to", "1 =hex", "1 many =hex =bits", True),
        ("$ g --to", "1 =hex =bits", "1 =hex", False),
        ("$ g --to", "1 many", "1", False),
        ("$ g --to", "2", "1 many", True),
        ("$ g --to", "0", "1 many", False),
    ],
)
def test_the_comparison(name, old, new, fits):
    assert (not list(breaks({name: old.split()}, {name: new.split()}))) == fits
    assert list(breaks({name: old.split()}, {})) == [f"{name} is gone"]
