# ONNX Runtime has no build for a later Python yet.
VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
# With dev,voice,ray the optional parts are tested too. Pytest lists whatever it skips, and why.
EXTRAS ?= dev
BIN := .venv/bin

PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --quiet $(PYTEST_FLAGS)

# These run on both databases. `pytest --database postgresql` repeats every test that uses one.
STORAGE_TESTS := tests/kb tests/bot/quiz/test_review.py \
	$(patsubst %,tests/bot/test_%.py,transactions processes operations jobs turn telegram_chat telegram_faults) \
	$(patsubst %,tests/bot/console/test_%.py,conversations knowledge privacy)

.PHONY: run test test-first-half test-second-half

run: .venv/.installed
	@$(BIN)/twinsay run

test: .venv/.installed-$(EXTRAS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	@$(MAKE) --no-print-directory --jobs=2 test-first-half test-second-half

# Two halves of about the same length. The first prepares the model, which the second needs only near its end.
test-first-half:
	$(PYTEST) tests/evaluation tests/engine tests/bot/console tests/bot/quiz

test-second-half:
	$(BIN)/mypy
	$(PYTEST) --database postgresql $(STORAGE_TESTS)
	$(PYTEST) tests/kb tests/test_*.py tests/bot/test_*.py

.venv/.installed: pyproject.toml
	@$(PYTHON) --version | grep -qF ' $(VERSION).' || { echo "Twinsay needs Python $(VERSION): install it, or name it with PYTHON=." >&2; exit 1; }
	$(PYTHON) -m venv .venv
	sh scripts/install_torch.sh $(BIN)/python
	$(BIN)/python -m pip install --editable .
	@touch $@

.venv/.installed-$(EXTRAS): .venv/.installed
	$(BIN)/python -m pip install --editable '.[$(EXTRAS)]'
	@touch $@
