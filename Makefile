PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test

run: .venv/.installed
	@$(BIN)/twinsay run

test: .venv/.dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Twinsay needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	sh scripts/install_torch.sh $(BIN)/python
	$(BIN)/python -m pip install --editable .
	@touch $@

.venv/.dev-installed: .venv/.installed
	$(BIN)/python -m pip install --editable '.[dev]'
	@touch $@
