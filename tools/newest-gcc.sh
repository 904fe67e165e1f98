#!/bin/sh
# newest-gcc.sh DIRECTORY VERSION
# Installs conda-forge's GCC there, as DIRECTORY/g++.
set -eu
tools/conda.sh "$1" "gxx_impl_linux-64=$2" sysroot_linux-64=2.28
prefix=$(cd "$1" && pwd)
# It needs the host's headers for valgrind and Python, and a newer C++ library than the host's.
cat >"$prefix/g++" <<END
#!/bin/sh
exec "$prefix/bin/x86_64-conda-linux-gnu-g++" -idirafter /usr/include \\
  -static-libstdc++ -Wl,--exclude-libs,libstdc++.a "\$@"
END
chmod +x "$prefix/g++"
