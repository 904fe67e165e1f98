# Failure rates too small to count: see docs/rare-failures.md and docs/rare-method.md.
.PHONY: check-rare rare-level1 rare-floor-level1

check-release: check-rare

check-rare: $(TEST_ENV)
	rm -rf build/rare-checks
	PYTHONPATH=tests $(PY) -m experiments.rare_checks build/rare-checks

# These are long, and resume. ALGORITHM is bgf or bike_flip, and KEYS is fixed or fresh.
ALGORITHM ?= bgf
KEYS ?= fixed
T ?= 134
RARE_LEVEL1 = -r 12323 -d 71 -t $(T) --threshold level1 --algorithm $(ALGORITHM) --keys $(KEYS) \
    --seed 1 --out build/$@.csv

rare-level1: $(TEST_ENV)
	mkdir -p build
	$(BIN)/gf2ring rare $(RARE_LEVEL1)

rare-floor-level1: $(TEST_ENV)
	mkdir -p build
	$(BIN)/gf2ring floor $(RARE_LEVEL1) --trials 2e4 --lowest 28
