#!/bin/sh
# build.sh SOURCE DIRECTORY [CMAKE OPTION...]
# Makes or updates a CMake build, through ccache if there is one.
set -eu
source=$1 directory=$2
shift 2
# With these, builds in different directories share objects, and precompiled headers are kept.
export CCACHE_BASEDIR="$PWD" CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=pch_defines,time_macros
mkdir -p "$directory"
cmake -S "$source" -B "$directory" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)" "$@" >"$directory/configure.log"
cmake --build "$directory" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"
