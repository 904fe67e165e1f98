"""The site that `make docs` built, as Chromium lays it out."""

import re
import shutil
from collections import Counter
from inspect import ismodule
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import gf2ring

SITE = Path(__file__).parents[2] / "build/site"
PAGES = sorted(p for p in SITE.rglob("*.html") if p.stem not in ("index", "genindex", "search"))

# What sticks out of the window, or out of its table's frame, where a reader would miss it.
OVERFLOWS = """() => {
  const root = document.documentElement;
  const frames = [...document.querySelectorAll("article .table-wrapper")];
  return [root, ...frames].filter(e => e.scrollWidth > e.clientWidth + 1)
    .map(e => e === root ? "the page" : e.innerText.slice(0, 60));
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        # A real window loses some of its width to the scroll bar.
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), ignore_default_args=["--hide-scrollbars"]
        )


@pytest.mark.parametrize("width", [390, 820, 1280, 1320, 1366, 1440, 1500])
def test_nothing_scrolls_sideways(browser, width):
    assert len(PAGES) > 20
    tab = browser.new_page(viewport={"width": width, "height": 800})
    found = {}
    for page in PAGES:
        tab.goto(page.as_uri())
        found[page.stem] = tab.evaluate(OVERFLOWS)
    assert {name: parts for name, parts in found.items() if parts} == {}


def test_pages_have_different_titles():
    titles = Counter(re.search("<h1>(.*?)<(a |/h1)", p.read_text("utf-8"))[1] for p in PAGES)
    assert [title for title, count in titles.items() if count > 1] == []


def test_the_api_pages_link_and_explain():
    for page in (SITE / "docs/api").glob("*.html"):
        assert not re.findall(r"Alias for field|\w+\.md\b", page.read_text("utf-8")), page.name
    assert 'href="ring.html#gf2ring.Ring' in (SITE / "docs/api/mdpc.html").read_text("utf-8")


def test_the_api_pages_have_every_public_name():
    text = "".join(page.read_text("utf-8") for page in (SITE / "docs/api").glob("*.html"))
    modules = [gf2ring, gf2ring.mdpc.models, *(getattr(gf2ring, name) for name in gf2ring.__all__)]
    names = [
        f"{module.__name__}.{name}"
        for module in filter(ismodule, modules)
        for name in module.__all__
        if not ismodule(getattr(module, name))
    ]
    assert [name for name in names if f'id="{name}"' not in text] == []


def test_notebooks_have_their_plots_and_no_progress_bars():
    for page in (SITE / "notebooks").glob("*.html"):
        text = page.read_text("utf-8")
        assert "_images/" in text and "%|" not in text, page.name
