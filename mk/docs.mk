# The manual as one site. Any warning fails it, such as a broken link or a page that is missing from
# docs/_site/navigation.yml. DOCS="-D nb_execution_mode=off" leaves the notebooks unrun.
docs: $(VENV)/.extra-docs
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --conf-dir docs/_site $(DOCS) \
	  --doctree-dir build/site-cache/doctrees . build/site
	@echo "The manual is in build/site/index.html"

# The built site in Chromium, on a phone and in windows of common widths.
.PHONY: check-site
check-release: check-site

check-site: docs $(TEST_ENV)
	tools/need.sh chromium
	$(PIP_INSTALL) playwright
	$(PY) -m pytest -q tests/targets/site_in_browser.py

# The examples in the manuals of earlier releases, on today's code.
.PHONY: check-manuals
check-release: check-manuals

check-manuals: $(TEST_ENV)
	$(PY) -m pytest -q tests/released/manuals.py
