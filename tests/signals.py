"""Signals that arrive during a native call, whether or not it holds the GIL."""

import ctypes
import signal
import sys
from contextlib import contextmanager

import pytest

MILLISECONDS = 20


@contextmanager
def _posix_timer():
    signal.setitimer(signal.ITIMER_PROF, MILLISECONDS / 1000, MILLISECONDS / 1000)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def _windows_timer():
    """A thread of the system's raises SIGINT without the GIL, as on Ctrl-C in a console."""
    kernel, timer = ctypes.windll.kernel32, ctypes.c_void_p()
    press = ctypes.pythonapi.PyErr_SetInterrupt
    assert kernel.CreateTimerQueueTimer(
        ctypes.byref(timer), None, press, None, MILLISECONDS, MILLISECONDS, 0
    )
    try:
        yield
    finally:
        kernel.DeleteTimerQueueTimer(None, timer, ctypes.c_void_p(-1))  # waits for the thread


def assert_stops(function):
    """Signals that arrive during a native call merge into one, unless the call polls for them."""
    windows = sys.platform == "win32"
    number, timer = (signal.SIGINT, _windows_timer) if windows else (signal.SIGPROF, _posix_timer)
    handled = 0

    def handler(*_):
        nonlocal handled
        handled += 1
        # Again and again, since a garbage collector's callback may swallow one.
        if handled >= 2 and running:
            raise KeyboardInterrupt

    running = False
    previous = signal.signal(number, handler)
    try:
        with timer(), pytest.raises(KeyboardInterrupt):
            try:
                handled, running = 0, True
                function()
            finally:
                running = False
    finally:
        signal.signal(number, previous)
