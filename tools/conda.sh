#!/bin/sh
# conda.sh DIRECTORY [OPTION OR PACKAGE...]
# Installs conda-forge's packages there, unless it was done before.
set -eu
directory=$1
shift
[ ! -d "$directory/conda-meta" ] || exit 0
command -v micromamba >/dev/null || {
  echo "install micromamba, to get from conda-forge: $*" >&2
  exit 1
}
mkdir -p "$(dirname "$directory")"
CONDA_OVERRIDE_OSX=11.0 micromamba create --quiet --yes --override-channels -c conda-forge \
  --prefix "$(cd "$(dirname "$directory")" && pwd)/$(basename "$directory")" "$@"
