"""Run by `make check-reference`, which installs pqcrypto 0.3.4 in an environment of its own."""

import os
import random
import subprocess

import pytest

from reference import published
from reference.helpers import file_digest, make, toggled

# Answers each line "function hex..." with the hex of the results, or with "rejected".
PEER = """
import importlib, importlib.metadata, sys
assert importlib.metadata.version("pqcrypto") == "0.3.4"
kem = importlib.import_module("pqcrypto.kem." + sys.argv[1])
for line in sys.stdin:
    function, *arguments = line.split()
    try:
        result = getattr(kem, function)(*map(bytes.fromhex, arguments))
    except RuntimeError:
        result = b"rejected"
    print(*(part.hex() for part in (result if type(result) is tuple else [result])), flush=True)
"""


@pytest.mark.parametrize("level", [1, 3, 5])
def test_2023_04_against_pqcrypto(level):
    kem, later = make("hqc", level, "2023-04"), make("hqc", level, "2024-10")
    command = [os.environ["PQCRYPTO_PYTHON"], "-I", "-c", PEER, f"hqc_{96 + 32 * level}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:

        def peer(function, *arguments):
            print(function, *(part.hex() for part in arguments), file=process.stdin, flush=True)
            return tuple(map(bytes.fromhex, process.stdout.readline().split()))

        for seed in range(10):
            pk, sk = peer("generate_keypair")
            assert kem.keygen(sk[: kem.sizes.keygen_randomness]) == (pk, sk)
            ct, ss = peer("encrypt", pk)
            assert kem.decaps(sk, ct) == ss
            with pytest.raises(ValueError, match="of another version"):
                later.decaps(sk, ct)
            ct, ss = kem.encaps(pk)
            assert peer("decrypt", sk, ct) == (ss,)
            # pqcrypto raises where the scheme rejects, so its rejection secret cannot be seen.
            damaged = toggled(ct, random.Random(seed).randrange(8 * len(ct)))
            assert peer("decrypt", sk, damaged) == (b"rejected",)
            assert not kem.decaps(sk, damaged, trace=True)["accepted"]


@pytest.mark.parametrize("preset", published.LEDA)
def test_whole_files_of_leda(preset):
    assert file_digest(make("leda", preset)) == published.LEDA[preset][0]
