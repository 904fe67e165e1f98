#!/bin/sh
# rebuild.sh PYTHON DIRECTORY [CMAKE OPTION...]
# Builds the package with other options. It then imports with DIRECTORY/package on PYTHONPATH.
set -eu
python=$("$1" -c 'import sys; print(sys.executable)')
directory=$2
shift 2
cmake -S . -B "$directory" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
  -DPython_EXECUTABLE="$python" -Dpybind11_DIR="$("$python" -m pybind11 --cmakedir)" "$@"
cmake --build "$directory" --parallel "$(nproc)"
rm -rf "$directory/package"
mkdir "$directory/package"
cp -R src/gf2ring "$directory/package"
rm -f "$directory"/package/gf2ring/*.so # one left in src would pass for up to date
cmake --install "$directory" --prefix "$directory/package"
