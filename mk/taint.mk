# The constant-time checks: see docs/security.md. TAINT holds options for pytest.
.PHONY: taint

check-all: taint

taint: $(TEST_ENV)
	tools/need.sh g++ clang cmake ninja-build ccache valgrind bochs bochs-term bochsbios vgabios \
	  busybox-static cpio genisoimage isolinux syslinux-common
	$(PY) -m pytest tests/constant_time -n auto --dist loadgroup $(TAINT)
