PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

# Python sources are used in place; a change to any of these needs a new build.
BUILD_INPUTS := pyproject.toml $(shell find csrc -type f -not -path 'csrc/tests/*')
C_FILES := $(shell find csrc -name '*.[ch]')

.PHONY: run install test lint format engine-test tune bench baseline check-baseline publish clean

run: install
	$(BIN)/battlesim run $(ARGS)

install: $(VENV)/.installed

test: $(VENV)/.test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@$(BIN)/clang-format --dry-run --Werror $(C_FILES)

format: $(VENV)/.lint
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .
	@$(BIN)/clang-format -i $(C_FILES)

engine-test:
	$(MAKE) -C csrc

tune:
	$(MAKE) -C csrc tune

bench: install
	$(BIN)/battlesim bench $(ARGS)

# After a change that is meant to alter how a built-in plays.
baseline: install
	$(BIN)/battlesim run regression --out results/baseline --overwrite

check-baseline: install
	$(BIN)/battlesim run regression --out build/regression --overwrite --quiet > /dev/null
	@$(BIN)/battlesim compare results/baseline build/regression --identical || \
		{ echo "If the change is meant, run 'make baseline' and commit results/baseline."; exit 1; }

# The games and the page are too large to keep, and follow from the rest.
publish: install
	$(BIN)/battlesim run classic --touching allowed,apart --firing single,again --games 100000 \
		--out results/published --overwrite
	$(BIN)/battlesim report results/published
	cd results/published && rm games.csv report.html charts/*.svg charts/*.pdf

clean:
	rm -rf $(VENV) build

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit( \
		"battlesim needs Python 3.11 or later: name one, as in make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: $(BUILD_INPUTS) | $(BIN)/pip
	@echo "Building the engine and installing into $(VENV); this takes about a minute."
	$(BIN)/pip install --quiet --editable .
	@$(BIN)/python -m compileall -q simcli
	@touch $@

# An extra's packages are installed by name, which spares a second build of the engine.
$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: pyproject.toml | $(VENV)/.installed
	@$(BIN)/python -c 'import tomllib; project = tomllib.load(open("$<", "rb"))["project"]; \
		print(*project["optional-dependencies"]["$*"], sep="\n")' > $@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	@touch $@
