"""Builds the native peers, once, in the folder that GF2RING_PEERS names (default: build/peers)."""

import ctypes
import functools
import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

SOURCES = Path(__file__).parent / "native"
DEFAULT_FOLDER = Path(__file__).parents[3] / "build" / "peers"
NAMES = ("liboqs", "hqc", "ntl", "openssl")


def build(name):
    """Return the path of a peer's shared library, which is built unless it is up to date."""
    sources = [SOURCES / "Makefile", SOURCES / "ring_peer.h", *sorted((SOURCES / name).iterdir())]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    folder = Path(os.environ.get("GF2RING_PEERS", DEFAULT_FOLDER)).resolve()
    library = folder / f"{name}-{digest[:12]}.so"
    if not library.exists():
        folder.mkdir(parents=True, exist_ok=True)
        # A copy keeps cargo's lock file and all build products out of the checkout.
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            shutil.copytree(SOURCES, scratch, dirs_exist_ok=True)
            subprocess.run(["make", f"{name}.so"], cwd=scratch, check=True)
            Path(scratch, f"{name}.so").replace(library)
    return library


@functools.cache
def load(name):
    return ctypes.CDLL(str(build(name)))


if __name__ == "__main__":
    for peer in NAMES:
        print(build(peer))
