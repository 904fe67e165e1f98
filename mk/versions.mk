# The versions of the dependencies: those that constraints.txt pins, the oldest and the newest.
.PHONY: pins oldest newest

check-release: oldest newest

# For every Python and system at once. PINS=--upgrade moves all to the newest; without it, only
# what pyproject.toml has changed moves.
pins: | $(PY)
	$(PIP_INSTALL) uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.10 --no-python-downloads \
	  --all-extras --group tools --no-annotate --custom-compile-command "make pins" $(PINS) \
	  pyproject.toml --output-file constraints.txt

# The tests, on the oldest Python with the oldest version of each dependency, and on the newest of
# all. OLDEST and NEWEST hold options for pytest.
oldest: rebuild-tools
	PYTHONPATH=tests $(PY) -m targets.versions oldest build/$@ $(OLDEST)

newest: rebuild-tools
	PYTHONPATH=tests $(PY) -m targets.versions newest build/$@ $(NEWEST)
