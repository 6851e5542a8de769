PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

# A folder laid out as docs/data.md says.
DATA ?= data
SEED ?= 0
CONDA ?= micromamba
NATURAL_EARTH ?= build/natural-earth
SPACY_ENV ?= build/spacy

.PHONY: demo test lint bundle accuracy speed

demo: $(INSTALLED)
	$(BIN)/jorl link examples/posts.jsonl --format text

test: $(INSTALLED)
	$(BIN)/pytest -q

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bundle: $(INSTALLED) | $(NATURAL_EARTH)
	$(BIN)/python -m benchmarks.recipe $(DATA) $(NATURAL_EARTH) --seed $(SEED)

accuracy: $(INSTALLED)
	$(BIN)/python -m benchmarks.accuracy $(DATA)

speed: $(INSTALLED) | $(SPACY_ENV)
	$(BIN)/python -m benchmarks.speed $(DATA) $(SPACY_ENV)/bin/python

$(INSTALLED): pyproject.toml setup.py $(wildcard jorl/_kernel/*.pyx jorl/_kernel/*.pxi)
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[all,dev]"
	touch $@

$(NATURAL_EARTH):
	$(CONDA) create --yes --prefix $(abspath $@) --channel conda-forge --no-deps cartopy_offlinedata=0.25.0

$(SPACY_ENV):
	$(CONDA) create --yes --prefix $(abspath $@) --channel conda-forge spacy spacy-model-en_core_web_sm click
