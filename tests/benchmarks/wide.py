"""The wide table: every public operation of the ring beside a floor, worst gap first.

    python -m tests.benchmarks.wide [REGEX [R ...]]

A floor is the time of statements that do the least work that the operation could need, such as a
count of products, or numpy's writing of as many bytes. It always includes one pass by numpy over
the words, which for one short element is the cost of a call. A new operation gets a line in
OPERATIONS, and no size here is one that the code was tuned for.
"""

import hashlib
import json
import math
import pickle
import re
import sys
import tempfile
import timeit
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import gf2ring
from gf2ring import Ring, mdpc

from .table import number
from .timing import Race, Side

SIZES = (47, 118, 437, 1500, 14011, 20002, 400009, 600000)
ALLOWED_GAP = 4
_BATCH_BYTES = 1 << 17
_FOLDER = tempfile.TemporaryDirectory()

PASS = "flat ^ flat"
PRODUCT = "a * b"
BYTES = "bits.copy()"  # a byte for each coefficient
COUNTS = "np.ones(bits.shape, np.int64)"
EACH_TERM = "flat.take(places)"  # an indexed access for each term of `sparse`
EACH_ELEMENT = "flat.take(order)"
INT = "int.from_bytes(data, 'little')"
SHAKE = "shake(b'').digest(max(flat.nbytes, 136 * size))"  # at least a block for each element
EACH_TEXT = "list(map(str, numbers))"
GCD = "a.gcd()"
NUMBER_FORMATS = {"octal": 8, "bits_hex": 16}  # with their bases

ONE, BATCH = ("one",), ("batch",)

CALL = "past r = 512 each element pays about 20 ns for a call"
PYTHON = "a few microseconds of checks in Python, at any size"
SHAPES = "Python spends 5 to 10 microseconds on shapes, and a short batch takes less"
DIVSTEPS = "a constant-time gcd takes 2r divsteps, unless 2 is primitive"
SINGLE_BITS = "up to r = 512 it moves one bit of eight elements at a time"
ROTATIONS = "a secret rotation takes log r passes, unless r is long and the weight below 256"
EQUALITY = "it reads every word, with no early exit, and a long 0 has to be made first"
TEXT = "Python writes each element, or each term"
READING = "Python reads each element or term, and passes over the text to account for all of it"


@dataclass
class Operation:
    """`floor` maps statements to how often each counts: a number, or a function of r."""

    statement: str
    floor: dict = field(default_factory=dict)
    interfaces: tuple = ONE + BATCH
    max_r: float = math.inf
    reason: str = ""  # why the gap passes ALLOWED_GAP, where it does
    odd_r: bool = False  # whether it needs one

    def runs_at(self, r, interface):
        return interface in self.interfaces and r <= self.max_r and (r % 2 or not self.odd_r)


def chain(r):
    """The products of Fermat's inverse, if its permutations were free."""
    return 1.5 * math.log2(r)


def weight(r):
    return math.isqrt(r) // 2 | 1


