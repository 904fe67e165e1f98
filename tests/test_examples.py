"""The examples in docstrings, the README and the manual run as they are printed.

A page's `python` and `pycon` blocks run in order, in one namespace and an empty folder. A block
marked `py` is not run.
"""

import ast
import doctest
import importlib
import inspect
import pkgutil
import re
import sys
from pathlib import Path

import matplotlib
import matplotlib.pyplot
import pytest

import gf2ring

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MODULES = ["gf2ring", *(info.name for info in pkgutil.walk_packages(gf2ring.__path__, "gf2ring."))]
BLOCK = re.compile(r"^```(python|pycon)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    yield
    matplotlib.pyplot.close("all")


def check(text, namespace, name):
    test = doctest.DocTestParser().get_doctest(text, namespace, name, name, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    runner.run(test, out=report.append, clear_globs=False)
    assert not report, "".join(report)
    namespace.update(test.globs)


def docstrings(module):
    """Those written in the module's file, whatever public name their owners go by."""
    tree = ast.parse(inspect.getsource(module))
    owners = (ast.Module, ast.ClassDef, ast.FunctionDef)
    texts = (ast.get_docstring(node) for node in ast.walk(tree) if isinstance(node, owners))
    return [text for text in texts if text and ">>>" in text]


def test_docstrings():
    count = 0
    for name in MODULES:
        if not name.startswith(("gf2ring._core", "gf2ring.__main__")):
            module = importlib.import_module(name)
            for text in docstrings(module):
                check(text, dict(vars(module)), name)
                count += 1
    assert count > 10


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_page(page):
    namespace = {"__name__": "__main__"}
    text = page.read_text("utf-8")
    if "from randextract" in text and sys.version_info >= (3, 14):
        pytest.skip("randextract has no release for this Python")
    for block in BLOCK.finditer(text):
        if block[1] == "pycon":
            check(block[2], namespace, page.name)
        else:
            lines_before = "\n" * text.count("\n", 0, block.start(2))
            exec(compile(lines_before + block[2], page, "exec"), namespace)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
