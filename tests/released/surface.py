"""The names, parameters and flags that a program can rely on.

At a release, record them: `python tests/released/surface.py > tests/released/VERSION.txt`.
A line is a name, a tab, and these words:

| Name | Words |
|---|---|
| `gf2ring.Ring.random()` | its parameters, as in a `def`; `=` marks one that has a default |
| `gf2ring.bike.Decoded[]` | the fields of a named tuple |
| `gf2ring.Ring.r`, `gf2ring.leda.PRESETS` | none, or a table's keys, or a class's built-in bases |
| `$ gf2ring dfr` | its positional arguments, then `*`, then the flags that must be given |
| `$ gf2ring dfr --format` | the numbers of values that it takes, and its choices |
"""

import argparse
import dataclasses
import inspect
from collections.abc import Mapping
from inspect import Parameter

import gf2ring
from gf2ring import _cli
from gf2ring.mdpc._table import OPTIONS

# Python calls these itself. A class may do their work in any way.
_PLUMBING = {
    *("__new__", "__init__", "__post_init__", "__setattr__", "__delattr__", "__getattr__"),
    *("__reduce__", "__getstate__", "__setstate__", "__getnewargs__", "__copy__", "__deepcopy__"),
}


def parameters(function):
    words, found = [], inspect.signature(function).parameters.values()
    for parameter in found:
        if parameter.kind is Parameter.KEYWORD_ONLY and not any(w[0] == "*" for w in words):
            words.append("*")
        stars = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        name = "_" if parameter.kind is Parameter.POSITIONAL_ONLY else parameter.name
        words.append(stars + name + "=" * (parameter.default is not Parameter.empty))
    return words


def of_class(path, kind):
    yield path, [base.__name__ for base in kind.__mro__[:-1] if base.__module__ == "builtins"]
    if issubclass(kind, BaseException):
        return
    yield f"{path}()", parameters(kind)
    if issubclass(kind, tuple):
        yield f"{path}[]", list(kind._fields)
    if dataclasses.is_dataclass(kind):
        yield from ((f"{path}.{field.name}", []) for field in dataclasses.fields(kind))
    for base in kind.__mro__:
        for name in vars(base) if base.__module__.startswith("gf2ring") else ():
            member = inspect.getattr_static(kind, name)
            if not name.startswith("_"):
                if inspect.isfunction(member):
                    yield f"{path}.{name}()", parameters(member)[1:]
                elif isinstance(member, classmethod | staticmethod):
                    yield f"{path}.{name}()", parameters(getattr(kind, name))
                else:
                    yield f"{path}.{name}", []
            elif name.endswith("__") and callable(member) and name not in _PLUMBING:
                yield f"{path}.{name}", []


def of_module(module):
    for name in module.__all__:
        path, value = f"{module.__name__}.{name}", getattr(module, name)
        if inspect.ismodule(value):
            yield from of_module(value)
        elif inspect.isclass(value):
            yield from of_class(path, value)
        elif callable(value):
            yield f"{path}()", parameters(value)
        else:
            yield path, list(value) if isinstance(value, Mapping) else []


def of_instances():
    """Attributes that only an instance shows, and names that are passed as strings."""
    for scheme in (gf2ring.bike, gf2ring.hqc):
        kem = scheme.KEM(1, version="5.1")
        key = kem.load_secret_key(kem.keygen().secret_key)
        names = [name for name in dir(key) if not name.startswith("_")]
        yield from ((f"{scheme.__name__}.SecretKey.{name}", []) for name in names)
    for package in (gf2ring.bike, gf2ring.mdpc):  # a decoder's options are keywords and attributes
        names = [name for name in dir(package.Decoder(7, 3, 1, threshold=2)) if name[0] != "_"]
        yield from ((f"{package.__name__}.Decoder.{name}", []) for name in names)
    keywords = [word for word in parameters(gf2ring.mdpc.Decoder) if word != "blocks="]
    yield "gf2ring.bike.Decoder()", [*keywords, *(f"{name}=" for name in OPTIONS)]
    for slot in ("mul", "ksquare", "inverse"):
        yield f"gf2ring.methods:{slot}", list(gf2ring.methods(slot))


def counts(action):
    return {None: ["1"], "?": ["0", "1"], "+": ["1", "many"], "*": ["0", "1", "many"]}.get(
        action.nargs, [str(action.nargs)]
    )


def of_command(path, parser):
    positional, required = [], []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, command in action.choices.items():
                yield from of_command(f"{path} {name}", command)
            continue
        words = counts(action) + [f"={choice}" for choice in action.choices or ()]
        yield from ((f"{path} {flag}", words) for flag in action.option_strings)
        if not action.option_strings:
            yield f"{path} #{len(positional) + 1}", words
            positional.append("_" + "=" * ("0" in counts(action)))
        elif action.required:
            required.append(action.option_strings[-1])
    yield path, [*positional, "*", *required]


def surface():
    return dict([*of_module(gf2ring), *of_instances(), *of_command("$ gf2ring", _cli._parser())])


if __name__ == "__main__":
    for name, words in sorted(surface().items()):
        print(f"{name}\t{' '.join(words)}".strip())
