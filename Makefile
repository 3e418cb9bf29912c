PYTHON ?= python3
# With dev,voice,ray the optional parts are tested too. Pytest lists whatever it skips, and why.
EXTRAS ?= dev
BIN := .venv/bin

.PHONY: run test

run: .venv/.installed
	@$(BIN)/twinsay run

test: .venv/.installed-$(EXTRAS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest $(PYTEST_FLAGS)
	$(BIN)/pytest $(PYTEST_FLAGS) --database postgresql --ignore tests/engine

.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Twinsay needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	sh scripts/install_torch.sh $(BIN)/python
	$(BIN)/python -m pip install --editable .
	@touch $@

.venv/.installed-$(EXTRAS): .venv/.installed
	$(BIN)/python -m pip install --editable '.[$(EXTRAS)]'
	@touch $@
