"""Sphinx's settings for `make docs`.

The site's root is the repository's, so that a relative link works both here and in plain Markdown.
The site loads nothing from the network.
"""

import os
from pathlib import Path

from docutils import nodes
from latex2mathml.converter import convert
from sphinx import addnodes
from sphinx.errors import ConfigError

import gf2ring

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

project = html_title = "gf2ring"
release = gf2ring.__version__
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_copybutton",
    "sphinx_external_toc",
]
include_patterns = ["*.md", "docs/**", "notebooks/*.ipynb", "tests/benchmarks/README.md"]
exclude_patterns = [".*", "**/.*", "build", "csrc", "src", "docs/_site"]
external_toc_path = str(HERE / "navigation.yml")

myst_heading_anchors = 4
myst_enable_extensions = ["dollarmath"]
default_role = "py:obj"  # a link where the name is ours, and otherwise code
highlight_language = "none"
smartquotes = False  # a "choice" in a docstring can be copied into code

autodoc_default_options = {"members": True}
autodoc_typehints = "none"
napoleon_attr_annotations = False
autodoc_preserve_defaults = True
python_maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"

nb_execution_mode = "cache"
nb_execution_cache_path = str(ROOT / "build/site-cache/notebooks")
nb_execution_in_temp = True
nb_execution_raise_on_error = True
nb_execution_timeout = 900
nb_output_stderr = "remove"  # progress bars
nb_ipywidgets_js = {}
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]
os.environ["PYTHONSTARTUP"] = str(HERE / "still_widgets.py")

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_math_renderer = "mathml"
html_show_copyright = html_copy_source = False
copybutton_exclude = ".linenos, .gp, .go"


def write_mathml(translator, node):
    display = "block" if isinstance(node, nodes.math_block) else "inline"
    translator.body.append(convert(node.astext(), display=display))
    raise nodes.SkipNode


def skip_tuple_fields(app, what, name, member, skip, options):
    """The docstring of a named tuple describes its fields."""
    return True if type(member).__name__ == "_tuplegetter" else None


def name_the_package(app, doctree):
    """Let `Poly.save` or `mdpc.Decoder` link from the page of any module."""
    for reference in doctree.findall(addnodes.pending_xref):
        first = reference["reftarget"].partition(".")[0]
        if reference.get("refdomain") == "py" and first in gf2ring.__all__:
            reference["reftarget"] = f"gf2ring.{reference['reftarget']}"


def repeat_headings(app, doctree, page):
    """Put its column's heading in each cell of a table, for the phone's layout in site.css."""
    for table in doctree.findall(nodes.tgroup):
        head, body = table.next_node(nodes.thead), table.next_node(nodes.tbody)
        for row in body if head and body else ():
            for heading, cell in zip(head[0], row, strict=True):
                if cell.astext():
                    label = heading.astext()
                    cell.insert(0, nodes.inline("", label, classes=["column-heading"]))


def setup(app):
    app.connect("doctree-resolved", repeat_headings)
    app.connect("autodoc-skip-member", skip_tuple_fields)
    app.connect("doctree-read", name_the_package)
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
    for name in gf2ring.__all__:
        is_module = isinstance(getattr(gf2ring, name), type(gf2ring))
        if is_module and not (ROOT / f"docs/api/{name}.rst").exists():
            raise ConfigError(f"gf2ring.{name} needs a page, docs/api/{name}.rst")
