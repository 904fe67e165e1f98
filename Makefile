# Every target does its own set-up, in a virtual environment. Topics add targets in mk/*.mk.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PY := $(BIN)/python
# Exact versions, so that no one else's release breaks a clone. `make pins` renews them.
CONSTRAINTS ?= constraints.txt
# Set in the environment, they also hold for the tools with which pip builds a source package.
PIP_INSTALL := PIP_CONSTRAINT=$(CONSTRAINTS) PIP_BUILD_CONSTRAINT=$(CONSTRAINTS) \
  $(PY) -m pip install --quiet

export PATH := $(PATH):$(abspath $(BIN))

CXX_FILES := $(shell find csrc tests -name '*.h' -o -name '*.cpp' -o -name '*.c')

# Prerequisites for other targets: the package alone, and with the test or dev extra. Python files
# are used where they lie, and only a change to csrc needs a build.
INSTALLED := $(VENV)/.built
TEST_ENV := $(VENV)/.extra-test
DEV_ENV := $(VENV)/.extra-dev

.PHONY: demo build test lint format check-native check-release check-all docs clean

demo: $(INSTALLED)
	$(BIN)/gf2ring demo

build: $(INSTALLED)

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

# The slow checks. Each file in mk/ adds its own to one of the two halves.
check-all: check-native check-release
check-release: lint test docs

clean:
	rm -rf build dist $(VENV) src/gf2ring/*.so

$(PY):
	$(PYTHON) -m venv $(VENV)

# pip only points at src. The extension module is built below.
EDITABLE := SKBUILD_WHEEL_CMAKE=false SKBUILD_EDITABLE_MODE=inplace $(PIP_INSTALL) --editable

$(VENV)/.editable: pyproject.toml $(CONSTRAINTS) | $(PY)
	$(PIP_INSTALL) scikit-build-core pybind11 \
	  $(foreach tool,cmake ninja,$(if $(shell command -v $(tool)),,$(tool)))
	$(EDITABLE) .
	@touch $@

$(INSTALLED): CMakeLists.txt $(shell find csrc) $(VENV)/.editable
	tools/extension.sh $(PY) build/dev src
	@touch $@

$(VENV)/.extra-%: pyproject.toml $(CONSTRAINTS) | $(INSTALLED)
	$(EDITABLE) ".[$*]"
	@touch $@

-include mk/*.mk
