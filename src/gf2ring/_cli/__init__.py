"""The ``gf2ring`` command.

Each module here whose name has no leading underscore is a subcommand. The first line of its
docstring is its help, and it defines ``add_arguments(parser)`` and ``run(args)``, which returns
the exit status or None. It imports extras inside ``run``, and reports a problem by raising.
"""

from __future__ import annotations

import argparse
import errno
import importlib
import os
import pkgutil
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any, NoReturn

import gf2ring

# Errors from bad input or from the system. Anything else is a bug, and keeps its traceback.
_EXPECTED = (ValueError, TypeError, ArithmeticError, OSError, ImportError, MemoryError)
_FAILED, _MISUSED, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _report("error", f"{message} (see '{self.prog} --help')")
        self.exit(_MISUSED)


def _report(kind: str, message: object) -> None:
    print(f"gf2ring: {kind}:", *str(message).split(), file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="gf2ring", description="Arithmetic and experiments in GF(2)[x]/(x^r - 1)."
    )
    parser.add_argument("--version", action="version", version=f"gf2ring {gf2ring.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(__path__):
        if found.name.startswith("_"):
            continue
        module = importlib.import_module(f"{__name__}.{found.name}")
        description = module.__doc__ or ""
        command = commands.add_parser(
            found.name,
            help=description.partition("\n")[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _run(argv: Sequence[str] | None) -> int:
    try:
        args = _parser().parse_args(argv)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _report("warning", message)
            status: int | None = args.run(args)
        return status or 0
    except SystemExit as stop:
        return int(stop.code or 0)


@contextmanager
def _whole_output() -> Iterator[None]:
    """Make sure that lost output is an error, by writing through a buffer of our own.

    Under PYTHONUNBUFFERED, Python's stdout ignores a partial write. The output is UTF-8 with no
    carriage returns on every system, as in our files.
    """
    if sys.stdout is not sys.__stdout__:
        yield
        return
    like: Any = sys.stdout
    like.flush()
    buffering = 1 if like.line_buffering or like.write_through else -1
    with (
        open(like.fileno(), "w", buffering, "utf-8", like.errors, "\n", closefd=False) as stream,
        redirect_stdout(stream),
    ):
        yield


def _is_closed_pipe(error: Exception) -> bool:
    """Tell whether the output's reader has gone, as under `| head`. Windows says EINVAL."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed, as some job runners leave it
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    try:
        with _whole_output():
            return _run(argv)
    except KeyboardInterrupt as stop:
        print("gf2ring: interrupted" + f". {stop}" * bool(stop.args), file=sys.stderr)
        return _INTERRUPTED
    except _EXPECTED as error:
        if _is_closed_pipe(error):
            return _PIPE_CLOSED
        _report("error", str(error) or type(error).__name__)
        return _FAILED
