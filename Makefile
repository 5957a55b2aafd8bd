PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --constraint requirements.txt
# pip would compile on one core, libraries' own tests included, which is most of its time.
COMPILE := $(BIN)/python -m compileall -qq -j 0 -x '/tests?/' .venv/lib agents chat properties propure strategies
# The tests start many processes, and each would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install test test-scaled lint bench lock

run: install
	$(BIN)/propure serve --port $(PORT) $(if $(DATA),--import "$(DATA)")

install: .venv/installed

# The lock also covers the test tools. As a constraint, it pins only what running needs.
.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Propure needs Python 3.11 or later. Try: make PYTHON=python3.11 $(MAKECMDGOALS)")'
	test -d .venv || $(PYTHON) -m venv .venv
	$(PIP_INSTALL) --editable .
	-$(COMPILE)
	@touch $@

.venv/installed-dev: .venv/installed
	$(PIP_INSTALL) --editable '.[dev]'
	@# Tests reach only loopback, so the model that finds meaning is fetched now. Without it some skip.
	-PROPURE_HOME=$(CURDIR)/.venv/home $(BIN)/propure index
	@touch $@

tests/clients/node_modules: tests/clients/package-lock.json
	if command -v npm >/dev/null; then npm ci --prefix tests/clients --no-audit --no-fund --silent && touch $@; fi

# The scaled tests often wait on leases and restarts, which leaves room for the lint.
test: .venv/installed-dev tests/clients/node_modules
	$(MAKE) --no-print-directory -j 2 lint test-scaled
	$(BIN)/pytest -q -n 3 --dist loadfile --no-loadscope-reorder

test-scaled: .venv/installed-dev
	$(BIN)/pytest -q -n 2 --scaled

lint: export PROPURE_HOME := $(CURDIR)/.venv/home
lint: export PROPURE_ENV_FILE := /dev/null
lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	env -u DATABASE_URL -u REDIS_URL $(BIN)/propure makemigrations --check --dry-run

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ONLY)

lock:
	uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --output-file requirements.txt
