PROFILE ?= default
PYTHON ?= python3
# Relative paths and `python -m`, so that the project's path may contain spaces.
RUN := .venv/bin/python -m

.PHONY: repro test lint lab bench stages

repro: .venv/installed
	$(RUN) thumbrule.workflow repro "$(PROFILE)"

# Tests never go to the network. One of them runs every notebook under the smoke profile.
test: lint
	$(RUN) pytest -n 2 --dist worksteal

lint: .venv/installed
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	.venv/bin/python -c "from importlinter.cli import lint_imports_command as main; main()" --no-cache

lab: .venv/installed
	$(RUN) thumbrule.workflow lab

bench: .venv/installed
	$(RUN) bench $(AREAS)

stages: .venv/installed
	$(RUN) thumbrule.workflow stages

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(RUN) pip install --quiet --editable ".[pinned]"
	touch $@
