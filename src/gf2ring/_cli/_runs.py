"""The arguments that the experiments on decoders share. Each setting takes several values."""

from __future__ import annotations

import argparse
import logging
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from decimal import Decimal, DecimalException
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from gf2ring import mdpc
from gf2ring._cli._tables import (
    add_format,
    add_result_file,
    add_sizes,
    integers,
    print_results,
    sizes,
)
from gf2ring._util.extras import require
from gf2ring.mdpc._table import ALGORITHMS, OPTIONS
from gf2ring.mdpc._threshold_text import THRESHOLD_SYNTAX, parse_threshold

_CONNECT_SECONDS = 15
_OWN = "FILE.py:NAME"
_KEYS = f"fresh, fixed[:SEED], filtered:M, type1:F, type2:M, type3:M, gathering:M:EPS or {_OWN}"
_ERRORS = f"uniform, N:L, 2N:L, C:L, gathering:M:EPS, pair:D[:K] or {_OWN}"
_ANSWERS = {"yes": True, "no": False}


def count(text: str) -> int:
    """Read a whole number, which may be written as 1e6."""
    try:
        value = Decimal(text)
        if value == value.to_integral_value() and abs(value) < 10**30:
            return int(value)
    except DecimalException:
        pass
    raise argparse.ArgumentTypeError(f"expected a whole number such as 5000 or 1e6, not {text!r}")


