# Each target makes its own .venv, so a fresh machine needs only Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
# Many tests and benchmarks start a process, which would otherwise compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: table demo test lint bench soak fuzz

table: .venv/installed
	@$(BIN)/roundlog serve --open --quiet --host 0.0.0.0

demo: .venv/installed
	@$(BIN)/roundlog demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n 2

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

soak: .venv/installed-dev
	ROUNDLOG_SOAK=1 $(BIN)/pytest -q tests/faults tests/audit/test_verify.py

fuzz: .venv/installed-dev
	$(BIN)/pip install -q -e ".[fuzz]"
	$(BIN)/python tests/fuzz/campaigns.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e ".[dev]"
	@touch $@ .venv/installed
