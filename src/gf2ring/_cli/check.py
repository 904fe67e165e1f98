"""Run known answers on every backend that this CPU can use. It takes seconds, and needs no extra.

example:
  gf2ring check
"""

import argparse
import time

from gf2ring._util.backends import backends, resolve_backend


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", help="check this one alone: see `gf2ring info`")


def run(args: argparse.Namespace) -> None:
    from gf2ring.kat._self_test import checks

    for requested in (None, args.backend):  # a bad name, or GF2RING_BACKEND, is no wrong answer
        resolve_backend(requested)
    wrong = []
    for backend in [args.backend] if args.backend else backends():
        start = time.perf_counter()
        results: list[tuple[str, bool]] = []
        try:
            results.extend(checks(backend))
        except (ValueError, ArithmeticError) as error:  # a wrong key, say, is refused further on
            results.append((f"the checks stopped early: {error}", False))
        failed = [name for name, right in results if not right]
        seconds = time.perf_counter() - start
        count = f"{len(results) - len(failed)} of {len(results)}"
        print(f"{backend}: {count} answers are right ({seconds:.1f} s)", flush=True)
        for name in failed:
            print(f"  WRONG: {name}")
        wrong += [backend] * bool(failed)
    if wrong:
        raise ArithmeticError(
            f"wrong answers on {', '.join(wrong)}: choose another backend with GF2RING_BACKEND, "
            "and report this with the output of 'gf2ring info'"
        )
