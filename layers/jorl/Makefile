# `sam build` runs this from the project's root, with the outer make's variables in the environment.
ARCHITECTURE ?= arm64
PYTHON ?= python3
PYTHON313 ?= python3.13

build-JorlLayer:
	$(PYTHON) layers/jorl/build_layer.py "$(ARTIFACTS_DIR)" $(ARCHITECTURE) "$(PYTHON313)"
