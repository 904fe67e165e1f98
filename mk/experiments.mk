# The notebooks, and the failure rates of the literature: see docs/models.md.
.PHONY: notebook check-rates check-kills

check-release: check-rates check-kills

# NOTEBOOK holds options for JupyterLab, such as --no-browser.
notebook: $(VENV)/.jupyterlab
	$(BIN)/jupyter lab --FileContentsManager.preferred_dir=notebooks $(NOTEBOOK)

$(VENV)/.jupyterlab: $(VENV)/.extra-all $(INSTALLED)
	$(PIP_INSTALL) jupyterlab
	@touch $@

check-rates: $(TEST_ENV)
	PYTHONPATH=tests $(PY) -m experiments.published

check-kills: $(TEST_ENV)
	$(PY) -m pytest tests/experiments/kill_checks.py

# least_r at toy sizes, against plain counts.
.PHONY: check-least-r
check-release: check-least-r

check-least-r: $(TEST_ENV)
	PYTHONPATH=tests $(PY) -m experiments.least_r_checks
