PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# Containers often set this. Then each process that a test starts would compile the whole program again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play demo test lint bench train unit lock

play: $(VENV)/run.installed
	$(BIN)/dicecup play $(ARGS)

demo: $(VENV)/run.installed
	$(BIN)/dicecup demo $(ARGS)

test: $(VENV)/test.installed
	$(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

lint: $(VENV)/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/test.installed
	$(BIN)/python -m tests.bench $(ARGS)

train: $(VENV)/train.installed
	$(BIN)/python -m vision.training $(ARGS)

unit: $(VENV)/cad.installed
	$(BIN)/python -m hw.unit $(ARGS)

# Keeps each version that is still allowed. ARGS=--upgrade takes the newest.
LOCK = $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make lock" $(ARGS)
lock: | $(VENV)/made
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	$(LOCK) --extra dev --output-file requirements-dev.txt
	$(LOCK) --constraint requirements-dev.txt --output-file requirements.txt

# A mark of its own, since a venv that fails for want of python3-venv leaves a half-made folder behind.
$(VENV)/made:
	$(PYTHON) -m venv $(VENV)
	touch $@

$(VENV)/%.installed: pyproject.toml requirements-dev.txt | $(VENV)/made
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements-dev.txt \
		--editable ".$(if $(filter run,$*),,[$*])"
	touch $@
