# Other processors, systems and ways to install: see docs/platforms.md.
.PHONY: native neon neon-loops aarch64 aarch64-tools bochs bochs-tools packages

check-native: native neon
check-release: neon-loops aarch64 bochs packages

NATIVE_BUILD = tools/build.sh tests/targets/native build/$@
# $(call EACH_BACKEND,PROGRAM) runs the native test on every backend that it lists.
EACH_BACKEND = backends=$$($(1) --list | tr -d '\r') && [ -n "$$backends" ] && \
  for backend in $$backends; do timeout 900 $(1) $$backend || exit 1; done

native:
	tools/need.sh ccache cmake ninja-build
	$(NATIVE_BUILD)
	$(call EACH_BACKEND,build/$@/native_test)

CROSS_AARCH64 := -DGF2RING_WERROR=ON -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++

aarch64-tools:
	tools/need.sh ccache cmake ninja-build g++-aarch64-linux-gnu qemu-user

neon: aarch64-tools
	$(NATIVE_BUILD) $(CROSS_AARCH64) -DCMAKE_EXE_LINKER_FLAGS=-static
	timeout 900 qemu-aarch64 -cpu cortex-a72 build/$@/native_test neon
	CPU_HAS_DIT=1 timeout 900 qemu-aarch64 -cpu max build/$@/native_test neon
	tools/build.sh tests/targets/native build/$@-sha3 $(CROSS_AARCH64) -DGF2RING_NEON_SHA3=ON \
	  -DCMAKE_EXE_LINKER_FLAGS=-static
	CPU_HAS_DIT=1 timeout 900 qemu-aarch64 -cpu max build/$@-sha3/native_test neon

neon-loops: aarch64-tools $(TEST_ENV)
	tools/need.sh clang-19 llvm-19
	PYTHONPATH=tests $(PY) -m targets.neon_loops $(LOOPS)

ARM_ROOT := $(abspath build/aarch64-root)
ARM_PYTHON := $(ARM_ROOT)/usr/bin/python

$(ARM_PYTHON): tools/aarch64-python.sh pyproject.toml | aarch64-tools $(PY)
	tools/aarch64-python.sh $(PY) $(ARM_ROOT)

# Emulation is ten or more times slower. So this leaves out the backends that are plain C++, and
# galois, which compiles its arithmetic at run time. qemu 7.2 itself aborts on a thread after a fork.
AARCH64_TESTS ?= $(NATIVE_TESTS) --ignore tests/ring/test_properties.py \
  --ignore tests/ring/test_cyclic_codes.py -k 'not (portable or m4_ref or fork)'

aarch64: $(ARM_PYTHON)
	tools/rebuild.sh $(ARM_PYTHON) build/$@ $(CROSS_AARCH64) \
	  -DPython_INCLUDE_DIR=$$(echo $(ARM_ROOT)/usr/include/python3.*)
	PYTHONPATH=$(abspath build/$@/package) GF2RING_BACKEND=neon $(ARM_PYTHON) -m pytest -q -n auto \
	  $(AARCH64_TESTS)

# The machine code of avx512, which the stand-ins do not test, from each compiler.
bochs: bochs-g++ bochs-clang++

bochs-tools:
	tools/need.sh g++ clang ccache cmake ninja-build bochs bochs-term bochsbios vgabios \
	  busybox-static cpio genisoimage isolinux syslinux-common

bochs-%++: bochs-tools
	$(NATIVE_BUILD) -DCMAKE_CXX_COMPILER=$*++ -DCMAKE_EXE_LINKER_FLAGS=-static \
	  -DCMAKE_CXX_FLAGS="-include $(CURDIR)/tests/targets/bochs_masks.h"
	$(PYTHON) tests/targets/bochs.py build/$@/native_test avx512

packages: $(TEST_ENV)
	tools/need.sh binutils ccache git time qemu-user g++-11 clang libc++-dev libc++abi-dev
	$(PIP_INSTALL) build auditwheel patchelf cibuildwheel
	$(PY) -m pytest tests/targets
