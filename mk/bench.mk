# Benchmarks against the peers: see tests/benchmarks/README.md. BENCH holds options for pytest.
GF2RING_BENCH_OUT ?= build/bench
export GF2RING_BENCH_OUT

.PHONY: peers bench calibrate chart

peers: $(TEST_ENV)
	tools/need.sh clang dpkg-dev libssl-dev libclang-dev cmake pkg-config
	@command -v cargo >/dev/null || tools/need.sh cargo
	PYTHONPATH=tests $(PY) -m benchmarks.peers.build

bench: peers
	$(PY) -m pytest -q tests/benchmarks -o 'python_files=bench_*.py' --benchmark-quiet $(BENCH)

# The README's chart, from the results that `make bench` saved.
chart: $(TEST_ENV)
	PYTHONPATH=tests $(PY) -m benchmarks.chart $(GF2RING_BENCH_OUT)/results.json docs/peers.svg

# Refits the cost models on this CPU, and prints the constants.
calibrate: $(TEST_ENV)
	PYTHONPATH=tests $(PY) -m benchmarks.calibrate
