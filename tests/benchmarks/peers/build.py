"""Builds the native peers, once, in the folder that GF2RING_PEERS names (default: build/peers).

Each is built by GCC and by Clang, and each of its operations is timed in the faster build.
"""

import ctypes
import functools
import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from ..compiled import COMPILERS

SOURCES = Path(__file__).parent / "native"
DEFAULT_FOLDER = Path(__file__).parents[3] / "build" / "peers"
NAMES = ("liboqs", "hqc", "ntl", "openssl")


def build(name, compiler):
    """Return the path of a peer's shared library, which is built unless it is up to date."""
    sources = [SOURCES / "Makefile", SOURCES / "ring_peer.h", *sorted((SOURCES / name).iterdir())]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    folder = Path(os.environ.get("GF2RING_PEERS", DEFAULT_FOLDER)).resolve()
    library = folder / f"{name}-{compiler}-{digest[:12]}.so"
    if not library.exists():
        folder.mkdir(parents=True, exist_ok=True)
        # A copy keeps cargo's lock file and all build products out of the checkout.
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            shutil.copytree(SOURCES, scratch, dirs_exist_ok=True)
            tools = os.environ | {"CXX": compiler, "CC": COMPILERS[compiler]}
            subprocess.run(["make", f"{name}.so"], cwd=scratch, env=tools, check=True)
            Path(scratch, f"{name}.so").replace(library)
    return library


@functools.cache
def builds(name):
    return [ctypes.CDLL(str(build(name, compiler))) for compiler in COMPILERS]


if __name__ == "__main__":
    for peer in NAMES:
        for compiler in COMPILERS:
            print(build(peer, compiler))
