# Fuzzes the parsers. An input that fails is saved in build/fuzz, beside the corpus.
FUZZ_SECONDS ?= 1800

.PHONY: fuzz

fuzz: $(TEST_ENV)
	$(PIP_INSTALL) atheris
	PYTHONPATH=tests $(PY) tests/fuzz/fuzz_parsers.py build/fuzz/corpus \
	  -max_total_time=$(FUZZ_SECONDS) -max_len=1024 -timeout=20 -artifact_prefix=build/fuzz/
