PYTHON ?= python3
BIN := .venv/bin
# Without its cache, each of the many Pythons started here would compile every module afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test quick lint bench

run: .venv/.run
	$(BIN)/blotto-lab $(ARGS)

# The third worker uses the time that the others spend waiting.
test: .venv/.dev
	$(BIN)/pytest -n 3 --dist loadgroup $(ARGS)

quick: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow" --ignore tests/browser $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.%: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
