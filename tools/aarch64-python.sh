#!/bin/sh
# aarch64-python.sh HOST_PYTHON DIRECTORY
# Unpacks Debian's arm64 Python and the tests' wheels there, and leaves the host's packages alone.
# DIRECTORY/usr/bin/python then runs it under qemu. DIRECTORY is an absolute path.
set -eu
host_python=$1 root=$2
rm -rf "$root"
mkdir -p "$root/apt/lists/partial" "$root/apt/archives/partial"
: >"$root/apt/status"
apt() {
  apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1 \
    -o APT::Sandbox::User="$(id -un)" -o Dir::State="$root/apt" -o Dir::Cache="$root/apt" \
    -o Dir::State::status="$root/apt/status" "$@"
}
apt update
apt install --yes --download-only --no-install-recommends python3 libpython3-dev libstdc++6
for package in "$root"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
rm -r "$root/apt"
[ -e "$root/lib" ] || ln -s usr/lib "$root/lib"

version=$(readlink "$root/usr/bin/python3" | sed 's/^python//')
# The cross compiler does not look in this root for the configuration.
cp "$root/usr/include/aarch64-linux-gnu/python$version/pyconfig.h" "$root/usr/include/python$version"
"$host_python" -m pip install --quiet --target "$root/usr/lib/python3/dist-packages" \
  --python-version "$version" --only-binary :all: \
  --platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64 \
  --platform manylinux_2_34_aarch64 \
  numpy pandas scipy tqdm filelock cloudpickle cryptography galois pqcrypto==1.0.0 \
  matplotlib sympy python-flint pytest pytest-xdist hypothesis pybind11

# -0 makes this script sys.executable, so that tests can start Python again.
cat >"$root/usr/bin/python" <<END
#!/bin/sh
exec qemu-aarch64 -cpu cortex-a72 -L "$root" -0 "$root/usr/bin/python" "$root/usr/bin/python3" "\$@"
END
chmod +x "$root/usr/bin/python"
