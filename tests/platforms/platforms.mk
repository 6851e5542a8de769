# Wheels, and what Linux can check of the other platforms. docs/installing.md says what each needs.
PLATFORMS := build/platforms
TOOLS := $(PLATFORMS)/tools/bin
SMOKE := $(abspath tests/platforms/smoke.py)
TARGETS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 x86_64-apple-darwin aarch64-apple-darwin \
	x86_64-pc-windows-msvc

.PHONY: wheel check-wheel check-dependencies lint-wheels test-spawn cross-compile check-windows

# From the sdist, which shows that it is whole.
wheel: $(TOOLS)/.installed
	rm -rf $(PLATFORMS)/dist dist
	$(TOOLS)/python -m build --outdir $(PLATFORMS)/dist > $(PLATFORMS)/build.log
	PATH="$(abspath $(TOOLS)):$$PATH" auditwheel repair --wheel-dir dist $(PLATFORMS)/dist/*.whl
	$(TOOLS)/abi3audit --strict dist/*.whl
	cp $(PLATFORMS)/dist/*.tar.gz dist

# In a new environment, with no compiler on the path.
check-wheel: wheel
	$(PYTHON) -m venv --clear $(PLATFORMS)/user
	export PATH="$(abspath $(PLATFORMS))/user/bin" PYTHONPATH= && \
		python $(PIP_INSTALL) --only-binary :all: dist/*.whl && python $(SMOKE)

# That all that jorl and its users' extras need has a wheel on each platform.
check-dependencies: $(TOOLS)/.installed
	for python in 3.11 3.12 3.13; do for target in $(TARGETS); do \
		echo "Python $$python on $$target"; \
		$(TOOLS)/uv pip compile --quiet pyproject.toml --only-binary :all: \
			$(addprefix --extra ,aws frames osm parquet plots spacy wiki) \
			--python $(TOOLS)/python --python-version $$python --python-platform $$target \
			> /dev/null || exit; \
	done; done

lint-wheels: $(TOOLS)/.installed
	actionlint .github/workflows/wheels.yml
	for platform in linux macos windows; do \
		$(TOOLS)/cibuildwheel --platform $$platform --print-build-identifiers || exit; \
	done

# By default, the tests that start workers and do not choose how.
test-spawn: TESTS ?= $(addprefix tests/,cli/test_adapt.py cli/test_geocode.py cli/test_train.py \
	io/readers/test_parquet.py io/writers/test_parquet.py places/test_scope.py)
test-spawn: $(INSTALLED)
	export PYTHONPATH="$(abspath tests/platforms/spawning):$(CURDIR)" && \
		$(BIN)/python $(SMOKE) && $(BIN)/python -m pytest -q $(TESTS)

# Unoptimised, and in standard C++ alone, as MSVC has none of GCC's extensions.
CROSS_FLAGS := -O0 -g0 -std=c++17 -ffp-contract=off -shared -DPy_LIMITED_API=0x030B0000
ZIG := $(TOOLS)/python -m ziglang c++ $(CROSS_FLAGS) -fPIC -w
cross-compile: $(addprefix $(PLATFORMS)/,core.pyd core-osx-arm64.so core-osx-64.so core-linux-aarch64.so)

$(PLATFORMS)/core.cpp: $(SOURCES) | $(TOOLS)/.installed
	$(TOOLS)/cython --cplus jorl/_kernel/core.pyx -o $@

$(PLATFORMS)/core.pyd: $(PLATFORMS)/core.cpp | $(PLATFORMS)/win-64
	x86_64-w64-mingw32-g++-posix $(CROSS_FLAGS) -Werror=vla -Werror=pointer-arith -Wa,-mbig-obj \
		-DMS_WIN64 -static -I $(PLATFORMS)/win-64/include $< $(PLATFORMS)/win-64/python3.dll -o $@

ZIG_osx-arm64 := aarch64-macos.11.0 -undefined dynamic_lookup
ZIG_osx-64 := x86_64-macos.11.0 -undefined dynamic_lookup
ZIG_linux-aarch64 := aarch64-linux-gnu.2.28
# The limited API's headers are the same on all 64-bit POSIX systems.
$(PLATFORMS)/core-%.so: $(PLATFORMS)/core.cpp | $(TOOLS)/python-zig
	$(ZIG) -target $(ZIG_$*) $< -o $@ \
		-I "$$($(TOOLS)/python -c 'import sysconfig; print(sysconfig.get_path("include"))')"

# Windows's own Python and wheels under Wine, with the kernel from MinGW. TESTS names some to run too.
SITE := $(PLATFORMS)/win-64/Lib/site-packages
# Wine's folder links to the root of the disk. The dot keeps setuptools from searching it for packages.
WINE := WINEPREFIX="$(abspath $(PLATFORMS))/.wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=;ucrtbase=n,b" \
	WINEPATH="$(abspath $(PLATFORMS))/win-64/Library/bin" LC_ALL=C.UTF-8 PYTHONPATH= wine
# Under Wine, Python cannot start with a file for its output.
in_wine = bash -o pipefail -c 'cd $(PLATFORMS)/checkout && $(WINE) ../win-64/python.exe $(1) 2>&1 </dev/null | cat'
check-windows: $(PLATFORMS)/core.pyd
	$(TOOLS)/uv pip install --quiet --python $(TOOLS)/python --target $(SITE) --link-mode copy \
		--python-version 3.11 --python-platform x86_64-pc-windows-msvc --only-binary :all: \
		--requirement pyproject.toml pytest hypothesis
	rm -rf $(PLATFORMS)/checkout && mkdir $(PLATFORMS)/checkout
	git ls-files -z | xargs -0 cp --parents --target-directory $(PLATFORMS)/checkout
	cp $< $(PLATFORMS)/checkout/jorl/_kernel
	echo ../../../checkout > $(SITE)/jorl.pth
	cp tests/platforms/wine/sitecustomize.py $(SITE)
	x86_64-w64-mingw32-gcc-posix -shared tests/platforms/wine/bcryptprimitives.c -o $(PLATFORMS)/win-64/bcryptprimitives.dll
	$(call in_wine,tests/platforms/smoke.py)
	$(if $(TESTS),$(call in_wine,-m pytest -q $(TESTS)))

$(PLATFORMS)/win-64:
	micromamba create --quiet --yes --prefix "$(abspath $@)" --platform win-64 --channel conda-forge python=3.11

$(TOOLS)/.installed:
	$(PYTHON) -m venv $(PLATFORMS)/tools
	$(TOOLS)/python $(PIP_INSTALL) abi3audit auditwheel build "cibuildwheel>=4,<5" Cython patchelf uv
	touch $@

$(TOOLS)/python-zig: | $(TOOLS)/.installed
	$(TOOLS)/python $(PIP_INSTALL) ziglang
