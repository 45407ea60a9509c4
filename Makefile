# Each target makes its own .venv, so a fresh machine needs only Python 3.11 or later.
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(shell for each in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$each $(NEW_ENOUGH) 2>/dev/null && echo $$each && break; done)
VENV ?= .venv
BIN := $(VENV)/bin
QUICK := tests/engine tests/released tests/rulesets tests/test_cases.py tests/server/test_playing.py
# Many tests and benchmarks start a process, which would otherwise compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: table demo test quick lint docs pictures types bench soak fuzz

table: $(VENV)/installed
	@$(BIN)/roundlog serve --open --quiet --host 0.0.0.0

demo: $(VENV)/installed
	@$(BIN)/roundlog demo

# Three workers keep two cores busy, since many tests wait for a browser, a server or the disk.
test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n 3 --dist worksteal

quick: $(VENV)/installed-dev
	$(BIN)/pytest -q -n 2 --dist worksteal $(QUICK)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites the manual's generated pages and tables.
docs: $(VENV)/installed-dev
	$(BIN)/python -m scripts.manual

# Remakes the manual's pictures. It needs Chromium.
pictures: $(VENV)/installed-dev
	PYTHONPATH=tests $(BIN)/python -m scripts.pictures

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

# This file marks a .venv whose Python is new enough. Any other is replaced.
$(VENV)/made:
	@$(or $(PYTHON),false) $(NEW_ENOUGH) || { \
		echo "roundlog needs Python 3.11 or later. Install one from python.org, or name it: make PYTHON=PATH"; \
		exit 1; }
	@$(BIN)/python $(NEW_ENOUGH) 2>/dev/null || $(PYTHON) -m venv --clear $(VENV)
	@touch $@

$(VENV)/installed: pyproject.toml | $(VENV)/made
	$(BIN)/pip install -q --disable-pip-version-check -e .
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(VENV)/made
	$(BIN)/pip install -q --disable-pip-version-check -e ".[dev]"
	@touch $@ $(VENV)/installed
