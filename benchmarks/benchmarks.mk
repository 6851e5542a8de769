SPACY_ENV ?= build/spacy
RUN := $(BIN)/python -m benchmarks

.PHONY: accuracy adaptation languages pins speed frames city merging geocoding paper entities limits stack-speed compatibility mutations

accuracy adaptation languages pins frames city merging paper compatibility: $(INSTALLED)
	$(RUN).$@ $(DATA)

geocoding mutations: $(INSTALLED)
	$(RUN).$@

speed entities: $(INSTALLED) | $(SPACY_ENV)
	$(RUN).$@ $(DATA) $(SPACY_ENV)/bin/python

limits: $(INSTALLED) | $(KB)
	$(RUN).limits $(DATA) $(KB)

stack-speed: $(INSTALLED) $(RUNTIME) own-layer
	$(RUN).stack $(DATA) $(RUNTIME) $(LAYER)

$(SPACY_ENV):
	$(CONDA) create --yes --prefix $(abspath $@) --channel conda-forge spacy spacy-model-en_core_web_sm click
