# The constant-time checks: see docs/security.md. TAINT holds options for pytest.
.PHONY: taint taint-tools taint-quick taint-native taint-neon taint-neon-tools

check-native: taint-native
check-release: taint

TAINT_PYTEST = $(PY) -m pytest tests/constant_time -n auto --dist worksteal

taint-tools: $(TEST_ENV)
	tools/need.sh ccache valgrind

taint: taint-tools taint-neon-tools bochs-tools
	$(TAINT_PYTEST) $(TAINT)

taint-neon-tools: aarch64-tools
	tools/need.sh clang-19

taint-neon: taint-tools taint-neon-tools
	$(TAINT_PYTEST) -k neon $(TAINT)

# The build that pip makes with GCC: avx2 and avx512's source under valgrind, and the traces that
# this CPU can run.
taint-quick: taint-tools
	EMULATE_NONE=1 $(TAINT_PYTEST) -k 'gcc-O3 and not (portable or m4_ref)'

# Every backend, as pip builds it with GCC and with Clang.
taint-native: taint-tools
	tools/need.sh clang
	EMULATE_NONE=1 $(TAINT_PYTEST) -k O3
