"""A digest of a user's function, so that an edited one never resumes an old count."""

from __future__ import annotations

import dis
import functools
import hashlib
import os
import site
import sys
import sysconfig
import types
from collections.abc import Iterator
from typing import Any

import numpy as np

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...))
_NOT_BEHAVIOUR = {"__dict__", "__doc__", "__firstlineno__", "__module__", "__weakref__"}
_CACHES = {"__slotnames__", "_abc_impl"}  # which a class gains or changes while it is in use


def fingerprint(function: object) -> str:
    """Return 16 hexadecimal digits that cover a function's code and all that it can reach.

    That is its defaults, its closure and the globals that it names, and so on through the user's
    other functions, classes and modules. Installed libraries count by name, and comments and line
    numbers not at all. Files that it reads are not covered. Another version of Python compiles to
    other code, and so gives other digits.
    """
    walk = _Walk(_module_of(function))
    walk.visit(function)
    return walk.digest.hexdigest()[:16]


def _module_of(function: object) -> str | None:
    while isinstance(function, functools.partial):
        function = function.func
    return getattr(function, "__module__", None)


@functools.cache
def _library_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    folders += [*site.getsitepackages(), site.getusersitepackages()]
    folders.append(os.path.dirname(os.path.dirname(__file__)))
    return tuple(os.path.join(os.path.realpath(folder), "") for folder in folders)


def _names(code: types.CodeType) -> Iterator[tuple[str, bool]]:
    """Yield each name that code and its inner functions load, and whether it is a global's."""
    for instruction in dis.get_instructions(code):
        if instruction.opcode in dis.hasname:
            yield instruction.argval, instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME")
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)


class _Walk:
    def __init__(self, home: str | None) -> None:
        self.digest = hashlib.sha256()
        self._home = (home or "").partition(".")[0]  # the user's own, even if it is installed
        self._seen: dict[object, tuple[int, object]] = {}
        self._attributes: tuple[str, ...] = ()  # those that the function in hand may look up

    def _write(self, *parts: object) -> None:
        self.digest.update(repr(parts).encode())

    def _is_library(self, module: str | None) -> bool:
        package = (module or "").partition(".")[0]
        if package in sys.stdlib_module_names and package != "__main__":
            return True
        if package in (self._home, "__main__"):
            return False
        path = getattr(sys.modules.get(package), "__file__", None)
        return path is not None and os.path.realpath(path).startswith(_library_folders())

    def visit(self, value: Any) -> None:
        if type(value) in _PLAIN:
            self._write(hex(value) if type(value) is int else value, type(value).__name__)
        elif type(value) is tuple:
            self._write("tuple", len(value))
            for item in value:
                self.visit(item)
        elif type(value) in (set, frozenset):
            self._write("set", sorted(map(fingerprint, value)))
        else:
            self._visit_once(value)

    def _visit_once(self, value: Any) -> None:
        key = (id(value), isinstance(value, types.ModuleType) and self._attributes)
        if key in self._seen:
            self._write("again", self._seen[key][0])
            return
        self._seen[key] = len(self._seen), value
        self._write(type(value).__name__)
        outer = self._attributes
        if isinstance(value, types.FunctionType):
            self._attributes = tuple(sorted({name for name, _ in _names(value.__code__)}))
        self.visit(self._parts(value))
        self._attributes = outer

    def _parts(self, value: Any) -> object:
        """Return what stands for a value that is not plain."""
        if type(value) is list:
            return tuple(value)
        if type(value) in (dict, types.MappingProxyType):
            return tuple(value.items())
        if type(value) is np.ndarray and not value.dtype.hasobject:
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()
        if isinstance(value, types.CodeType):
            arguments = value.co_varnames[: value.co_argcount + value.co_kwonlyargcount]
            handlers = getattr(value, "co_exceptiontable", b"")
            return value.co_code, value.co_consts, value.co_names, arguments, handlers
        if isinstance(value, types.FunctionType):
            return self._function(value)
        if isinstance(value, types.MethodType):
            return value.__func__, value.__self__
        if isinstance(value, property):
            return value.fget, value.fset, value.fdel
        if isinstance(value, functools.cached_property):
            return value.func
        if isinstance(value, types.ModuleType):
            names = () if self._is_library(value.__name__) else self._attributes
            return value.__name__, tuple(vars(value)[name] for name in names if name in vars(value))
        if isinstance(value, type):
            if self._is_library(value.__module__):
                return value.__qualname__
            skipped = _NOT_BEHAVIOUR | _CACHES
            return value.__bases__, *(
                item for item in vars(value).items() if item[0] not in skipped
            )
        return self._object(value)

    def _function(self, function: types.FunctionType) -> object:
        cells = []
        for cell in function.__closure__ or ():
            try:
                cells.append(cell.cell_contents)
            except ValueError:  # not yet assigned
                cells.append(None)
        scope = function.__globals__
        if self._is_library(scope.get("__name__")):  # a decorator may hold a function of the user's
            held = [vars(function).get(name) for name in ("__wrapped__", "registry")]
            return function.__qualname__, tuple(filter(callable, cells)), *held
        names = {name for name, is_global in _names(function.__code__) if is_global}
        imported = [
            instruction.argval
            for instruction in dis.get_instructions(function)
            if instruction.opname == "IMPORT_NAME" and not self._is_library(instruction.argval)
        ]
        return (
            function.__code__,
            function.__defaults__,
            function.__kwdefaults__,
            vars(function),
            tuple(cells),
            tuple(scope[name] for name in sorted(names) if name in scope),
            tuple(_imported(name, scope) for name in imported),
        )

    def _object(self, value: Any) -> object:
        """Return what pickle would store, or for a library's wrapper what it wraps."""
        # A partial, or a wrapper of the user's, has settings of its own that count.
        if self._is_library(type(value).__module__) and not isinstance(value, functools.partial):
            if isinstance(getattr(value, "py_func", None), types.FunctionType):  # numba's
                return value.py_func
            if callable(getattr(value, "__wrapped__", None)):
                return value.__wrapped__
        try:
            stored = value.__reduce_ex__(4)
        except Exception:  # a lock or an open file, say
            return type(value), getattr(value, "__dict__", None)
        if isinstance(stored, str):
            return stored
        return type(value), *(tuple(p) if isinstance(p, Iterator) else p for p in stored)


def _imported(name: str, scope: dict[str, Any]) -> object:
    """Return a module that a function imports when it runs, if there is one."""
    for level in (0, 1):
        try:
            return __import__(name, scope, None, ["__name__"], level)
        except (ImportError, ValueError, KeyError):
            continue
    return None
