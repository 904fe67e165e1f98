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
  { echo '#!/bin/sh' && cat; } >"$directory/$1"
  chmod +x "$directory/$1"
}
# Zig takes -march for the name of a CPU, and its default for an Arm Mac is the M1. Its linker makes
# no bundles, and Python loads a library as well. Debugging information would double the time.
tool c++ <<END
for word; do
  shift
  case \$word in
    -march=armv8*) ;;
    -bundle) set -- "\$@" -shared ;;
    *) set -- "\$@" "\$word" ;;
  esac
done
exec "$zig" c++ -target $target -g0 "\$@"
END
for name in ar ranlib; do
  echo "exec \"$zig\" $name \"\$@\"" | tool $name
done
cat >"$directory/toolchain.cmake" <<END
set(CMAKE_SYSTEM_NAME $system)
set(CMAKE_SYSTEM_PROCESSOR ${target%%-*})
set(CMAKE_CXX_COMPILER "$directory/c++")
set(CMAKE_AR "$directory/ar")
set(CMAKE_RANLIB "$directory/ranlib")
set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
END
