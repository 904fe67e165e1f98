# The tests of native code, on other builds of the package: see docs/platforms.md.
.PHONY: rebuild-tools stand-ins stand-ins-quick sanitizers sanitize-gcc sanitize-clang \
  sanitize-threads new-compilers new-gcc new-clang fresh-seeds

check-native: stand-ins sanitize-gcc
check-release: sanitize-clang sanitize-threads new-compilers fresh-seeds

NATIVE_TESTS ?= $(wildcard tests/ring tests/schemes tests/mdpc tests/bike tests/hqc \
  tests/test_kem.py tests/test_wiping.py tests/experiments/test_s*.py) \
  --ignore tests/mdpc/test_models.py --ignore tests/mdpc/test_attack_costs.py
REBUILT_PYTHON = PYTHONPATH=$(abspath build/$@/package) $(PY)
REBUILT_PYTEST = $(REBUILT_PYTHON) -m pytest -q -n auto

STAND_INS := $(CURDIR)/tests/targets/avx512_stand_ins.h
BACKENDS = $(shell $(PY) -c 'import gf2ring; print(*gf2ring.backends())')
# Names the stand-ins on a CPU that runs avx2 but not avx512, and is empty on any other.
NEEDED_STAND_INS = $(if $(filter avx2,$(firstword $(BACKENDS))),$(STAND_INS))
IF_AVX2 = $(if $(filter avx2,$(BACKENDS)),$(1),@echo "Skipped: this CPU lacks AVX2.")

rebuild-tools: $(TEST_ENV)
	tools/need.sh ccache

stand-ins: rebuild-tools
	$(call IF_AVX2,$(RUN_STAND_INS))

define RUN_STAND_INS
tools/rebuild.sh $(PY) build/$@ -DGF2RING_AVX512_STAND_INS=$(STAND_INS)
! objdump -d build/$@/package/gf2ring/_core.*.so | grep -m 1 %zmm
GF2RING_BACKEND=avx512 $(REBUILT_PYTEST) $(NATIVE_TESTS) -k 'not (avx2 or portable or m4_ref)'
endef

# The native test alone, which takes seconds.
# It waits for TEST_ENV, whose install would otherwise race the import in BACKENDS under --jobs.
stand-ins-quick: $(TEST_ENV)
	$(call IF_AVX2,$(NATIVE_BUILD) -DGF2RING_AVX512_STAND_INS=$(STAND_INS) && build/$@/native_test avx512)

sanitizers: sanitize-gcc sanitize-clang sanitize-threads

SANITIZE := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS \
  -DGF2RING_CHECKED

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
	  -DCMAKE_CXX_FLAGS_RELEASE="$(SANITIZE)" -DGF2RING_AVX512_STAND_INS=$(NEEDED_STAND_INS)
	nm -D build/$@/package/gf2ring/_core.*.so | grep -q __asan_report
	LD_PRELOAD="$$($(COMPILER) -print-file-name=$(RUNTIME)) libstdc++.so.6" PYTHONMALLOC=malloc \
	  ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=print_stacktrace=1 \
	  $(REBUILT_PYTEST) $(NATIVE_TESTS) --capture=sys -k 'not small_stack' \
	  --ignore tests/ring/test_properties.py

# The tests that start threads. They share no kernel's state, so the default backend is enough.
# GCC 12's run-time library needs fixed addresses, and cannot follow threads after a fork.
THREAD_TESTS ?= $(NATIVE_TESTS) tests/experiments/test_dfr.py \
  -k '(thread or worker or batch or many) and not (small_stack or fork or portable or m4_ref)'

sanitize-threads: rebuild-tools
	tools/rebuild.sh $(PY) build/$@ -DCMAKE_CXX_FLAGS_RELEASE="-O1 -g1 -fsanitize=thread"
	nm -D build/$@/package/gf2ring/_core.*.so | grep -q __tsan_write
	setarch -R env LD_PRELOAD="$$(g++ -print-file-name=libtsan.so) libstdc++.so.6" \
	  TSAN_OPTIONS=halt_on_error=1 OPENBLAS_NUM_THREADS=1 \
	  $(REBUILT_PYTHON) -m pytest -q --capture=sys $(THREAD_TESTS)

# New compilers are where new leaks come from. TAINT holds options for the taint tests.
NEW_GCC_VERSION := 16
NEW_GCC ?= $(abspath build/gcc$(NEW_GCC_VERSION)/g++)
NEW_CLANG ?= clang++-19

new-compilers: new-gcc new-clang

$(abspath build/gcc$(NEW_GCC_VERSION)/g++): tools/newest-gcc.sh
	tools/newest-gcc.sh $(@D) $(NEW_GCC_VERSION)

new-gcc: COMPILER := $(NEW_GCC)
new-gcc: $(filter /%,$(NEW_GCC))
new-clang: COMPILER := $(NEW_CLANG)
new-clang: PACKAGES := $(if $(filter clang++-19,$(NEW_CLANG)),clang-19)

new-gcc new-clang: new-%: taint-tools
	tools/need.sh $(PACKAGES)
	tools/rebuild.sh $(PY) build/$@ -DCMAKE_CXX_COMPILER=$(COMPILER) -DGF2RING_WERROR=ON
	$(REBUILT_PYTEST) $(NATIVE_TESTS)
	TAINT_COMPILER=$(COMPILER) EMULATE_NONE=1 $(TAINT_PYTEST) $(TAINT)

# The property tests, on inputs that no run has seen. A failure prints how to repeat it.
fresh-seeds: $(TEST_ENV)
	$(PY) -m pytest -q -n auto -m hypothesis --hypothesis-profile=fresh
