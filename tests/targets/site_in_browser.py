"""The site that `make docs` built, as Chromium lays it out."""

import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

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
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.mark.parametrize("width", [390, 1320, 1366, 1440, 1500])
def test_nothing_scrolls_sideways(browser, width):
    assert len(PAGES) > 20
    tab = browser.new_page(viewport={"width": width, "height": 800})
    found = {}
    for page in PAGES:
        tab.goto(page.as_uri())
        found[page.stem] = tab.evaluate(OVERFLOWS)
    assert {name: parts for name, parts in found.items() if parts} == {}


def test_pages_have_different_titles():
    titles = Counter(re.search("<title>(.*?)</title>", p.read_text("utf-8"))[1] for p in PAGES)
    assert [title for title, count in titles.items() if count > 1] == []


def test_the_api_pages_link_and_explain():
    for page in (SITE / "docs/api").glob("*.html"):
        assert not re.findall(r"Alias for field|\w+\.md\b", page.read_text("utf-8")), page.name
    assert 'href="ring.html#gf2ring.Ring' in (SITE / "docs/api/mdpc.html").read_text("utf-8")


def test_notebooks_have_their_plots():
    for page in (SITE / "notebooks").glob("*.html"):
        assert "_images/" in page.read_text("utf-8"), page.name
