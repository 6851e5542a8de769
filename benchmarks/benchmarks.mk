SPACY_ENV ?= build/spacy
RUN := $(BIN)/python -m benchmarks

.PHONY: accuracy adaptation corrections languages pins locating radii speed frames city merging geocoding explaining paper entities limits stack-speed reviewing compatibility mutations report map-picture

accuracy adaptation corrections languages pins radii frames city merging paper reviewing compatibility report: $(INSTALLED)
	$(RUN).$@ $(DATA)

locating: $(INSTALLED)
	for part in main_place offsets crossings harvey false_crossings speed; do $(RUN).locating.$$part $(DATA) || exit; done

geocoding explaining mutations: $(INSTALLED)
	$(RUN).$@

map-picture: $(INSTALLED)
	$(RUN).map_picture

speed entities: $(INSTALLED) | $(SPACY_ENV)
	$(RUN).$@ $(DATA) $(SPACY_ENV)/bin/python

limits: $(INSTALLED) | $(KB)
	$(RUN).limits $(DATA) $(KB)

stack-speed: $(INSTALLED) $(RUNTIME) own-layer
	$(RUN).stack $(DATA) $(RUNTIME) $(LAYER)

$(SPACY_ENV):
	$(CONDA) create --yes --prefix $(abspath $@) --channel conda-forge spacy spacy-model-en_core_web_sm click
