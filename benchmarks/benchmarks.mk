# A folder laid out as docs/data.md says.
DATA ?= data
SEED ?= 0
CONDA ?= micromamba
NATURAL_EARTH ?= build/natural-earth
SPACY_ENV ?= build/spacy
KB ?= build/wikipedia.kb
RUN := $(BIN)/python -m benchmarks

.PHONY: bundle recognisers outlines accuracy speed city paper entities limits stack-speed

bundle: $(INSTALLED) | $(NATURAL_EARTH)
	$(RUN).recipe $(DATA) $(NATURAL_EARTH) --seed $(SEED)

recognisers: $(INSTALLED) | $(KB)
	$(RUN).entities.recognisers $(DATA) --seed $(SEED)
	$(RUN).entities.tuning $(DATA) $(KB) --seed $(SEED)

outlines: $(INSTALLED) | $(NATURAL_EARTH)
	$(RUN).recipe.outlines $(NATURAL_EARTH)

accuracy city paper: $(INSTALLED)
	$(RUN).$@ $(DATA)

speed entities: $(INSTALLED) | $(SPACY_ENV)
	$(RUN).$@ $(DATA) $(SPACY_ENV)/bin/python

limits: $(INSTALLED) | $(KB)
	$(RUN).limits $(DATA) $(KB)

stack-speed: $(INSTALLED) $(RUNTIME) own-layer
	$(RUN).stack $(DATA) $(RUNTIME) $(LAYER)

$(KB): | $(INSTALLED)
	$(BIN)/jorl kb build $(DATA)/wikipedia -o $@

$(NATURAL_EARTH):
	$(CONDA) create --yes --prefix $(abspath $@) --channel conda-forge --no-deps cartopy_offlinedata=0.25.0

$(SPACY_ENV):
	$(CONDA) create --yes --prefix $(abspath $@) --channel conda-forge spacy spacy-model-en_core_web_sm click