def side(r):
    """A batch has side(r)^2 elements: an even number, and about _BATCH_BYTES."""
    return 2 * max(1, math.isqrt(_BATCH_BYTES // (8 * -(-r // 64))) // 2)


OPERATIONS = [
    Operation("a + b"),
    Operation("a + one", interfaces=BATCH),
    Operation("a + 1"),
    Operation("a & b"),
    Operation("a == b", reason=EQUALITY),
    Operation("a == 0", reason=EQUALITY),
    Operation("a != b", reason=EQUALITY),
    Operation("bool(a)", interfaces=ONE),
    Operation("hash(a)", {"hash(flat.tobytes())": 1}, ONE),
    Operation("a.weight"),
    Operation("a.degree", reason=CALL),
    Operation("a * one", {PRODUCT: 1}, BATCH),
    Operation("column * row", {PRODUCT: 1}, BATCH, reason=SHAPES),
    Operation("a.square()", {PASS: 1}, reason=CALL),
    Operation("a.shift(29)", {PASS: 1}, reason=CALL),
    Operation(
        "a.shift(ks)",
        {PASS: 1, EACH_ELEMENT: 1},
        BATCH,
        reason=CALL + ", and up to there it is a product",
    ),
    Operation("a.conjugate()", {PASS: 1}, reason=CALL),
    Operation("a.ksquare(1000)", {PRODUCT: 1}, reason=SINGLE_BITS),
    Operation("a.substitute(41)", {PRODUCT: 1}, reason=SINGLE_BITS),
    Operation(
        "a.substitute(6)", {PRODUCT: 1}, reason=SINGLE_BITS + ", and then takes two permutations"
    ),
    Operation(
        "a.substitute(ks)",
        {"a.substitute(41)": 1},
        BATCH,
        reason="each k has its own permutation, which only many short elements can share",
    ),
    Operation("a.ksquare(ks)", {"a.substitute(ks)": 1}, BATCH),
    Operation("a ** 1000", {PRODUCT: 5, PASS: 9}, reason=PYTHON),
    Operation(
        "a ** ks",
        {PRODUCT: lambda r: math.log2(r) / 2, EACH_ELEMENT: math.log2},
        BATCH,
        reason="numpy masks the products at each bit",
    ),
    Operation("a.coefficient(29)", {EACH_ELEMENT: 1}),
    Operation("a.coefficient(ks)", {EACH_ELEMENT: 1}, BATCH),
    Operation("a.flip(29)"),
    Operation("a.flip(ks)", {EACH_ELEMENT: 1}, BATCH),
    Operation(
        "unit.inverse()",
        {PRODUCT: chain},
        ONE,
        reason="where the odd part of r is short, each step pays for a call",
    ),
    Operation("unit.inverse()", {PRODUCT: 3, "unit[0].inverse()": 1}, BATCH),
    *(
        Operation(
            f"unit.inverse('fermat', {name!r})", {PRODUCT: chain}, ONE, 20_002, PYTHON, odd_r=True
        )
        for name in ("dgk", "shortest")
    ),
    Operation("a / unit", {"unit.inverse()": 1, PRODUCT: 1}),
    Operation("a.is_unit()", {PRODUCT: chain}, reason=DIVSTEPS),
    Operation(GCD, {PRODUCT: chain}, reason=DIVSTEPS),
    Operation("a.gcd(b)", {GCD: 2}),
    Operation(
        "a.xgcd(b)",
        {PRODUCT: lambda r: 2 * chain(r)},
        reason="it is two gcds that also keep their factors, in lanes only up to r = 128",
    ),
    Operation("a.cofactor()", {GCD: 1, PRODUCT: 3}),
    Operation(
        "divmod(a, half)",
        {PRODUCT: 3},
        reason="a batch up to r = 512 takes one bit at a time, and Newton's steps allocate",
    ),
    Operation("a.mul_sparse(sparse)", {PASS: weight}, reason=ROTATIONS),
    Operation("a.correlate(b)", {PRODUCT: 30, COUNTS: 1}),
    Operation(
        "mdpc.counters(sparse, a)",
        {PASS: weight, BYTES: 1},
        reason=ROTATIONS + "; up to r = 512 a batch tries all r rotations",
    ),
    Operation(
        "sparse.distance_spectrum()",
        {COUNTS: 0.5, EACH_TERM: lambda r: weight(r) / 2},
        reason="each element is listed and counted on its own",
    ),
    Operation("mdpc.key_statistics(keys)", {"keys.distance_spectrum()": 1}, BATCH),
    Operation("a.sum()", interfaces=BATCH, reason=SHAPES),
    Operation("square.sum(1)", interfaces=BATCH, reason=SHAPES),
    Operation("a.prod()", {PRODUCT: 1}, BATCH),
    Operation("square @ row", {PRODUCT: 1}, BATCH, reason=SHAPES),
    Operation("square @ square", {PRODUCT: side}, BATCH),
    Operation(
        "square.matmul_vartime(monomials)",
        {PASS: side},
        BATCH,
        reason="each rotation is two unaligned loads, of a whole vector even if it is short",
    ),
    Operation("np.kron(column, row)", {PRODUCT: 1}, BATCH, reason=SHAPES),
    Operation(
        "np.linalg.matrix_rank(square)",
        {PRODUCT: lambda r: side(r) / 3, GCD: lambda r: 1 / side(r)},
        BATCH,
        reason="from r = 64 up, each pivot pays for calls",
    ),
    Operation("np.linalg.det(square)", {"np.linalg.matrix_rank(square)": 1}, BATCH),
    Operation("np.linalg.inv(triangle)", {PRODUCT: side, GCD: lambda r: 1 / side(r)}, BATCH),
    Operation("np.linalg.solve(triangle, row)", {"np.linalg.matrix_rank(triangle)": 1}, BATCH),
    Operation("np.linalg.matrix_power(square, 5)", {"square @ square": 3}, BATCH),
    Operation("np.trace(square)", interfaces=BATCH, reason=SHAPES),
    Operation(
        "square[:2, :2].block_circulant()",
        {"np.ones((2 * r, 2 * r), np.uint8)": 1},
        BATCH,
        2000,
        "numpy copies each row of each block on its own",
    ),
    Operation("R.idempotents()", {"[unit.inverse() for _ in R.factors()]": 1}, ONE, 20_002),
    Operation("square.null_space()", {PRODUCT: side, GCD: lambda r: 1 / side(r)}, BATCH),
    Operation("R.eye(len(row))", interfaces=BATCH),
    Operation("a[1]", interfaces=BATCH),
    Operation("a[::-1]", interfaces=BATCH),
    Operation("a[order]", {EACH_ELEMENT: 1}, BATCH),
    Operation("square.T", {EACH_ELEMENT: 1}, BATCH),
    Operation("a.reshape(2, -1)", interfaces=BATCH),
    Operation("list(a)", {"list(a.words)": 1}, BATCH),
    Operation(
        "gf2ring.stack(elements)", {"np.array(rows)": 1}, BATCH, reason="Python checks each element"
    ),
    Operation("np.concatenate([a, b])", {PASS: 1}, BATCH),
    Operation(
        "np.where(mask, a, b)",
        {PASS: 1, EACH_ELEMENT: 1},
        BATCH,
        reason="numpy starts a loop for each element",
    ),
    Operation(
        "np.unique(a)", {"np.unique(flat)": 1}, BATCH, reason="numpy sorts rows by calling memcmp"
    ),
    Operation("np.isin(a, b)", {"np.isin(flat, flat)": 1}, BATCH),
    Operation("a.words"),
    Operation("R.from_words(words)"),
    Operation("a.to_bytes()"),
    Operation("a.to_bytes('big')", {PASS: 1}),
    Operation("R.from_bytes(packed)", {EACH_ELEMENT: 1}),
    Operation("R.from_bytes(packed_big, 'big')", {PASS: 1, EACH_ELEMENT: 1}),
    Operation("a.bits()", {BYTES: 1}),
    Operation("R.from_bits(bits)", {BYTES: 1}),
    Operation("R.from_bits(wide_bits)", {"wide_bits.astype(np.uint8)": 1}, reason=PYTHON),
    Operation("int(a)", {INT: 1}, ONE),
    Operation("R.from_int(value)", {INT: 1}, ONE),
    Operation(
        "sparse.support()",
        {EACH_TERM: 1},
        reason="the search for ones mispredicts a branch for each term",
    ),
    Operation(
        "sparse.supports()",
        {"list(support)": 1, "sparse.support()": 1},
        BATCH,
        reason="Python makes a slice for each element",
    ),
    Operation("R.from_support(support)", {EACH_TERM: 1}),
    Operation(
        "R.from_support(listed)",
        {"np.array(listed)": 1},
        reason="Python looks at each entry's type, to refuse bools",
    ),
    Operation("R.from_supports(listed)", {"np.array(listed)": 1}, BATCH),
    Operation("R.from_shifts(ks)", {EACH_ELEMENT: 1}, BATCH),
    Operation("R.one", interfaces=ONE),
    Operation("R.zeros(shape)"),
    Operation("Ring(r)", {"np.random.SeedSequence(1)": 1}, ONE),
    Operation("R.random(shape, seed=1)", {SHAKE: 1}),
    Operation("R.random(shape)", {SHAKE: 1}),
    Operation(
        "R.random(shape, weight=w, seed=1)",
        {"shake(b'').digest(max(support.nbytes, 136 * size))": 1, PASS: lambda r: weight(r) / 8},
    ),
    Operation(
        "R.random(shape, unit=True, seed=1)",
        {"R.random(shape, seed=1).is_unit()": 1},
        reason="this seed drops some draws",
    ),
    Operation(
        "mdpc.random_error(R, w, shape=shape, seed=1)", {"R.random(shape, weight=w, seed=1)": 2}
    ),
    Operation("pickle.loads(pickle.dumps(a))", {"pickle.loads(pickle.dumps(words))": 1}),
    Operation("a.save(path)", {"np.savez(path, words)": 1}, reason="it waits for the disk"),
    Operation("R.load_many(archive)", {"np.load(archive)['words']": 1}),
    Operation("a.format('hex')", {"data.hex()": 1, EACH_TEXT: 1}, reason=TEXT),
    Operation("a.format('bits')", {BYTES: 2, EACH_TEXT: 1}, reason=TEXT),
    *(
        Operation(f"a.format({name!r})", {INT: 1, "data.hex()": 1, EACH_TEXT: 1}, reason=TEXT)
        for name in NUMBER_FORMATS
    ),
    Operation("monomials.format('shifts')", {EACH_TEXT: 1}, BATCH, reason=TEXT),
    Operation("sparse.format('support')", {"str(listed)": 1}, reason=TEXT),
    Operation("sparse.format('algebraic')", {"str(listed)": 1}, reason=TEXT),
    Operation(
        "read(in_hex, 'hex')",
        {"[bytes.fromhex(line) for line in in_hex.split()]": 1},
        reason=READING,
    ),
    *(
        Operation(
            f"read(in_{name}, {name!r})",
            {f"[int(line, {base}) for line in in_{name}.split()]": 1},
            reason=READING,
        )
        for name, base in NUMBER_FORMATS.items()
    ),
    Operation(
        "R.parse(as_shifts, 'shifts')",
        {"list(map(int, as_shifts.split()))": 1},
        BATCH,
        reason=READING,
    ),
    Operation("read(as_lists, 'support')", {"json.loads(as_json)": 1}, reason=READING),
    Operation("read(as_sums, 'algebraic')", {"json.loads(as_json)": 1}, reason=READING),
    Operation("a.circulant()", {"np.ones((r, r), np.uint8)": 1}, ONE, max_r=2000, reason=PYTHON),
    Operation("R.from_circulant(matrix)", {"matrix == matrix": 1}, ONE, max_r=2000, reason=PYTHON),
]


def operands(r, interface):
    """The names that the statements use."""
    R, generator = Ring(r), np.random.default_rng(r)
    n = side(r)
    shape = (n * n,) if interface == "batch" else ()
    a, b = R.random(shape, seed=1), R.random(shape, seed=2)
    sparse = R.random(shape, weight=weight(r), seed=3)
    names = {
        "np": np,
        "gf2ring": gf2ring,
        "mdpc": mdpc,
        "pickle": pickle,
        "json": json,
        "Ring": Ring,
    }
    names |= {"R": R, "r": r, "w": weight(r), "shape": shape, "size": a.size, "a": a, "b": b}
    names |= {
        "shake": hashlib.shake_256,
        "one": R.random(seed=4),
        "unit": R.random(shape, unit=True, seed=5),
        "half": (b & R.from_int(2 ** (r // 2) - 1)).flip(r // 2),
        "sparse": sparse,
        "support": sparse.support(),
        "listed": sparse.support().tolist(),
        "words": a.words.copy(),
        "flat": a.words.flatten(),
        "bits": a.bits(),
        "wide_bits": a.bits().astype(np.int64),
        "packed": a.to_bytes(),
        "packed_big": np.packbits(a.bits(), -1),
        "data": a.words.tobytes(),
        "ks": generator.integers(r, size=shape),
        "order": generator.permutation(a.size),
        "places": generator.integers(a.words.size, size=a.size * weight(r)),
        "numbers": list(range(a.size)),
        "read": R.parse_many if shape else R.parse,
        "in_hex": a.format("hex"),
        **{f"in_{name}": a.format(name) for name in NUMBER_FORMATS},
        "as_lists": sparse.format("support"),
        "as_sums": sparse.format("algebraic"),
        "as_json": json.dumps(sparse.support().tolist()),
    }
    names |= {name: Path(_FOLDER.name, f"{name}.npz") for name in ("path", "archive")}
    a.save(names["archive"])
    if interface == "one":
        return names | {"value": int(a), "matrix": a.circulant() if r <= 2000 else None}
    monomials = R.from_shifts(generator.integers(r, size=(n, n)))
    return names | {
        "square": a.reshape(n, n),
        "column": a[:n, None],
        "row": b[:n],
        "keys": sparse.reshape(-1, 2),
        "monomials": monomials,
        "as_shifts": monomials.format("shifts"),
        "triangle": (np.tril(a.reshape(n, n), -1) + R.eye(n))
        @ (np.triu(b.reshape(n, n), 1) + R.eye(n)),
        "mask": generator.random(shape) < 0.5,
        "elements": list(a),
        "rows": list(a.words),
    }


@dataclass
class Gap:
    operation: Operation
    interface: str
    r: int
    seconds: float  # for each element
    floor_seconds: float

    @property
    def ratio(self):
        return self.seconds / self.floor_seconds

    @property
    def reason(self):
        return self.operation.reason if self.ratio > ALLOWED_GAP else ""


def measure(r, race, pattern=""):
    """Yield the gaps at one r. race(sides) returns the time of each."""
    for interface in ("one", "batch"):
        names = operands(r, interface)
        for operation in OPERATIONS:
            wanted = re.search(pattern, f"{operation.statement} {interface}")
            if not wanted or not operation.runs_at(r, interface):
                continue
            statements = {operation.statement, PASS, *operation.floor}
            timers = {text: timeit.Timer(text, globals=names) for text in statements}
            times = race({text: Side(t.timeit, names["size"]) for text, t in timers.items()})
            floor = times[PASS] + sum(
                times[text] * (count(r) if callable(count) else count)
                for text, count in operation.floor.items()
            )
            yield Gap(operation, interface, r, times[operation.statement], floor)


def _quick_race(sides):
    race = Race(sides, 0.005)
    for _ in range(race.rounds):
        race.run_round()
    return race.best()


def main(pattern="", *sizes):
    """Print a line for each operation and interface, with the gap and the ns at each size."""
    sizes, lines = tuple(map(int, sizes)) or SIZES, {}
    for r in sizes:
        for gap in measure(r, _quick_race, pattern):
            lines.setdefault(f"{gap.operation.statement}, {gap.interface}", []).append(gap)
    print(f"{'r':44}" + "".join(f"{r:>16}" for r in sizes))
    for name, gaps in sorted(lines.items(), key=lambda line: -max(gap.ratio for gap in line[1])):
        cells = (f"{gap.ratio:.1f}x {number(gap.seconds * 1e9)}" for gap in gaps)
        reason = max(gaps, key=lambda gap: gap.ratio).reason
        print(f"{name:44}" + "".join(f"{cell:>16}" for cell in cells), reason)


if __name__ == "__main__":
    main(*sys.argv[1:])
