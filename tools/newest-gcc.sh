#!/bin/sh
# newest-gcc.sh DIRECTORY VERSION
# Installs conda-forge's GCC there, as DIRECTORY/g++.
set -eu
command -v micromamba >/dev/null || {
  echo "install micromamba, or name a compiler: make NEW_GCC=g++-14 ..." >&2
  exit 1
}
mkdir -p "$(dirname "$1")"
prefix=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
[ -d "$prefix/conda-meta" ] || micromamba create --quiet --yes --prefix "$prefix" \
  --override-channels -c conda-forge "gxx_impl_linux-64=$2" sysroot_linux-64=2.28
# It needs the host's headers for valgrind and Python, and a newer C++ library than the host's.
cat >"$prefix/g++" <<END
#!/bin/sh
exec "$prefix/bin/x86_64-conda-linux-gnu-g++" -idirafter /usr/include \\
  -static-libstdc++ -Wl,--exclude-libs,libstdc++.a "\$@"
END
chmod +x "$prefix/g++"
