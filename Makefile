PYTHON ?= python3
BIN := .venv/bin

.PHONY: run setup test test-slow lint bench

# Options go in ARGS, as in: make run ARGS="--port 8080"
run: .venv/installed-run
	$(BIN)/python manage.py serve --demo $(ARGS)

setup: .venv/installed-dev

test: setup
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

# Races, crashes and several nodes, against real servers.
test-slow: setup
	$(BIN)/pytest -m slow $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

bench: setup
	$(BIN)/python -m tests.benchmarks $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Candor needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed-%: $(wildcard requirements*.txt) | $(BIN)/pip
	@echo "Installing libraries into .venv; the first time takes a minute or two."
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements-$*.txt
	@touch $@
