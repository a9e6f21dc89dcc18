# Builds the ES module into dist/ and the site into build/web. It needs Node 20.19 or later and
# Python 3, and installs the rest.
PYTHON ?= python3
PORT ?= 8000
CORES ?= $(shell getconf _NPROCESSORS_ONLN)
ZIG_VERSION := 0.17.1

BUILD := $(abspath ../build)
ZIG := $(BUILD)/zig-$(ZIG_VERSION)
BIN := node_modules/.bin
PACKAGES := node_modules/.package-lock.json

WASM_CC := $(ZIG)/bin/python -m ziglang cc --target=wasm32-wasi
WASM_CFLAGS := -O2 -DNDEBUG -g0 -msimd128
WASM_LDFLAGS := -mexec-model=reactor -s -rdynamic -Wl,--export=malloc -Wl,-z,stack-size=1048576

.PHONY: site module serve lint format test bench pictures chromium

site: module
	$(BIN)/vite build --logLevel warn

# Large boards are rare, so their half of the engine is compiled for size.
module: $(PACKAGES) $(ZIG)/installed
	@$(MAKE) --silent -C ../csrc/library --jobs $(CORES) OUT=$(abspath dist) \
		WORK=$(BUILD)/wasm-objects-$(ZIG_VERSION) CC='$(WASM_CC)' PIC= CFLAGS='$(WASM_CFLAGS)' \
		CFLAGS_256=-Oz LDFLAGS='$(WASM_LDFLAGS)' $(abspath dist)/battlesim.wasm
	$(BIN)/tsc --project module

serve: site
	$(BIN)/vite preview --port $(PORT) --strictPort --open

lint: module
	$(BIN)/biome ci --error-on-warnings
	$(BIN)/tsc --project page
	$(BIN)/tsc --project page/offline
	$(BIN)/tsc

format: $(PACKAGES)
	$(BIN)/biome check --write

test: site chromium
	$(BIN)/playwright test --project module --project phone --project desktop $(ARGS)

bench: site chromium
	$(BIN)/playwright test --project bench $(ARGS)

# Renews the icons and the manual's picture.
pictures: site chromium
	$(BIN)/playwright test --project pictures

chromium:
	@command -v chromium > /dev/null || test -n "$$CHROMIUM" || \
		{ echo "Install chromium, as by 'sudo apt install chromium', or set CHROMIUM to a browser."; exit 1; }

$(PACKAGES): package-lock.json
	@command -v npm > /dev/null || { echo "The web page needs Node 20.19 or later, with npm."; exit 1; }
	npm ci --include=dev --no-audit --no-fund --no-dry-run >&2

$(ZIG)/installed:
	$(PYTHON) -m venv $(ZIG)
	$(ZIG)/bin/pip install --quiet ziglang==$(ZIG_VERSION)
	@touch $@
