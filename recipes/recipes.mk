# A folder laid out as docs/data.md says.
DATA ?= data
SEED ?= 0
CONDA ?= micromamba
NATURAL_EARTH ?= build/natural-earth
SUBWORDS ?= build/subwords/sentencepiece.bpe.model
KB ?= build/wikipedia.kb
RECIPE := $(BIN)/python -m recipes

.PHONY: gazetteer bundle lexicons recognisers outlines

gazetteer: $(INSTALLED) | $(NATURAL_EARTH)
	$(RECIPE).world $(NATURAL_EARTH) -o jorl/_data/world.gazetteer

bundle: $(INSTALLED) | $(NATURAL_EARTH) $(SUBWORDS)
	$(RECIPE).places $(DATA) $(NATURAL_EARTH) $(SUBWORDS) --seed $(SEED)

lexicons: $(INSTALLED) | $(NATURAL_EARTH) $(SUBWORDS)
	$(RECIPE).places $(DATA) $(NATURAL_EARTH) $(SUBWORDS) --seed $(SEED) --keep-english

recognisers: $(INSTALLED) | $(KB)
	$(RECIPE).entities.recognisers $(DATA) --seed $(SEED)
	$(RECIPE).entities.tuning $(DATA) $(KB) --seed $(SEED)

outlines: $(INSTALLED) | $(NATURAL_EARTH)
	$(RECIPE).outlines $(NATURAL_EARTH)

$(KB): | $(INSTALLED)
	$(BIN)/jorl kb build $(DATA)/wikipedia -o $@

$(SUBWORDS): | $(INSTALLED)
	$(BIN)/hf download FacebookAI/xlm-roberta-base $(notdir $@) --local-dir $(dir $@)

$(NATURAL_EARTH):
	$(CONDA) create --yes --prefix $(abspath $@) --channel conda-forge --no-deps cartopy_offlinedata=0.25.0
