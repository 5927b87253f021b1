# Every target sets up what it needs; only Python 3.11+ and a C compiler must be there. See docs/building.md.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The wheel's tools have their own environment, so that a wheel needs no other build.
WHEEL_VENV := build/wheel-tools
KERNEL_SOURCES := $(wildcard fhmm/_kernels/*.pyx fhmm/_kernels/*.px[di] fhmm/_kernels/*.h) fhmm/_kernels/builds.py setup.py
ON_PATH := PATH="$(abspath $(BIN)):$$PATH"

# $(call install,ENVIRONMENT,GROUPS) installs requirements of pyproject.toml, but not fhmm itself.
install = $(1)/bin/python tools/requirements.py $(2) > $(1)/requirements.txt \
	&& $(1)/bin/python -m pip install --quiet --disable-pip-version-check --prefer-binary -r $(1)/requirements.txt

.PHONY: build extras demo test test-transformers lint docs bench bench-quick ratios wheel try-wheel sanitize fuzz api clean

build: $(VENV)/.installed $(VENV)/.built

demo: build
	$(BIN)/fhmm segment examples/sourdough.vtt --format chapters

# ARGS goes to the command, as in: make bench ARGS="--bench hmm"
test: $(VENV)/.extra-test build
	$(BIN)/pytest -q
	FHMM_KERNELS=baseline $(BIN)/pytest -q -m kernels

# transformers needs an older tokenizers than the peers do, so it is kept in a folder of its own.
test-transformers: $(VENV)/.extra-test build
	test -d $(VENV)/transformers || $(BIN)/pip install -q --no-compile --target $(VENV)/transformers transformers
	PYTHONPATH=$(VENV)/transformers $(BIN)/pytest -q tests/output/test_langchain.py -k hugging_face

lint: $(VENV)/.extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(ON_PATH) cython-lint fhmm/_kernels
	$(BIN)/lint-imports
	$(BIN)/mypy

docs: $(VENV)/.extra-docs build
	$(BIN)/python -m sphinx --quiet --fail-on-warning --fresh-env docs docs/_build
	$(BIN)/pytest -q --doctest-modules --doctest-glob="*.md" docs fhmm

bench: $(VENV)/.extra-bench build
	$(BIN)/asv machine --yes > /dev/null
	$(BIN)/asv run --python=same --show-stderr $(ARGS)

bench-quick:
	FHMM_BENCH_SMALL=1 $(MAKE) bench ARGS="--quick --launch-method forkserver"

ratios: $(VENV)/.extra-peers build
	$(BIN)/python -m benchmarks.ratios $(ARGS)

wheel: $(WHEEL_VENV)/.ready
	PATH="$(abspath $(WHEEL_VENV))/bin:$$PATH" tools/wheel.sh

try-wheel: wheel
	$(PYTHON) tools/try_wheel.py $(ARGS)

sanitize: $(VENV)/.extra-test
	$(ON_PATH) tools/sanitize.sh $(ARGS)

fuzz: $(VENV)/.extra-fuzz build
	$(BIN)/python -m fuzz $(ARGS)

api: $(VENV)/.extra-test build
	$(BIN)/python -m tests.safety.public_api

clean:
	rm -rf build dist $(VENV) fhmm.egg-info fhmm/_kernels/*.so

# Several extras in one run of pip: make extras EXTRAS="test lint"
extras: $(VENV)/.ready
	$(call install,$(VENV),run $(EXTRAS))
	touch $(EXTRAS:%=$(VENV)/.extra-%)

$(VENV)/.extra-%: $(VENV)/.ready
	$(call install,$(VENV),run $*)
	touch $@

$(VENV)/.ready: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(call install,$(VENV),build run)
	touch $@

$(VENV)/.built: $(KERNEL_SOURCES) | $(VENV)/.ready
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

$(VENV)/.installed: $(VENV)/.ready | $(VENV)/.built
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation --editable .
	touch $@

$(WHEEL_VENV)/.ready: pyproject.toml
	test -x $(WHEEL_VENV)/bin/pip || $(PYTHON) -m venv $(WHEEL_VENV)
	$(call install,$(WHEEL_VENV),wheel)
	touch $@
