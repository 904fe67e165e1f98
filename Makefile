# Every target does its own set-up, in a virtual environment. Topics add targets in mk/*.mk.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PY := $(BIN)/python

SOURCES := pyproject.toml CMakeLists.txt $(shell find csrc src -type f ! -name '*.pyc' ! -name '*.so')
CXX_FILES := $(shell find csrc tests -name '*.h' -o -name '*.cpp' -o -name '*.c')

# Prerequisites for other targets: the package alone, and with the test or dev extra.
INSTALLED := $(VENV)/.installed
TEST_ENV := $(VENV)/.extra-test
DEV_ENV := $(VENV)/.extra-dev

.PHONY: demo test lint format check-all docs clean

demo: $(INSTALLED)
	$(BIN)/gf2ring demo

test: $(TEST_ENV)
	$(PY) -m pytest -n auto --dist loadfile

lint: $(DEV_ENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/clang-format --dry-run --Werror $(CXX_FILES)
	$(BIN)/mypy

format: $(DEV_ENV)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	$(BIN)/clang-format -i $(CXX_FILES)

# The slow checks. Each file in mk/ adds its own as prerequisites.
check-all: lint test

docs: $(DEV_ENV)
	$(BIN)/pdoc --docformat google --no-show-source -o build/api gf2ring
	@echo "The API reference is in build/api/index.html"

clean:
	rm -rf build dist $(VENV)

$(PY):
	$(PYTHON) -m venv $(VENV)

$(INSTALLED): $(SOURCES) | $(PY)
	$(PY) -m pip install --quiet .
	@touch $@

$(VENV)/.extra-%: pyproject.toml | $(INSTALLED)
	$(PY) tools/requirements.py $* > $@.txt
	$(PY) -m pip install --quiet -r $@.txt
	@touch $@

-include mk/*.mk
