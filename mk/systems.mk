# Windows, macOS, free-threaded Python and the wheels' workflow: see docs/platforms.md.
.PHONY: windows windows-native windows-module clang-cl macos free-threaded workflow

check-release: windows clang-cl macos free-threaded workflow

# The Python that the cross builds are for.
CROSS_PYTHON := 3.12
UV_INSTALL = $(BIN)/uv pip install --quiet --constraint $(CONSTRAINTS)

$(VENV)/.cross-tools: $(CONSTRAINTS) | $(VENV)/.editable
	$(PIP_INSTALL) uv ziglang
	@touch $@

# $(call ZIG_BUILD,TARGET,SUFFIX OF THE MODULE,CMAKE OPTIONS) builds the package in build/$@/package.
define ZIG_BUILD
tools/zig.sh $(PY) build/$@ $(1)
tools/rebuild.sh $(PY) build/$@ --toolchain $(abspath build/$@/toolchain.cmake) -DGF2RING_WERROR=ON \
  -DPYBIND11_USE_CROSSCOMPILING=ON -DPYTHON_IS_DEBUG=OFF -DPYTHON_MODULE_DEBUG_POSTFIX= \
  -DPYTHON_MODULE_EXTENSION=$(2) $(3)
endef

WINDOWS_ROOT := $(abspath build/windows-python)
WINDOWS_PYTHON := $(subst .,,$(CROSS_PYTHON))

# Wine 8 aborts in _wmi, which Python can do without. tests/targets/wine fills its other gaps.
$(WINDOWS_ROOT)/.installed: pyproject.toml $(wildcard tests/targets/wine/*.*) $(VENV)/.cross-tools
	tools/conda.sh $(@D) --platform win-64 python=$(CROSS_PYTHON)
	rm -f $(@D)/DLLs/_wmi.pyd
	$(UV_INSTALL) --python $(PY) --python-platform windows --python-version $(CROSS_PYTHON) \
	  --target $(@D)/Lib/site-packages --requirement pyproject.toml --extra test
	$(PY) -m ziglang c++ -target x86_64-windows-gnu -shared -O3 -g0 \
	  tests/targets/wine/bcryptprimitives.cpp -ladvapi32 -o $(@D)/bcryptprimitives.dll
	cp tests/targets/wine/coarse_clocks.py $(@D)/Lib/site-packages
	echo 'import coarse_clocks' > $(@D)/Lib/site-packages/coarse_clocks.pth
	@touch $@

windows-module: $(WINDOWS_ROOT)/.installed
	tools/need.sh ccache cmake ninja-build wine wine64
	$(call ZIG_BUILD,x86_64-windows-gnu,.cp$(WINDOWS_PYTHON)-win_amd64.pyd, \
	  -DPython_INCLUDE_DIR=$(WINDOWS_ROOT)/include \
	  -DPython_LIBRARY=$(WINDOWS_ROOT)/libs/python$(WINDOWS_PYTHON).lib)

# WINDOWS_TESTS holds options for pytest.
WINDOWS_TESTS ?= -n auto --dist loadfile

windows: windows-native windows-module
	PYTHONPATH=Z:$(abspath build/windows-module/package) \
	  tools/wine.sh $(WINDOWS_ROOT)/python.exe -m pytest -q $(WINDOWS_TESTS)

# GCC's build, in which no wide object may hold an aligned move: CMakeLists.txt says why.
windows-native:
	tools/need.sh ccache cmake ninja-build g++-mingw-w64-x86-64-posix wine wine64
	$(NATIVE_BUILD) -DGF2RING_WERROR=ON -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
	  -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix -DCMAKE_EXE_LINKER_FLAGS=-static
	x86_64-w64-mingw32-objdump -d build/$@/native_test.exe > build/$@/listing
	grep -q 'vmovdqu.*%[yz]mm' build/$@/listing
	! grep -m 5 -E 'vmov(dqa|ap[sd]).*(%[yz]mm.*\(|\).*%[yz]mm)' build/$@/listing
	$(call EACH_BACKEND,tools/wine.sh build/$@/native_test.exe)

clang-cl: $(TEST_ENV)
	tools/need.sh cmake ninja-build clang-tools-19 llvm-19 lld-19
	$(PY) -m pytest -q tests/targets/clang_cl.py

macos: macos-arm64 macos-x86_64

macos-arm64: TARGET := aarch64-macos.11.0
macos-arm64: INSTRUCTIONS := pmull2 eor3 rax1
macos-x86_64: TARGET := x86_64-macos.11.0
macos-x86_64: INSTRUCTIONS := vpclmulqdq.*ymm vpclmulqdq.*zmm vgf2p8affineqb

# The instructions show that no backend was left out.
# A module links whatever it lacks, so the last line asks that only Python's names are left open.
# Python's headers are the same for both processors.
macos-arm64 macos-x86_64: $(VENV)/.cross-tools
	tools/need.sh ccache cmake ninja-build llvm-19
	tools/conda.sh build/macos-python --platform osx-arm64 python=$(CROSS_PYTHON)
	$(call ZIG_BUILD,$(TARGET),.cpython-$(subst .,,$(CROSS_PYTHON))-darwin.so, \
	  -DPython_INCLUDE_DIR=$(abspath build/macos-python/include/python$(CROSS_PYTHON)))
	llvm-objdump-19 -d --no-show-raw-insn build/$@/_core.*.so > build/$@/listing
	$(foreach pattern,$(INSTRUCTIONS),grep -q '$(pattern)' build/$@/listing &&) true
	llvm-nm-19 -m build/$@/_core.*.so > build/$@/symbols
	grep -q 'external _PyInit__core' build/$@/symbols
	! grep 'dynamically looked up' build/$@/symbols | grep -v ' __\?Py'

FREE_THREADED_VERSION := 3.14
FREE_THREADED := $(abspath build/python$(FREE_THREADED_VERSION)t)/bin/python

# The tests that start threads, and those of the bindings. Several of the test extra's packages have
# no wheel for this Python.
FREE_THREADED_TESTS ?= tests/test_free_threading.py tests/test_exit.py tests/test_kem.py \
  tests/ring/test_threads.py tests/ring/test_values.py tests/experiments/test_dfr.py

# Without -X gil=0, another package's module could turn the GIL on, and the tests would still pass.
free-threaded: $(VENV)/.cross-tools rebuild-tools
	tools/conda.sh build/python$(FREE_THREADED_VERSION)t python-freethreading=$(FREE_THREADED_VERSION)
	$(UV_INSTALL) --python $(FREE_THREADED) --requirement pyproject.toml --extra explore --extra kat \
	  pybind11 pytest pytest-xdist hypothesis
	tools/rebuild.sh $(FREE_THREADED) build/$@
	PYTHONPATH=$(abspath build/$@/package) \
	  $(FREE_THREADED) -X gil=0 -m pytest -q $(FREE_THREADED_TESTS)

workflow:
	tools/conda.sh build/actionlint actionlint
	build/actionlint/bin/actionlint .github/workflows/*.yml
