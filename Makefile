PROFILE ?= default
PYTHON ?= python3
TORCH_BUILD ?= cpu
# Relative paths and `python -m`, so that the project's path may contain spaces.
RUN := .venv/bin/python -m
INSTALL := $(RUN) pip install --quiet
TORCH := $(shell grep -o 'torch==[0-9.]*' pyproject.toml)
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
VERSION := import sys; print(sys.version)
CHECK_VERSION := import sys; sys.version_info >= (3, 11) or sys.exit( \
	'This is Python %d.%d, and thumbrule needs 3.11 or later. Name one: make PYTHON=python3.11' \
	% sys.version_info[:2])

.PHONY: repro networks test lint lab bench stages

repro: .venv/installed
	$(RUN) thumbrule.workflow repro "$(PROFILE)"

# The paper's own networks, whose results are otherwise read from data/frozen.
networks: .venv/installed
	$(RUN) thumbrule.workflow refresh paper_networks

# Tests never go to the network. One of them runs every notebook under the smoke profile.
# Two processes fill a laptop's cores, where further threads would only wait for each other.
test: lint
	OMP_NUM_THREADS=1 $(RUN) pytest -n 2 --dist worksteal

lint: .venv/installed
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy --num-workers 2
	.venv/bin/python -c "from importlinter.cli import lint_imports_command as main; main()" --no-cache

lab: .venv/installed
	$(RUN) thumbrule.workflow lab

bench: .venv/installed
	$(RUN) bench $(AREAS)

stages: .venv/installed
	$(RUN) thumbrule.workflow stages

# A failed try may have left a .venv without pip, or of another Python. That one is made anew.
.venv/installed: pyproject.toml
	@test -e $@ || $(PYTHON) -c "$(CHECK_VERSION)"
	@test -e $@ || [ "$$(.venv/bin/python -c 'import pip; $(VERSION)' 2>/dev/null)" = "$$($(PYTHON) -c '$(VERSION)')" ] \
		|| $(PYTHON) -m venv --clear .venv
ifeq ($(shell uname -s) $(TORCH_BUILD),Linux cpu)
	@# PyPI's torch for Linux brings gigabytes of CUDA. Take a CPU build: one at hand, or PyTorch's own.
	$(INSTALL) --no-deps --no-index "$(TORCH)+cpu" 2>/dev/null \
		|| $(INSTALL) --no-deps --index-url "$(TORCH_INDEX)" "$(TORCH)+cpu"
endif
	$(INSTALL) --editable ".[pinned]"
	touch $@
