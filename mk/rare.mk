# Failure rates too small to count: see docs/rare-failures.md.
.PHONY: check-rare rare-designs rare-level1

check-release: check-rare

check-rare: $(TEST_ENV)
	rm -rf build/rare-checks
	PYTHONPATH=tests $(PY) -m experiments.rare_checks build/rare-checks

rare-designs: $(TEST_ENV)
	PYTHONPATH=tests $(PY) -m experiments.rare_designs

# Long, and resumes. ALGORITHM is bgf or bike_flip, and T is the last weight.
ALGORITHM ?= bgf
T ?= 134
rare-level1: $(TEST_ENV)
	mkdir -p build
	$(BIN)/gf2ring rare -r 12323 -d 71 -t $(T) --threshold level1 --algorithm $(ALGORITHM) \
	    --keys fixed --seed 1 --out build/rare-level1-$(ALGORITHM)-$(T).csv
