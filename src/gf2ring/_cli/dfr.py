"""Measure decoding failure rates. With --out, the same command resumes a run.

example:
  gf2ring dfr -r 9501:9901:100 -d 71 -t 134 --threshold level1 --trials 1e5 --seed 1 --out dfr.csv
"""

import argparse
import logging
from contextlib import AbstractContextManager, nullcontext
from decimal import Decimal, DecimalException
from typing import Any

from gf2ring._cli._tables import add_format, add_result_file, add_sizes, print_rates, sizes
from gf2ring._util.extras import require

_CONNECT_SECONDS = 15

# Those left out on the command line take the defaults of experiments.dfr.
_OPTIONS = (
    *("max_failures", "keys", "errors", "confidence", "out", "workers", "shard", "backend"),
    *("algorithm", "iterations", "gray_margin", "masked_threshold", "delta", "lifetime"),
)


def _count(text: str) -> int:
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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_sizes(parser)
    parser.add_argument("-d", "--d", type=int, required=True, help="the weight of h0 and of h1")
    parser.add_argument("-t", "--t", type=int, required=True, help="the weight of the error")
    parser.add_argument("--threshold", required=True, help="level1, level3, level5 or model")
    parser.add_argument("--trials", type=_count, required=True, help="for each r")
    parser.add_argument("--seed", type=int, required=True, help="fixes the counts")
    parser.add_argument("--max-failures", type=_count, help="stop each r at this failure")
    parser.add_argument("--keys", help="fresh, fixed, filtered:M, type1:F, type2:M or type3:M")
    parser.add_argument("--errors", help="uniform, N:L, 2N:L or C:L")
    parser.add_argument("--confidence", type=float, help="of the intervals (default: 0.95)")
    add_result_file(parser)
    add_format(parser)

    decoder = parser.add_argument_group("the decoder (see bike.Decoder)")
    decoder.add_argument("--algorithm", help="bgf (the default), bg, classic, backflip, bike_flip")
    for name in ("iterations", "gray-margin", "masked-threshold", "delta"):
        decoder.add_argument(f"--{name}", type=int, metavar="N")
    decoder.add_argument("--lifetime", type=float, nargs=2, metavar=("C0", "C1"))

    place = parser.add_argument_group("where to run")
    place.add_argument("--workers", type=int, help="local threads (default: one for each CPU)")
    place.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")
    place.add_argument("--shard", type=_shard, metavar="K/N", help="run part K of N, from 0")
    place.add_argument("--backend", help="see `gf2ring info`")


def _executor(scheduler: str | None) -> AbstractContextManager[Any]:
    if scheduler is None:
        return nullcontext()
    require("--scheduler", "distributed")
    from distributed import Client

    # The client would log a traceback for a lost scheduler, which we report in a line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client: AbstractContextManager[Any] = Client(scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise ConnectionError(
            f"No Dask scheduler answers at {scheduler!r} ({error}). Give the address that "
            "`dask scheduler` prints, such as tcp://HOST:8786."
        ) from None
    return client


def run(args: argparse.Namespace) -> None:
    from gf2ring import experiments

    options = {name: value for name in _OPTIONS if (value := getattr(args, name)) is not None}
    with _executor(args.scheduler) as executor:
        table = experiments.dfr(
            sizes(args),
            args.d,
            args.t,
            threshold=args.threshold,
            trials=args.trials,
            seed=args.seed,
            executor=executor,
            **options,
        )
    print_rates(table, args.format)
