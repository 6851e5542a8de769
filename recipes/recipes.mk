# A folder laid out as docs/data.md says.
DATA ?= data
SEED ?= 0
CONDA ?= micromamba
NATURAL_EARTH ?= build/natural-earth
SUBWORDS ?= build/subwords/sentencepiece.bpe.model
VECTORS ?= build/vectors
SILVER ?= build/silver.jsonl
TEACHER ?= build/teacher
KB ?= build/wikipedia.kb
RECIPE := $(BIN)/python -m recipes

.PHONY: gazetteer bundle lexicons recognisers relevance outlines base-map coasts

gazetteer: $(INSTALLED) | $(NATURAL_EARTH)
	$(RECIPE).world $(NATURAL_EARTH) -o jorl/_data/world.gazetteer

bundle: $(INSTALLED) | $(NATURAL_EARTH) $(SUBWORDS) $(VECTORS) $(SILVER)
	$(RECIPE).places $(DATA) $(NATURAL_EARTH) $(SUBWORDS) --vectors $(VECTORS) --silver $(SILVER) --seed $(SEED)

lexicons: $(INSTALLED) | $(NATURAL_EARTH) $(SUBWORDS)
	$(RECIPE).places $(DATA) $(NATURAL_EARTH) $(SUBWORDS) --seed $(SEED) --keep-english

recognisers: $(INSTALLED) | $(KB)
	$(RECIPE).entities.recognisers $(DATA) --seed $(SEED)
	$(RECIPE).entities.tuning $(DATA) $(KB) --seed $(SEED)

relevance: $(INSTALLED)
	$(RECIPE).locating $(DATA)

outlines: $(INSTALLED) | $(NATURAL_EARTH)
	$(RECIPE).outlines $(NATURAL_EARTH)

base-map: $(INSTALLED) | $(NATURAL_EARTH)
	$(RECIPE).base_map $(NATURAL_EARTH)

coasts: $(INSTALLED)
	$(RECIPE).coasts

$(KB): | $(INSTALLED)
	$(BIN)/jorl kb build $(DATA)/wikipedia -o $@

$(SUBWORDS): | $(INSTALLED)
	$(BIN)/hf download FacebookAI/xlm-roberta-base $(notdir $@) --local-dir $(dir $@)

$(NATURAL_EARTH):
	$(CONDA) create --yes --prefix $(abspath $@) --channel conda-forge --no-deps cartopy_offlinedata=0.25.0

$(VECTORS):
	$(CONDA) create --yes --prefix $(abspath $@) --channel conda-forge --no-deps spacy-model-en_core_web_lg=3.8.0

$(SILVER): | $(INSTALLED) $(TEACHER)
	PYTHONPATH=$(TEACHER) $(RECIPE).places.teacher $(DATA) $@

# Apart from the environment, as nothing else needs torch.
$(TEACHER): | $(INSTALLED)
	$(BIN)/python $(PIP_INSTALL) --target $@ torch==2.13.0 "transformers>=5"
