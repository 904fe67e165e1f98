"""The examples in the manual of each release run on today's code: `make check-manuals`.

The pages come from git, so this needs a clone with its history.
"""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from gf2ring import Ring, _cli
from pages import BLOCK, empty_folder, run_page  # noqa: F401

ROOT = Path(__file__).parents[2]
COMMITS = {"0.1.0": "40c9313", "0.2.0": "8d67688"}

# What an example needs today: its old text, the new one, and words of the step in CHANGELOG.md.
UPGRADES = [
    ('Poly.Str("x^9 + x^4 + x + 1")', "Poly.Degrees([9, 4, 1, 0])", "galois 0.5 has no `Poly.Str`"),
]


def git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=ROOT, encoding="utf-8")


PAGES = {
    f"{release}:{path}": git("show", f"{commit}:{path}")
    for release, commit in COMMITS.items()
    for path in git("ls-tree", "-r", "--name-only", commit, "README.md", "docs").split()
    if path.endswith(".md")
}


def commands(text):
    blocks = re.findall(r"^```(?:sh|console)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    return [line.removeprefix("$ ") for line in lines if "gf2ring " in line]


def test_every_release_has_its_commit():
    assert sorted(COMMITS) == sorted(path.stem for path in Path(__file__).parent.glob("*.txt"))


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if BLOCK.search(text)])
def test_python(name):
    text = PAGES[name]
    for old, new, _ in UPGRADES:
        text = text.replace(old, new)
    # An error keeps its type, but may change its words.
    run_page(text, name, doctest.IGNORE_EXCEPTION_DETAIL)


def test_each_upgrade_is_in_the_changelog():
    for old, _, step in UPGRADES:
        assert any(old in text for text in PAGES.values()), old
        assert step in (ROOT / "CHANGELOG.md").read_text("utf-8")


def write_inputs():
    """The files that the commands expect a reader to have."""
    h0 = Ring(12323).random(weight=71, seed=1)
    h0.save("h0.txt", "support")
    h0.save("h0.mem", "readmemh", word_bits=32)
    for name in "dump.mem", "product.mem", "expected.mem":
        h0.inverse().save(name, "readmemh", word_bits=32)
    Ring(12323).random(3, weight=71, seed=1).save("keys.txt", "support")
    Path("base.qc").write_text("0 -1 5\n3 26 -1\n")
    decoder = re.search(r"def near_the_top.*?\n\n\n", PAGES["0.2.0:docs/experiments.md"], re.DOTALL)
    Path("mine.py").write_text(decoder[0])


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if commands(text)])
def test_commands(name):
    """Long runs are cut to 2000 trials. One that needs a cluster is only parsed."""
    write_inputs()
    start = f'gf2ring() {{ "{sys.executable}" -m gf2ring "$@"; }}; SLURM_ARRAY_TASK_ID=0\n'
    for command in commands(PAGES[name]):
        if "--scheduler" in command:
            assert _cli._parser().parse_args(shlex.split(command)[1:]).scheduler
            continue
        script = start + re.sub(r"--trials 1e\d+", "--trials 2000", command)
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], capture_output=True)
        assert done.returncode == 0, (command, done.stderr)
