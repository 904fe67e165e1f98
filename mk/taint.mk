# The constant-time checks: see docs/security.md. TAINT holds options for pytest.
.PHONY: taint

check-all: taint

taint: $(TEST_ENV) bochs-tools
	tools/need.sh ccache valgrind
	$(PY) -m pytest tests/constant_time -n auto --dist loadgroup $(TAINT)
