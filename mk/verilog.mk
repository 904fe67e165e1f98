# The memory files, and docs/hardware.md, against Icarus Verilog.
.PHONY: check-verilog

check-verilog: $(TEST_ENV)
	tools/need.sh iverilog
	$(PY) -m pytest -q tests/formats/exchange_icarus.py

check-release: check-verilog
