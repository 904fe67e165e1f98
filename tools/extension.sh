#!/bin/sh
# extension.sh PYTHON DIRECTORY PACKAGE [CMAKE OPTION...]
# Builds the extension module in DIRECTORY, and puts it in PACKAGE/gf2ring.
set -eu
python=$("$1" -c 'import sys; print(sys.executable)')
directory=$2 package=$3
shift 3
tools/build.sh . "$directory" -DPython_EXECUTABLE="$python" \
  -Dpybind11_DIR="$("$python" -m pybind11 --cmakedir)" "$@"
for module in "$directory"/_core.cp*; do
  # A new file, since a running Python would crash if its own were overwritten.
  rm -f "$package/gf2ring/${module##*/}"
  cp "$module" "$package/gf2ring"
done
