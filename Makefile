PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))

.PHONY: demo test lint install

demo: $(INSTALLED)
	$(BIN)/python train.py

test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n 2

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@{ test -x $(BIN)/pip && $(BIN)/python -c '$(SUPPORTED)'; } \
		|| { $(PYTHON) -c '$(SUPPORTED)' && $(PYTHON) -m venv --clear .venv; } \
		|| { echo "Python 3.11, 3.12 or 3.13 with venv is needed, as in: make demo PYTHON=python3.12" >&2; exit 1; }
	@$(BIN)/pip uninstall --quiet --yes seq2seq 2>/dev/null  # the distribution's name in 0.1
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev,embeddings,optuna,slurm]'
	touch $@
