PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
UV := $(BIN)/uv
# requirements.txt pins every version. What gets installed is what pyproject.toml asks for.
INSTALL := $(UV) pip install --quiet --python $(VENV) --constraint requirements.txt

# Nothing is compiled as it is installed, so Python must keep the bytecode of what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint dev pins

run: $(VENV)/.run
	$(BIN)/trendcast run $(ARGS)

test: dev
	$(BIN)/pytest $(ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dev: $(VENV)/.dev

# Run it after changing the dependencies in pyproject.toml.
pins: | $(UV)
	$(UV) pip compile pyproject.toml --extra dask --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o requirements.txt

$(VENV)/.run: requirements.txt pyproject.toml | $(UV)
	@echo "Installing trendcast and what it needs into $(VENV). The first start after that is the slowest."
	@$(INSTALL) --editable .
	@touch $@

$(VENV)/.dev: requirements.txt pyproject.toml | $(UV)
	@echo "Installing trendcast and the tools that test it into $(VENV)."
	@$(INSTALL) --editable ".[dask]" --group dev
	@touch $@ $(VENV)/.run

$(UV):
	@echo "Making $(VENV), with the uv installer in it."
	@$(PYTHON) -m venv $(VENV)
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check uv==0.14.0
