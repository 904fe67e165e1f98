#!/bin/sh
# zig.sh PYTHON DIRECTORY TARGET
# Makes DIRECTORY/toolchain.cmake, which cross-compiles with the Clang, libc++ and system headers of
# PYTHON's ziglang package. TARGET is in Zig's words, such as aarch64-macos.11.0.
set -eu
zig=$("$1" -c 'import ziglang; print(ziglang.__path__[0])')/zig
target=$3
mkdir -p "$2"
directory=$(cd "$2" && pwd)
case $target in
  *-windows*) system=Windows ;;
  *-macos*) system=Darwin ;;
esac
tool() {
  name=$1
  shift
  printf '#!/bin/sh\nexec "%s" %s "$@"\n' "$zig" "$*" >"$directory/$name"
  chmod +x "$directory/$name"
}
# Zig's default is to keep debugging information, which doubles the time.
tool c++ c++ -target "$target" -g0
tool ar ar
tool ranlib ranlib
cat >"$directory/toolchain.cmake" <<END
set(CMAKE_SYSTEM_NAME $system)
set(CMAKE_SYSTEM_PROCESSOR ${target%%-*})
set(CMAKE_CXX_COMPILER "$directory/c++")
set(CMAKE_AR "$directory/ar")
set(CMAKE_RANLIB "$directory/ranlib")
set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
END
