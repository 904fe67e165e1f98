"""Python ends with its usual status, whatever its daemon threads are computing."""

import re
import signal
import subprocess
import sys
from pathlib import Path

INTERRUPTED = 0xC000013A if sys.platform == "win32" else -signal.SIGINT  # STATUS_CONTROL_C_EXIT

# One thread for each way in which native code gives up the GIL or asks for it.
WORK = """
import threading, time
from gf2ring import Ring, bike, hqc

a = Ring(40973).random(8, unit=True, seed=1)
large = Ring(1000003, mul="schoolbook").random(seed=1)
kem, code = bike.KEM(1, version="5.1", threads=2), hqc.KEM(1, version="5.1")
pk, sk = kem.keygen()
ct, _ = kem.encaps(pk)
key = kem.load_secret_key(sk)
h0, h1, syndrome = Ring(587).random(3, weight=15, seed=1)

def rule(state):
    time.sleep(0.001)
    return 9

def decode():
    bike.Decoder(587, 15, 18, threshold=bike.Threshold(rule, name="slow")).decode(h0, h1, syndrome)

CALLS = [
    lambda x=a[0]: x * x, a.inverse, lambda: large * large, kem.keygen, code.keygen,
    lambda: kem.encaps(pk), lambda: kem.decaps(sk, ct), lambda: kem.decaps(key, ct),
    lambda: kem.load_secret_key(sk), lambda: kem.keygen_many(64), decode,
]
started = threading.Barrier(len(CALLS) + 1)

def repeat(call):
    started.wait()
    while True:
        call()

class Last:
    "Keeps the interpreter shutting down for a while, and computes as it does."
    def __del__(self, now=time.monotonic, x=a[0], print=print):
        end = now() + 0.15
        while now() < end:  # this late, time.sleep fails on Windows, and a lock in Python 3.15
            pass
        print("last", (x * x).weight == x.weight, flush=True)

# Unlike this module's globals, which the threads hold, those of another are sure to be cleared.
import sys, types
sys.modules["last"] = types.ModuleType("last")
sys.modules["last"].last = Last()
"""

DAEMONS = """
for call in CALLS:
    threading.Thread(target=repeat, args=[call], daemon=True).start()
started.wait()
time.sleep(0.1)
sys.exit(7)
"""

CTRL_C = """
import signal
from multiprocessing.pool import ThreadPool

signal.signal(signal.SIGINT, signal.default_int_handler)
with ThreadPool(len(CALLS)) as pool:
    pool.map_async(repeat, CALLS, chunksize=1)
    started.wait()
    time.sleep(0.1)
    signal.raise_signal(signal.SIGINT)
"""


def run(ending):
    command = [sys.executable, "-c", WORK + ending]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_daemon_threads_in_native_calls():
    done = run(DAEMONS)
    assert (done.returncode, done.stdout, done.stderr) == (7, "last True\n", "")


def test_ctrl_c_in_a_thread_pool():
    done = run(CTRL_C)
    assert done.stderr.endswith("KeyboardInterrupt\n")
    assert (done.returncode, done.stdout) == (INTERRUPTED, "last True\n")


def test_only_one_file_handles_the_gil():
    sources = sorted((Path(__file__).parents[1] / "csrc/bindings").iterdir())
    direct = re.compile(r"gil_scoped_|PyEval_(Save|Restore)Thread|PyGILState_Ensure|ALLOW_THREADS")
    assert [path.name for path in sources if direct.search(path.read_text("utf-8"))] == ["gil.cpp"]
