"""Running the examples on a page of Markdown.

Its `python` and `pycon` blocks run in order, in one namespace. A block marked `py` is not run.
"""

import doctest
import re
import sys

import matplotlib
import matplotlib.pyplot
import pytest

BLOCK = re.compile(r"^```(python|pycon)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    yield
    matplotlib.pyplot.close("all")


def check(text, namespace, name, flags=0):
    test = doctest.DocTestParser().get_doctest(text, namespace, name, name, 0)
    flags |= doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    runner = doctest.DocTestRunner(optionflags=flags)
    report = []
    runner.run(test, out=report.append, clear_globs=False)
    assert not report, "".join(report)
    namespace.update(test.globs)


def run_page(text, name, flags=0):
    namespace = {"__name__": "__main__"}
    for package, first_without in {"randextract": (3, 14), "ldpc": (3, 15)}.items():
        if f"from {package}" in text and sys.version_info >= first_without:
            pytest.skip(f"{package} has no release for this Python")
    for block in BLOCK.finditer(text):
        if block[1] == "pycon":
            check(block[2], namespace, name, flags)
        else:
            lines_before = "\n" * text.count("\n", 0, block.start(2))
            exec(compile(lines_before + block[2], name, "exec"), namespace)
