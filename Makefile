# Each target makes its own .venv, so a fresh machine needs only Python 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Many tests and benchmarks start a process, which would otherwise compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: table demo test quick lint types bench soak fuzz

table: $(VENV)/installed
	@$(BIN)/roundlog serve --open --quiet --host 0.0.0.0

demo: $(VENV)/installed
	@$(BIN)/roundlog demo

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n 2

quick: $(VENV)/installed-dev
	$(BIN)/pytest -q -n 2 tests/engine tests/released tests/rulesets tests/test_cases.py tests/server/test_playing.py

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The pages' types are generated from the OpenAPI document, so a change to the API that breaks a page fails here.
types: $(VENV)/installed-dev
	mkdir -p build
	$(BIN)/python -m roundlog.server.routes >build/openapi.json
	npx --yes --package typescript@5 --package openapi-typescript@7 \
		--call 'openapi-typescript build/openapi.json --output build/api.d.ts && tsc --project .'

bench: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks

soak: $(VENV)/installed-dev
	ROUNDLOG_SOAK=1 $(BIN)/pytest -q tests/faults tests/audit/test_verify.py

fuzz: $(VENV)/installed-dev
	$(BIN)/pip install -q -e ".[fuzz]"
	$(BIN)/python tests/fuzz/campaigns.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e .
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --disable-pip-version-check -e ".[dev]"
	@touch $@ $(VENV)/installed
