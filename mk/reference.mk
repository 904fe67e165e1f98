# The reference schemes: LEDAcrypt's 27 whole files, and HQC "2023-04" against pqcrypto 0.3.4. That
# has an environment of its own, since the tests use pqcrypto 1.0.0.
.PHONY: check-reference

OLD_PQCRYPTO := build/pqcrypto-0.3.4

$(OLD_PQCRYPTO)/.installed:
	$(PYTHON) -m venv $(OLD_PQCRYPTO)
	$(OLD_PQCRYPTO)/bin/python -m pip install --quiet pqcrypto==0.3.4
	@touch $@

check-reference: $(TEST_ENV) $(OLD_PQCRYPTO)/.installed
	PQCRYPTO_PYTHON=$(OLD_PQCRYPTO)/bin/python $(PY) -m pytest -q tests/reference/slow_checks.py

check-release: check-reference
