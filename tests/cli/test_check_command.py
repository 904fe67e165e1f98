import subprocess
import sys

import gf2ring
from gf2ring._cli import main


def test_every_backend_passes_with_numpy_alone():
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['cryptography', 'scipy', 'pandas']))\n"
        "from gf2ring._cli import main; sys.exit(main(['check']))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    lines = [line.split() for line in done.stdout.splitlines()]
    assert [line[0] for line in lines] == [f"{name}:" for name in gf2ring.backends()]
    assert all(int(line[1]) == int(line[3]) > 100 for line in lines)


def test_wrong_answers_are_named(monkeypatch, capsys):
    monkeypatch.setattr(gf2ring.Poly, "ksquare", lambda self, k: self.square())
    monkeypatch.setattr(gf2ring.bike.KEM, "decaps", lambda *_: bytes(32))
    assert main(["check", "--backend", gf2ring.backends()[0]]) == 1
    out, err = capsys.readouterr()
    assert "WRONG: the 97-squaring by table, r=67" in out and "the 1-squaring" not in out
    assert "WRONG: rejection in BIKE level 3" in out
    assert f"wrong answers on {gf2ring.backends()[0]}" in err


def test_a_bad_variable_is_no_wrong_answer(monkeypatch, capsys):
    monkeypatch.setenv("GF2RING_BACKEND", "bogus")
    assert main(["check"]) == 1
    out, err = capsys.readouterr()
    assert out == "" and "GF2RING_BACKEND is set" in err


def test_a_backend_that_cannot_run_is_no_wrong_answer(capsys):
    assert main(["check", "--backend", "bogus"]) == 1
    out, err = capsys.readouterr()
    assert out == "" and "'bogus'" in err and "wrong answers" not in err
