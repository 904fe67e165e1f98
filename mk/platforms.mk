# Other processors, compilers and ways to install: see docs/platforms.md.
.PHONY: neon bochs bochs-tools packages

check-all: neon bochs packages

NEON_BUILD := build/neon

neon:
	tools/need.sh cmake ninja-build g++-aarch64-linux-gnu qemu-user
	cmake -S tests/targets/native -B $(NEON_BUILD) -G Ninja --log-level=WARNING \
	  -DCMAKE_BUILD_TYPE=Release -DGF2RING_WERROR=ON \
	  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
	  -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_EXE_LINKER_FLAGS=-static
	cmake --build $(NEON_BUILD) --parallel $$(nproc)
	timeout 900 qemu-aarch64 -cpu cortex-a72 $(NEON_BUILD)/native_test neon

# The machine code of avx512, which the stand-ins do not test, from each compiler.
bochs: bochs-g++ bochs-clang++

bochs-tools:
	tools/need.sh g++ clang cmake ninja-build bochs bochs-term bochsbios vgabios busybox-static cpio \
	  genisoimage isolinux syslinux-common

bochs-%++: bochs-tools
	cmake -S tests/targets/native -B build/$@ -G Ninja --log-level=WARNING \
	  -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=$*++ -DCMAKE_EXE_LINKER_FLAGS=-static
	cmake --build build/$@ --parallel $$(nproc)
	$(PYTHON) tests/targets/bochs.py build/$@/native_test avx512

packages: $(TEST_ENV)
	tools/need.sh binutils ccache git time qemu-user g++-11 g++-mingw-w64-x86-64-posix clang \
	  libc++-dev libc++abi-dev
	$(PY) -m pip install --quiet build auditwheel patchelf cibuildwheel pybind11
	$(PY) -m pytest tests/targets
