#!/bin/bash
# wine.sh PROGRAM [ARGUMENT...]
# Runs a Windows program from the checkout's root, as Windows 10.
set -euo pipefail
# Outside the checkout: the prefix links to /, and building an sdist would follow that for ever.
export WINEPREFIX=${XDG_CACHE_HOME:-$HOME/.cache}/gf2ring-wine
# Microsoft's C library, which comes with conda-forge's Python, has functions that numpy needs and
# Wine's lacks. No debugger waits after a crash.
export WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=;ucrtbase=n,b'
unset PYTHONDONTWRITEBYTECODE  # or each process compiles pandas anew
[ -d "$WINEPREFIX" ] || { mkdir -p "$WINEPREFIX" && wine winecfg -v win10 2>/dev/null; }
# Under Wine 8, Python cannot start if its output is a file.
wine "$@" </dev/null 2>&1 | sed -u "s/\r$//"
