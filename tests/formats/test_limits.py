"""Extreme input gets the right answer or a clear error, under a cap on time and memory."""

import os
import subprocess
import sys

import pytest

from gf2ring import Ring

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

# The cap is on what is mapped beyond the imports, which vary with the number of cores.
CAPPED = """
import resource
from gf2ring import Ring
R = Ring(11)
mapped = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (mapped + (700 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

def attempt(read, *args):
    try:
        print(read(*args).support().tolist())
    except ValueError as error:
        print(error)
"""


def run_capped(code, **options):
    if "libasan" in os.environ.get("LD_PRELOAD", "") or "ASAN_OPTIONS" in os.environ:
        pytest.skip("AddressSanitizer needs the address space that the cap takes away")
    command = [sys.executable, "-c", CAPPED + code]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("R.parse, 'x^' + '7' * 1_000_001", "[7]"),  # 11 divides 77...7 of even length
        ("R.parse, 'x^-' + '7' * 1_000_001", "[4]"),
        ("R.parse, '(x + 1)^' + '7' * 10**6", "too high a power"),
        ("R.parse, '7' * 10**6, 'int'", "not from 0 to 2^11 - 1"),
        ("R.parse, '(' * 10**6 + 'x' + ')' * 10**6", "100 deep"),
        ("R.parse, '[' * 10**6 + '2, 3' + ']' * 10**6", "8 deep"),
        ("Ring(600011).parse, '(x + 1)' * 10**5", "too many products"),
        ("R.parse, '@' + 'f' * 10**6 + ' 1', 'readmemh'", "beyond the memory"),
        ("Ring(2**22).parse_many, '0,' * 10**6, 'algebraic'", "256 MiB of words"),
        ("Ring(2**22).parse, '0 ' * 10**6, 'shifts'", "256 MiB of words"),
        ("R.parse_many, '@ffffffff 0001', 'readmemh'", "256 MiB of words"),
        ("R.parse, ' ' * (2**28 + 1)", "limit of 256 MiB"),
        ("R.load, '/dev/zero'", "limit of 256 MiB"),
    ],
)
def test_extreme_input(code, expected):
    assert expected in run_capped(f"attempt({code})")


def test_endless_pipe():
    with subprocess.Popen(["yes", "x +"], stdout=subprocess.PIPE) as writer:
        output = run_capped("attempt(R.load, '/dev/stdin')", stdin=writer.stdout)
        writer.kill()
    assert "limit of 256 MiB" in output


def test_no_repeated_fragment_takes_quadratic_time():
    """Quadratic work on any one of these would pass the cap many times over."""
    output = run_capped(r"""
fragments = [*" \n,1a\\'%=$", "x ", "/*", "\\ ", "> \n", "- ", " 1"]
for fragment in fragments:
    for before, after in (("", "?"), ("x^(", "+"), ("Mod(1", ")"), ("[2", "3")):
        attempt(R.parse, before + fragment * 100_000 + after)
""")
    assert len(output.splitlines()) == 64


def test_all_ones():
    text = " + ".join(f"x^{i}" for i in range(12323))
    assert Ring(12323)(text).weight == 12323