def _shard(text: str) -> tuple[int, int]:
    try:
        k, n = map(int, text.split("/"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected K/N, such as 0/8, not {text!r}") from None
    return k, n


def add_experiment(parser: argparse.ArgumentParser, keys: str = _KEYS, errors: bool = True) -> None:
    """Add the flags that every experiment on decoders has."""
    add_sizes(parser)
    numbers: dict[str, Any] = {"type": integers, "nargs": "+"}
    parser.add_argument("-d", "--d", **numbers, required=True, help="the weight of a key's block")
    parser.add_argument("-t", "--t", **numbers, required=True, help="the weight of the error")
    parser.add_argument("--blocks", **numbers, metavar="N", help="2 by default")
    parser.add_argument("--seed", type=int, required=True, help="fixes the counts")
    parser.add_argument("--keys", nargs="+", help=keys)
    parser.set_defaults(errors=None)
    if errors:
        parser.add_argument("--errors", nargs="+", help=_ERRORS)
    parser.add_argument("--confidence", type=float, help="of the intervals (default: 0.95)")
    add_result_file(parser)
    add_format(parser)
    _add_decoder(parser)
    group = add_workers(parser)
    group.add_argument("--shard", type=_shard, metavar="K/N", help="run part K of N, from 0")
    group.add_argument("--backend", help="see `gf2ring info`")


def add_workers(parser: argparse.ArgumentParser) -> Any:
    """Add the flags that `executor_of` reads, and return their group."""
    group = parser.add_argument_group("where to run")
    group.add_argument("--workers", type=int, help="local threads (default: one for each CPU)")
    group.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")
    return group


def add_search(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `rare` and `floor` share."""
    parser.add_argument("--replicas", type=int, help="independent runs (default: 8)")
    parser.add_argument("--population", type=int, help="the chains in each (default: 128)")
    add_experiment(parser, keys="fresh, fixed, fixed:SEED or filtered:M", errors=False)


def _add_decoder(parser: argparse.ArgumentParser) -> None:
    """Add a flag for each option in the table of decoders."""
    group = parser.add_argument_group("the decoder (see mdpc.Decoder)")
    names = ", ".join(ALGORITHMS)
    group.add_argument("--algorithm", nargs="+", help=f"{names} or {_OWN} (default: bgf)")
    group.add_argument("--threshold", nargs="+", help=f"{_OWN}, {THRESHOLD_SYNTAX}")
    usual = "by default, the algorithm's usual number, if it has one"
    group.add_argument("--iterations", type=integers, nargs="+", metavar="N", help=usual)
    for name, option in OPTIONS.items():
        kinds: dict[str, dict[str, Any]] = {
            "int": {"type": integers, "metavar": "N"},
            "float": {"type": float, "metavar": "X"},
            "pair": {"type": float, "metavar": "X Y"},
            "choice": {"choices": option.choices},
            "bool": {"choices": _ANSWERS, "nargs": "*"},
        }
        flag, words = "--" + name.replace("_", "-"), option.help.replace("%", "%%")
        group.add_argument(flag, **{"nargs": "+", "help": words, **kinds[option.kind]})


def run(function: str, args: argparse.Namespace, *own: str) -> None:
    """Call an experiment with the flags above and its ``own``, and print its table."""
    from gf2ring import experiments

    with _own_tracebacks(args):
        options = _options(args, "seed", "confidence", "out", "workers", "shard", "backend", *own)
        with executor_of(args) as executor:
            table = getattr(experiments, function)(**options, executor=executor)
    print_results(table, args.format)


def _options(args: argparse.Namespace, *single: str) -> dict[str, Any]:
    """Return the keyword arguments for the settings, and the ``single`` flags, that were given.

    A setting with one value gets that value, and one with several gets a list.
    """
    kinds = dict.fromkeys(["d", "t", "blocks", "iterations"], "int")
    kinds |= dict.fromkeys(["keys", "errors", "algorithm", "threshold"], "name")
    kinds |= {name: option.kind for name, option in OPTIONS.items()}
    _run_file.cache_clear()
    lists = {"r": sizes(args)}
    for name, kind in kinds.items():
        if (given := getattr(args, name)) is not None:
            lists[name] = _values(name, kind, given)
    found = {name: values[0] if len(values) == 1 else values for name, values in lists.items()}
    return found | {name: value for name in single if (value := getattr(args, name)) is not None}


def _values(name: str, kind: str, given: list[Any]) -> list[Any]:
    if kind == "int":
        return list(chain.from_iterable(given))
    if kind == "bool":
        return [_ANSWERS[answer] for answer in given or ["yes"]]
    if kind == "pair":
        if len(given) % 2:
            raise ValueError(f"--{name} takes pairs of numbers, but got {len(given)}.")
        return list(zip(given[::2], given[1::2], strict=True))
    return [_named(name, text) for text in given] if kind == "name" else given


def _named(argument: str, text: str) -> Any:
    """Return what ``FILE.py:NAME`` or a threshold stands for, and any other name as it is."""
    file, _, name = text.rpartition(":")
    if text.endswith(".py"):
        raise ValueError(f"Say what to take from {text}, as in --{argument} {text}:NAME.")
    if not file.endswith(".py"):
        return parse_threshold(text) if argument == "threshold" else text
    if name not in (defined := _run_file(file)):
        raise ValueError(f"{file} does not define '{name}', which --{argument} asks for.")
    kind = {"algorithm": mdpc.Algorithm, "threshold": mdpc.Threshold}.get(argument, mdpc.Sampler)
    value = defined[name]
    return kind(value, name=name) if callable(value) and not isinstance(value, kind) else value


@cache
def _run_file(file: str) -> dict[str, Any]:
    """Run a user's file, which may import others in its folder, and return its globals.

    Its functions belong to no importable module, so they are pickled by value for the workers.
    """
    sys.path.insert(0, str(Path(file).resolve().parent))
    return runpy.run_path(file)


@contextmanager
def _own_tracebacks(args: argparse.Namespace) -> Iterator[None]:
    """Show the full traceback of an error in the user's code. Our own errors get one line."""
    lists = (args.algorithm, args.threshold, args.keys, args.errors)
    files = {Path(text.rpartition(":")[0]).resolve() for given in lists for text in given or ()}
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        if not any(Path(frame.filename).resolve() in files for frame in frames):
            raise
        traceback.print_exc()
        raise SystemExit(1) from None


def executor_of(args: argparse.Namespace) -> AbstractContextManager[Any]:
    """Connect to ``--scheduler``, or give None."""
    if args.scheduler is None:
        return nullcontext()
    require("--scheduler", "distributed")
    from distributed import Client

    # The client would log a traceback for a lost scheduler, which we report in a line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client: AbstractContextManager[Any] = Client(args.scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise ConnectionError(
            f"No Dask scheduler answers at {args.scheduler!r} ({error}). Give the address that "
            "`dask scheduler` prints, such as tcp://HOST:8786."
        ) from None
    return client
