# Every target sets up what it needs in $(VENV); only Python 3.11+ and a C compiler must be there.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
KERNEL_SOURCES := $(wildcard fhmm/_kernels/*.pyx fhmm/_kernels/*.pxd fhmm/_kernels/*.h) setup.py

.PHONY: build demo test lint bench bench-quick ratios clean

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet "setuptools>=77" "Cython>=3.1"
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	touch $@ $(VENV)/.built

$(VENV)/.built: $(VENV)/.installed $(KERNEL_SOURCES)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

build: $(VENV)/.built

demo: build
	$(BIN)/fhmm segment examples/demo.txt

test: $(VENV)/.extra-test build
	$(BIN)/pytest -q
	FHMM_KERNELS=baseline $(BIN)/pytest -q -m kernels

lint: $(VENV)/.extra-lint build
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint fhmm/_kernels
	$(BIN)/lint-imports
	$(BIN)/mypy

# ARGS goes to the command, as in: make bench ARGS="--bench hmm"
bench: $(VENV)/.extra-bench build
	$(BIN)/asv machine --yes > /dev/null
	$(BIN)/asv run --python=same --show-stderr $(ARGS)

bench-quick:
	FHMM_BENCH_SMALL=1 $(MAKE) bench ARGS="--quick --launch-method forkserver"

ratios: $(VENV)/.extra-peers build
	$(BIN)/python -m benchmarks.ratios $(ARGS)

$(VENV)/.extra-%: $(VENV)/.installed
	$(BIN)/pip install --quiet --no-build-isolation --editable ".[$*]"
	touch $@

clean:
	rm -rf build dist $(VENV) fhmm.egg-info fhmm/_kernels/*.so
