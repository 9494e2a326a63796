PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
DEVELOPING := .venv/installed-dev

.PHONY: compare run quick test lint bench fit

run: $(INSTALLED)
	$(BIN)/rulebinder serve --open $(ARGS)

quick: $(DEVELOPING)
	$(BIN)/pytest -n auto -m "not (browser or slow or corpus)" $(ARGS)

test: $(DEVELOPING)
	$(BIN)/pytest -n auto $(ARGS)

bench: $(DEVELOPING)
	PYTHONPATH=tests $(BIN)/python -m benchmarks $(ARGS)

BASE ?= HEAD
compare: $(DEVELOPING)
	$(if $(BOOKS),,$(error Name a folder of books: make compare BASE=main BOOKS=folder))
	PYTHONPATH=tests $(BIN)/python -m quality.compare "$(BASE)" "$(BOOKS)" $(ARGS)

fit: $(DEVELOPING)
	PYTHONPATH=tests $(BIN)/python -m quality.fit_ranking $(ARGS)

lint: $(DEVELOPING)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Rulebinder needs Python 3.11 or later. Try: make PYTHON=python3.11"; exit 1; }
	$(PYTHON) -m venv --clear .venv

$(INSTALLED): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(DEVELOPING): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ $(INSTALLED)
