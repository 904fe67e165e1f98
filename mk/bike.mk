# BIKE against liboqs: keys and ciphertexts in both directions, damaged ones included.
.PHONY: check-liboqs

check-liboqs: peers
	$(PY) -m pytest -q tests/benchmarks/exchange_bike.py

check-release: check-liboqs
