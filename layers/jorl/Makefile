# `sam build` runs this from the project's root.
ARCHITECTURE ?= arm64

build-JorlLayer:
	python3 layers/jorl/build_layer.py "$(ARTIFACTS_DIR)" $(ARCHITECTURE)
