"""`help()` is enough to make a call, with the package installed and no manual at hand."""

import ast
import dataclasses
import inspect
import re
from pathlib import Path

import pytest

import gf2ring
from gf2ring import _core, bike, hqc, leda, methods, reference
from gf2ring._formats.registry import NAMES as FORMATS
from gf2ring.mdpc._attack_costs import _ALGORITHMS as ATTACKS
from gf2ring.mdpc._table import ALGORITHMS
from gf2ring.mdpc._threshold import BUILT_IN_RULES

ROOT = Path(__file__).parents[1]
REPOSITORY_FILE = re.compile(r"\w\.(md|rst|ipynb)\b|\b(docs|csrc|tests|notebooks)/|\bREADME\b")


def members(kind):
    for base in kind.__mro__:
        for name in vars(base) if base.__module__.startswith("gf2ring") else ():
            member = inspect.getattr_static(kind, name)
            is_written = inspect.isfunction(member) or isinstance(member, property | classmethod)
            if (is_written or isinstance(member, staticmethod)) and name[0] != "_":
                yield name, getattr(kind, name)


def public(module, prefix=""):
    yield prefix.rstrip(".") or "gf2ring", module
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.ismodule(value):
            yield from public(value, f"{prefix}{name}.")
        elif callable(value):
            yield prefix + name, value
            for member, function in members(value) if inspect.isclass(value) else ():
                yield f"{prefix}{name}.{member}", function


PUBLIC = dict(public(gf2ring))
DOCSTRINGS = {path: inspect.getdoc(value) or "" for path, value in PUBLIC.items()}
SIGNATURES = {
    path: inspect.signature(value)
    for path, value in PUBLIC.items()
    if callable(value) and value is not gf2ring.NotInvertibleError
}
RECORDS = {
    path: getattr(kind, "_fields", None) or [field.name for field in dataclasses.fields(kind)]
    for path, kind in PUBLIC.items()
    if hasattr(kind, "_fields") or dataclasses.is_dataclass(kind)
}

# Every parameter that takes a string is free text, or has its choices below.
FREE_TEXT = {"text", "path", "folder", "name", "title", "label", "explore.plot_dfr.x"}
MODELLED_INVERSES = ["auto", "fermat", "subfield", "bernstein_yang"]
WEAK_KEYS = ["type1:F", "type2:M", "type3:M", "gathering:M:EPS"]
CHOICES = {
    "algorithm": ALGORITHMS,
    "backend": _core.backend.status(),
    "backends": _core.backend.status(),
    "bitorder": ["little", "big"],
    "chain": ["dgk", "bp", "shortest"],
    "errors": ["uniform", "N:L", "2N:L", "C:L", "gathering:M:EPS", "pair:D"],
    "first": ["row", "column"],
    "format": [name for name in FORMATS if name != "npz"],
    "keys": ["fresh", "fixed", "filtered:M"],
    "ksquare": methods("ksquare"),
    "layout": ["long", "short"],
    "methods": [*methods("mul"), *methods("ksquare"), *methods("inverse")],
    "mul": methods("mul"),
    "rounding": ["down", "up"],
    "slot": ["mul", "ksquare", "inverse"],
    "threshold": BUILT_IN_RULES,
    "trace": ["full"],
    "variant": ["BIKE-1", "BIKE-2", "BIKE-3"],
    "Poly.inverse.method": methods("inverse"),
    "bike.KEM.version": bike.KEM._versions,
    "experiments.dfr.keys": ["fresh", "fixed", "filtered:M", *WEAK_KEYS],
    "experiments.timing.operations": ["add", "mul", "inverse", "keygen", "decaps", "decode"],
    "explore.Design.kem.choice": ["least", "software", "hardware"],
    "explore.block_sizes.method": MODELLED_INVERSES,
    "explore.leakage.method": [*methods("mul"), *methods("ksquare"), *methods("inverse")],
    "explore.leakage.operation": ["mul", "ksquare", "inverse", "decaps"],
    "explore.plot_rare.x": ["r", "t"],
    "explore.recommend.cost": ["predicted_microseconds", "multiplications", "shortest_chain"],
    "explore.recommend.method": MODELLED_INVERSES,
    "explore.schedule.chain": ["dgk", "bp", "shortest", "subfield", "auto"],
    "hqc.Code.version": hqc.Code._versions,
    "hqc.KEM.version": hqc.KEM._versions,
    "mdpc.attack_costs.algorithm": ATTACKS,
    "reference.BIKE.version": reference.BIKE._versions,
    "reference.HQC.version": reference.HQC._versions,
    "reference.LEDA.preset": {part for name in leda.PRESETS for part in name.split("-")},
    "reference.LEDA.version": reference.LEDA._versions,
}
# These lists are long, or taken by dozens of calls. A docstring may name another that has them.
SHARED_LISTS = {"backend", "backends", "format", "methods", "explore.leakage.method"}


