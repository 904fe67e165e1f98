"""Icarus Verilog reads our memory files, and we read its dumps: `make check-verilog`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from gf2ring import Ring

PAGE = (Path(__file__).parents[2] / "docs/hardware.md").read_text("utf-8")
GUIDE = PAGE[: PAGE.index("## Known-answer files")]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shell(script):
    function = f'gf2ring() {{ "{sys.executable}" -m gf2ring "$@"; }}\n'
    return subprocess.run(["sh", "-ec", function + script], capture_output=True, text=True)


def simulate(body):
    Path("bench.v").write_text(f"module bench;\n{body}\nendmodule\n")
    done = shell("iverilog -o bench bench.v; vvp bench")
    assert done.returncode == 0, done.stderr
    return [line for line in done.stdout.splitlines() if "Not enough words" not in line]


def test_guide(capsys):
    namespace, outputs = {}, []
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```$", GUIDE, re.MULTILINE | re.DOTALL):
        if language in ("python", "py"):
            exec(code, namespace)
        elif language == "verilog":
            Path("bench.v").write_text(code)
        elif language == "sh":
            done = shell(code)
            outputs.append((done.returncode, done.stdout, done.stderr))
    assert outputs == [(0, "all 386 words match\n", ""), (0, "", "")]
    assert capsys.readouterr().out == "wrong coefficients: [] in the words []\n"

    R, h, a = (namespace[name] for name in "Rha")
    (h * a + R.x**100).save("expected.mem", "readmemh", word_bits=32)
    done = shell("vvp bench")
    assert done.returncode != 0 and "word 3 differs" in done.stdout


@pytest.mark.parametrize(("base", "bits"), [("h", 8), ("h", 32), ("h", 128), ("b", 14), ("b", 1)])
def test_words_at_an_address(base, bits):
    R, size = Ring(1201), -(-1201 // bits)
    batch = R.random(2, seed=bits)
    batch.save("in.mem", f"readmem{base}", bits, address=5)
    ones = simulate(f"""
        reg [{bits - 1}:0] m[0:{2 * size + 9}];
        integer i, file;
        initial begin
          $readmem{base}("in.mem", m);
          for (i = 0; i < {2 * size * bits}; i = i + 1)
            if (m[5 + i / {bits}][i % {bits}]) $display("%0d", i);
          $writememh("h.mem", m);
          $writememb("b.mem", m);
          file = $fopen("short.mem");
          for (i = 0; i < {size}; i = i + 1) $fdisplay(file, "%0h", m[5 + i]);
        end""")
    expected = [*batch[0].support(), *(batch[1].support() + size * bits)]
    assert list(map(int, ones)) == expected
    both = range(5, 5 + 2 * size)
    assert (R.load_many("h.mem", "readmemh", word_bits=bits, addresses=both) == batch).all()
    assert R.load("b.mem", "readmemb", word_bits=bits, addresses=both[size:]) == batch[1]
    assert R.load("short.mem", "readmemh", word_bits=bits) == batch[0]


@pytest.mark.parametrize("base", "hb")
def test_positions(base):
    R = Ring(12323)
    batch = R.random(2, weight=71, seed=1)
    batch.save("in.mem", f"readmem{base}_support", 14)
    positions = simulate(f"""
        reg [13:0] m[0:255];
        integer i;
        initial begin
          $readmem{base}("in.mem", m);
          for (i = 0; i < 142; i = i + 1) $display("%0d", m[i]);
          $writemem{base}("out.mem", m);
        end""")
    assert list(map(int, positions)) == batch.support().ravel().tolist()
    assert R.load("out.mem", f"readmem{base}_support", addresses=range(71, 256)) == batch[1]
