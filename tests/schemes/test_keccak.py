import hashlib
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gf2ring._core import shared_kernels

DIGEST_SIZES = {"sha3_256": 32, "sha3_384": 48, "sha3_512": 64}
FUNCTIONS = [*DIGEST_SIZES, "shake_256"]


def expected(function, data, size):
    state = hashlib.new(function, data)
    return state.digest(size) if function == "shake_256" else state.digest()[:size]


def run(backend, functions, steps):
    return [out.tobytes() for out in shared_kernels.hash(backend, functions, steps)]


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("together", [1, 2, 4, 8, 300])
@pytest.mark.parametrize("tuning", ["usual", "zen5"], indirect=True)
def test_every_length_over_two_blocks(backend, function, together, tuning):
    data = random.Random(1).randbytes(300)
    jobs = [((data[:n],), DIGEST_SIZES.get(function, 300 - n)) for n in range(300)]
    for start in range(0, 300, together):
        some = jobs[start : start + together]
        assert run(backend, [function] * len(some), [some]) == [
            expected(function, pieces[0], size) for pieces, size in some
        ]


@st.composite
def hashes(draw):
    """A function, eight pieces of input, and the sizes of two reads."""
    function = draw(st.sampled_from(FUNCTIONS))
    lengths = st.sampled_from([0, 8, 72, 104, 136, 272, 680, 937]) | st.integers(0, 300)
    pieces = tuple(random.Random(i).randbytes(draw(lengths)) for i in range(8))
    reads = lengths if function == "shake_256" else st.integers(0, 16)
    return function, pieces, draw(reads), draw(reads)


@given(st.lists(hashes(), min_size=1, max_size=19))
def test_unlike_jobs_side_by_side(backend, batch):
    step = [(pieces[:4], size) for _, pieces, size, _ in batch]
    assert run(backend, [function for function, *_ in batch], [step]) == [
        expected(function, b"".join(pieces[:4]), size) for function, pieces, size, _ in batch
    ]


@given(st.lists(hashes(), min_size=1, max_size=19))
def test_sponges_go_on_from_job_to_job(backend, batch):
    steps = [
        [(pieces[:4], 0) for _, pieces, _, _ in batch],
        [(pieces[4:], first) for _, pieces, first, _ in batch],
        [((), second) for _, _, _, second in batch],
    ]
    outputs = run(backend, [function for function, *_ in batch], steps)
    for j, (function, pieces, first, second) in enumerate(batch):
        stream = b"".join(outputs[j :: len(batch)])
        assert stream == expected(function, b"".join(pieces), first + second)
