"""The flags that give a KEM's parameters."""

import argparse

from gf2ring.kat._parameters import Words, flag
from gf2ring.kat._schemes import SCHEMES

VERSIONS = "; ".join(f"{name} {', '.join(s.plain._versions)}" for name, s in SCHEMES.items())
SELECTORS = {name: p for scheme in SCHEMES.values() for name, p in scheme.selector.items()}


def add_parameters(parser: argparse.ArgumentParser, without: str = "") -> None:
    """Add the flags of every scheme, except `without`, which the command defines itself."""
    for name, parameter in SELECTORS.items():
        parser.add_argument(flag(name), help=parameter.help)
    for scheme in SCHEMES.values():
        group = parser.add_argument_group(f"parameters of your own for {scheme.name}")
        for name, parameter in scheme.own.items():
            if name != without:
                group.add_argument(flag(name), help=parameter.help)


def given_parameters(args: argparse.Namespace) -> Words:
    names = (name for scheme in SCHEMES.values() for name in scheme.selector | scheme.own)
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}
