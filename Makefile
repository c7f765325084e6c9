# Every target works alone on a fresh clone. What it needs is installed under .build/, and what it makes goes to dist/.
#
#   make demo        run a query with a fused union and a Python UDF over Parquet, and show its profile
#   make test        lint, check types, and run every suite
#   make test-full   the long runs too
#   make test-fuzz   each fuzz target in the checked build; FUZZ_TIME=1m for each, ONLY=pattern
#   make soak        half an hour of mixed queries in Python, and another in a Spark executor
#   make lint        the first part of `make test`
#   make lib         dist/libfuseline.so
#   make install     the library, its header and a file for pkg-config, under PREFIX=/usr/local and DESTDIR=
#   make wheel       dist/fuseline-*.whl
#   make release     dist/release/: wheels and jars for x86-64 and arm64 that load on an old glibc
#   make bench       every benchmark beside its peers; narrow it with SUITE=name SF=n PEERS=none ONLY=pattern RUNS=n
#   make chart       docs/benchmarks.svg, from the latest results of `make bench`
#   make clean       remove .build/ and dist/
#
# PYTHON= picks the interpreter. VENV= and GOLANGCI_LINT= name an environment and a linter to use as they are.

.DEFAULT_GOAL := lib
.DELETE_ON_ERROR:

# Each tool uses every core already, and two pips must not share an environment.
.NOTPARALLEL:

PYTHON ?= python3
VENV := .build/venv
GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := .build/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

RUN_PYTHON = PYTHONPATH=$(CURDIR)/bindings/python $(VENV)/bin/python

# An included file adds its own targets to these lists.
LINTS := lint-go lint-python
TESTS := test-go test-race test-portable test-c test-cgocheck test-python test-wheel
FULL_TESTS := test-faults test-race-full test-fuzz test-answers

include capi/lib.mk
include tests/oracle/oracle.mk
-include bindings/java/java.mk
include release/release.mk
include tests/soak/soak.mk

.PHONY: demo test test-full lint lib wheel bench chart clean $(LINTS) $(TESTS) $(FULL_TESTS)

demo: lib python-for-demo
	$(RUN_PYTHON) examples/demo.py .build/data/demo

test: lint $(TESTS)

test-full: test $(FULL_TESTS)

lint: $(LINTS)

lib: dist/libfuseline.so dist/THIRD-PARTY-NOTICES

wheel: lib python-for-wheel
	rm -f dist/fuseline-*.whl
	$(VENV)/bin/python -m hatchling build --target wheel --directory dist

bench: lib python-for-bench
	$(RUN_PYTHON) -m bench $(if $(SUITE),--suite '$(SUITE)') $(if $(SF),--scale '$(SF)') \
		$(if $(PEERS),--peers '$(PEERS)') $(if $(ONLY),--only '$(ONLY)') $(if $(RUNS),--runs '$(RUNS)')

chart: python-for-bench
	$(RUN_PYTHON) -m bench.chart

clean:
	rm -rf .build dist

# ---- Checks ----

# A cache shared with another checkout gives that one's paths, which the exclusions then miss.
lint-go: $(GOLANGCI_LINT) | need-go need-cc
	GOLANGCI_LINT_CACHE=$(CURDIR)/.build/golangci-cache $(GOLANGCI_LINT) run --allow-parallel-runners ./...

lint-python: python-for-test
	$(VENV)/bin/python -m ruff check
	$(VENV)/bin/python -m ruff format --check
	$(VENV)/bin/python -m mypy

test-go: | need-go need-cc
	go test ./...

# One build stands for both the other processor and the other system. Without cgo the pattern leaves out capi.
# The linter has made vet's other checks already.
test-portable: | need-go
	GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go vet -asmdecl ./...

test-python: lib python-for-test
	tests/s3/serve.sh --if-possible env $(RUN_PYTHON) -m pytest -q

# Every way to install. The one through git builds the last commit.
test-wheel: wheel
	PYTHON='$(PYTHON)' sh bindings/python/tests/check-install.sh dist/fuseline-*.whl . \
		$(if $(wildcard .git),'git+file://$(CURDIR)')

# One build serves the race detector and the checks of engine/checked. The checks allocate in it, so only test-go
# counts the kernels' allocations.
RACE_TEST := go test -race -tags checked -timeout 60m
RACE_PACKAGES := ./capi ./fusion/... ./tests/property \
	$(addprefix ./engine/,aggregate checked join kernel memory sorting spill store window writing)

test-faults: | need-go
	go test ./tests/faults -timeout 60m -every

# The tests of how preparing scales would take minutes here, and are left to test-go and test-race-full.
test-race: | need-go need-cc
	RAPID_CHECKS=10 $(RACE_TEST) -skip 'KernelsDoNotAllocate|HundredThousand|InProportion' $(RACE_PACKAGES)

test-race-full: | need-go need-cc
	$(RACE_TEST) -skip KernelsDoNotAllocate ./...

FUZZ_TIME := 1m
test-fuzz: | need-go need-cc
	sh tests/fuzz/run.sh '$(FUZZ_TIME)' '$(ONLY)'

# Every query of every benchmark, TPC-H and TPC-DS among them, against DuckDB's answer.
test-answers: lib python-for-bench
	$(RUN_PYTHON) -m bench --check --scale 1 --peers duckdb

# ---- Tools ----

PINS := bindings/python/pins.txt

PACKAGES_demo := pyarrow tpcgen-cli
PACKAGES_wheel := hatchling
PACKAGES_bench := $(PACKAGES_demo) datafusion duckdb numpy polars
PACKAGES_spark := $(PACKAGES_bench) pyspark
PACKAGES_test := $(PACKAGES_bench) $(PACKAGES_wheel) fsspec mypy pandas pexpect prompt_toolkit pyte pytest rich ruff

PYTHON_USES := demo wheel bench spark test
.PHONY: $(PYTHON_USES:%=python-for-%)

ifeq ($(origin VENV),file)
$(PYTHON_USES:%=python-for-%): python-for-%: $(VENV)/ready-for-%

$(VENV)/ready-for-%: $(PINS) Makefile | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --constraint $(PINS) $(PACKAGES_$*)
	@touch $@

$(VENV)/bin/pip: | need-python
	$(PYTHON) -m venv $(VENV)
else
$(PYTHON_USES:%=python-for-%): ;
endif

.build/golangci-lint-%/golangci-lint: | need-go
	GOBIN=$(CURDIR)/$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

# ---- Prerequisites ----

# $(call need,a command that succeeds if it is there,what it is)
need = @{ $(1); } >/dev/null 2>&1 || { echo 'This needs $(strip $(2)), which was not found.' >&2; exit 1; }

.PHONY: need-go need-cc need-python

dist/libfuseline.so .build/cgocheck/libfuseline.so: | need-go need-cc

# From 1.21 on, Go fetches the version that go.mod asks for.
need-go:
	$(call need,go env -json GOTOOLCHAIN | grep -q '": "[a-z]',Go 1.26 or later (https://go.dev/dl))

need-cc:
	$(call need,echo '#include <stdlib.h>' | $(CC) -E -,a C compiler with the headers of libc ($(CC); on Debian: gcc libc6-dev))

need-python:
	$(call need,$(PYTHON) -c 'import sys; sys.exit(sys.hexversion < 0x30a0000)',Python 3.10 or later (PYTHON=$(PYTHON)))
	$(call need,$(PYTHON) -c 'import ensurepip',the venv module of $(PYTHON) (on Debian: python3-venv))