def string_parameters():
    """Yield each function, and the key in CHOICES of each of its parameters that takes a string."""
    for path, signature in SIGNATURES.items():
        for name, parameter in signature.parameters.items() if path not in RECORDS else ():
            # `str` within Mapping[str, Any] is no argument of its own.
            annotation = re.sub(r"\[str, ", "", str(parameter.annotation))
            takes_string = re.search(r"\bstr\b", annotation) or isinstance(parameter.default, str)
            if takes_string and not {name, f"{path}.{name}"} & FREE_TEXT:
                yield path, f"{path}.{name}" if f"{path}.{name}" in CHOICES else name
    for path in "bike.Decoder", "experiments.dfr":  # which take these through **options
        yield from ((path, name) for name in ("algorithm", "threshold"))


def missing(choices, docstring):
    """A value in an example is no list of the choices."""
    text = docstring.partition("\nExamples:")[0]
    return [choice for choice in choices if f'"{choice}"' not in text]


def named_in(path):
    """The public names that a docstring quotes, in full or as seen from its class or module."""
    scopes = ["", f"{path}.", path.rpartition(".")[0] + "."]
    for name in re.findall(r"`(?:gf2ring\.)?([\w.]+)", DOCSTRINGS[path]):
        yield from (scope + name for scope in scopes if scope + name in PUBLIC)


def test_the_whole_package_is_covered():
    assert {"Ring.parse", "mdpc.models.markov", "hqc.KEM.decaps", "Poly.T"} <= set(PUBLIC)
    assert {"kem.Sizes", "mdpc.State"} <= set(RECORDS)
    assert {("Ring.parse", "format"), ("experiments.replay", "keys")} <= set(string_parameters())


def test_everything_has_a_docstring():
    assert [path for path, text in DOCSTRINGS.items() if not text] == []


def test_no_docstring_points_into_the_repository():
    assert [path for path, text in DOCSTRINGS.items() if REPOSITORY_FILE.search(text)] == []


def test_no_message_points_into_the_repository():
    texts = []
    for file in Path(gf2ring.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        constants = (n for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
        texts += [node.value for node in constants if isinstance(node.value, str)]
    for file in (*ROOT.glob("csrc/**/*.cpp"), *ROOT.glob("csrc/**/*.h")):
        code = re.sub(r"//.*|#include.*", "", file.read_text("utf-8"))
        texts += re.findall(r'"(.*?)"', code)
    assert len(texts) > 1000
    assert [text for text in texts if REPOSITORY_FILE.search(text)] == []


@pytest.mark.parametrize(("path", "key"), sorted(set(string_parameters())))
def test_choices_are_listed(path, key):
    assert key in CHOICES, "a new string parameter goes into CHOICES or FREE_TEXT"
    places = [path, *named_in(path)] if key in SHARED_LISTS else [path]
    assert min((missing(CHOICES[key], DOCSTRINGS[place]) for place in places), key=len) == []


@pytest.mark.parametrize("path", RECORDS)
def test_fields_are_described(path):
    """`help()` shows no string that follows a field, so they go in the class's docstring."""
    described = re.findall(r"^    (\w+): \S", DOCSTRINGS[path], re.MULTILINE)
    assert [name for name in RECORDS[path] if name not in described and name[0] != "_"] == []


def test_signatures_are_readable():
    """Without `from __future__ import annotations`, `help()` spells out each alias of a type."""
    assert [path for path, found in SIGNATURES.items() if "numpy.dtype[" in str(found)] == []
