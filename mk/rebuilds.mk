# The tests of native code, on other builds of the package: see docs/platforms.md.
.PHONY: rebuild-tools stand-ins sanitizers sanitize-gcc sanitize-clang

check-all: stand-ins sanitizers

NATIVE_TESTS ?= tests/ring tests/schemes tests/bike tests/hqc tests/test_kem.py \
  tests/experiments/test_simulator.py tests/experiments/test_streams.py
REBUILT_PYTHON = PYTHONPATH=$(abspath build/$@/package) $(PY)
REBUILT_PYTEST = $(REBUILT_PYTHON) -m pytest -q -n auto $(NATIVE_TESTS)

# Names the stand-ins on a CPU that runs avx2 but not avx512, and is empty on any other.
BEST_BACKEND = $(shell $(PY) -c 'import gf2ring; print(gf2ring.backends()[0])')
STAND_INS = $(if $(filter avx2,$(BEST_BACKEND)),$(CURDIR)/tests/targets/avx512_stand_ins.h)

rebuild-tools: $(TEST_ENV)
	tools/need.sh cmake ninja-build
	$(PY) -m pip install --quiet pybind11

stand-ins: rebuild-tools
	$(if $(STAND_INS),$(RUN_STAND_INS),@echo "Skipped: the best backend here is $(BEST_BACKEND).")

define RUN_STAND_INS
tools/rebuild.sh $(PY) build/$@ -DGF2RING_AVX512_STAND_INS=$(STAND_INS)
GF2RING_BACKEND=avx512 $(REBUILT_PYTEST) -k 'not (avx2 or portable or m4_ref)'
endef

sanitizers: sanitize-gcc sanitize-clang

SANITIZE := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS

sanitize-gcc: COMPILER := g++
sanitize-gcc: RUNTIME := libasan.so
sanitize-gcc: PACKAGES := g++
sanitize-clang: COMPILER := clang++
sanitize-clang: RUNTIME := libclang_rt.asan-$(shell uname -m).so
sanitize-clang: PACKAGES := clang libclang-rt-dev

# Python itself is not instrumented, so the run-time libraries must be loaded before it. It does not
# free everything at exit. pytest must leave the standard error alone, or a report would be lost.
# Red zones outgrow a small stack, and the properties would spend minutes in galois.
sanitize-gcc sanitize-clang: rebuild-tools
	tools/need.sh $(PACKAGES)
	tools/rebuild.sh $(PY) build/$@ -DCMAKE_CXX_COMPILER=$(COMPILER) \
	  -DCMAKE_CXX_FLAGS_RELEASE="$(SANITIZE)" -DGF2RING_AVX512_STAND_INS=$(STAND_INS)
	nm -D build/$@/package/gf2ring/_core.*.so | grep -q __asan_report
	LD_PRELOAD="$$($(COMPILER) -print-file-name=$(RUNTIME)) libstdc++.so.6" PYTHONMALLOC=malloc \
	  ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1 \
	  $(REBUILT_PYTEST) --capture=sys -k 'not small_stack' --ignore tests/ring/test_properties.py
