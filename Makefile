PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
SOURCES := pyproject.toml setup.py $(wildcard jorl/_kernel/*.pyx jorl/_kernel/*/*.pxi)
PIP_INSTALL := -m pip install --quiet --disable-pip-version-check

.PHONY: demo test test-programs install-integrations test-integrations lint fuzz

demo: $(INSTALLED)
	$(BIN)/jorl link examples/posts.jsonl --format text

test: $(INSTALLED)
	$(BIN)/pytest -q

# The pages in Chromium, and the GeoJSON in GDAL.
test-programs: $(INSTALLED)
	$(BIN)/pytest -q -m programs

install-integrations: $(VENV)/.integrations

# Inside Spark, Dask and spaCy. Spark needs Java 17.
test-integrations: install-integrations
	$(BIN)/pytest -q -m integrations

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# On a copy of the package whose kernel has AddressSanitizer. It needs GCC.
ROUNDS ?= 20000
SANITIZED := -fsanitize=address -D_GLIBCXX_ASSERTIONS -fno-omit-frame-pointer
fuzz: $(INSTALLED)
	rm -rf build/fuzz && mkdir -p build/fuzz/source
	cp -r jorl benchmarks recipes tests setup.py pyproject.toml README.md LICENSE NOTICE build/fuzz/source
	CXXFLAGS="$(SANITIZED)" LDFLAGS=-fsanitize=address \
		$(BIN)/python $(PIP_INSTALL) --no-deps --target build/fuzz/sanitized build/fuzz/source
	cp build/fuzz/sanitized/jorl/_kernel/*.so build/fuzz/source/jorl/_kernel
	cd build/fuzz/source && PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$$(g++ -print-file-name=libasan.so) $$(g++ -print-file-name=libstdc++.so)" \
		$(abspath $(BIN))/python -m benchmarks.fuzz $(ROUNDS)

$(INSTALLED): $(SOURCES)
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python $(PIP_INSTALL) --editable ".[all,dev]"
	touch $@

# It stands for the install above too, which saves building the kernel twice.
$(VENV)/.integrations: $(SOURCES)
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python $(PIP_INSTALL) --editable ".[all,dev,integrations]"
	touch $(INSTALLED) $@

include infra/stack.mk recipes/recipes.mk benchmarks/benchmarks.mk tests/platforms/platforms.mk
