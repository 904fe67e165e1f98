"""The examples in docstrings, the README and the manual run as they are printed."""

import ast
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import pytest

import gf2ring
from pages import BLOCK, check, empty_folder, run_page  # noqa: F401

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MODULES = ["gf2ring", *(info.name for info in pkgutil.walk_packages(gf2ring.__path__, "gf2ring."))]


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
    run_page(page.read_text("utf-8"), page.name)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
