# Each target makes the virtual environment that it needs. Try: make test PYTEST_ARGS="-n 2"
PYTHON ?= python3
PYTEST_ARGS ?=

RUN := .venv/bin
DEV := .venv-dev/bin

.PHONY: demo test test-all lint format clean

demo: .venv/installed
	$(RUN)/permsearch solve diamond 1324506
	$(RUN)/permsearch solve corner-rotation 135876492 --show

test: .venv-dev/installed
	$(DEV)/python -m pytest $(PYTEST_ARGS)

test-all: .venv-dev/installed
	$(DEV)/python -m pytest -m "" $(PYTEST_ARGS)

lint: .venv-dev/installed
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports

format: .venv-dev/installed
	$(DEV)/ruff check --select I --fix .
	$(DEV)/ruff format .

.venv/installed: TARGET := .
.venv-dev/installed: TARGET := .[dev]
.venv/installed .venv-dev/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("permsearch needs Python 3.11 or later: set PYTHON" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile --editable '$(TARGET)'
	@touch $@

clean:
	rm -rf .venv .venv-dev build dist *.egg-info .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache
