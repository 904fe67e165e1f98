#!/bin/sh
# rebuild.sh PYTHON DIRECTORY [CMAKE OPTION...]
# Builds a copy of the package with other options. It imports with DIRECTORY/package on PYTHONPATH.
set -eu
python=$1 directory=$2
shift 2
rm -rf "$directory/package"
mkdir -p "$directory/package"
cp -R src/gf2ring tools/sitecustomize.py "$directory/package"
rm -f "$directory"/package/gf2ring/*.so
tools/extension.sh "$python" "$directory" "$directory/package" "$@"
