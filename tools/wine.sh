#!/bin/bash
# wine.sh PROGRAM [ARGUMENT...]
# Runs a Windows program from the checkout's root, as Windows 10.
set -euo pipefail
# Microsoft's C library, which comes with conda-forge's Python, has functions that numpy needs and
# Wine's lacks. No debugger waits after a crash.
export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=;ucrtbase=n,b'
unset PYTHONDONTWRITEBYTECODE  # or each process compiles pandas anew
[ -d "$WINEPREFIX" ] || wine winecfg -v win10 2>/dev/null
# Under Wine 8, Python cannot start if its output is a file.
wine "$@" </dev/null 2>&1 | sed -u "s/\r$//"
