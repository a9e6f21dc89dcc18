# Builds battlesim for other systems, and tests it there under emulation. This needs Linux on x86-64,
# and micromamba, which fetches each system's Python from conda-forge.
SYSTEMS := build/systems
PACKAGE_FILES := pyproject.toml $(BUILD_INPUTS) $(shell find simcli configs -type f -not -name '*.pyc')

# Each system has conda's name. Its words here are Zig's target and the wheel's tag.
FOREIGN := linux-aarch64 win-64 osx-64 osx-arm64
linux-aarch64 := aarch64-linux-gnu.2.17 manylinux_2_17_aarch64
win-64 := x86_64-windows-gnu win_amd64
osx-64 := x86_64-macos.11.0 macosx_11_0_x86_64
osx-arm64 := aarch64-macos.11.0 macosx_11_0_arm64

.PHONY: wheels test-windows test-arm
.PRECIOUS: $(SYSTEMS)/%/python/.created $(SYSTEMS)/%/.wheel

wheels: $(SYSTEMS)/linux-64/.wheel $(FOREIGN:%=$(SYSTEMS)/%/.wheel)
	mkdir -p dist
	cp $(^:.wheel=wheel/*.whl) dist

BUILD_WHEEL = rm -rf $(@D)/wheel $(@D)/unrepaired && $(BIN)/pip wheel --quiet . --no-deps \
	--no-build-isolation -C build-dir=$(@D)/engine

# GCC's build is quicker than Zig's. auditwheel checks how old a system it runs on.
$(SYSTEMS)/linux-64/.wheel: $(PACKAGE_FILES) $(VENV)/.tools $(VENV)/.systems
	$(BUILD_WHEEL) --wheel-dir $(@D)/unrepaired
	PATH=$(BIN):$$PATH auditwheel repair --wheel-dir $(@D)/wheel $(@D)/unrepaired/*.whl
	@touch $@

$(SYSTEMS)/%/.wheel: $(PACKAGE_FILES) $(VENV)/.tools $(VENV)/.systems $(SYSTEMS)/%/python/.created
	$(BUILD_WHEEL) --wheel-dir $(@D)/wheel -C cmake.define.TARGET_PYTHON="$(CURDIR)/$(@D)/python" \
		-C cmake.define.ZIG_TARGET=$(firstword $($*)) -C wheel.tags=cp311-abi3-$(lastword $($*))
	@touch $@

$(SYSTEMS)/%/python/.created:
	@command -v micromamba > /dev/null || { echo "Install micromamba first."; exit 1; }
	rm -rf $(@D)
	CONDA_OVERRIDE_WIN=10 CONDA_OVERRIDE_OSX=11 micromamba create --quiet --yes \
		--prefix "$(CURDIR)/$(@D)" --platform $* --channel conda-forge python=3.11
	@touch $@

# Unlike pip, uv can choose the packages of another system.
INSTALL = $(BIN)/uv pip install --quiet --python $(BIN)/python --python-version 3.11

WINDOWS := $(SYSTEMS)/win-64
# NumPy crashes on Wine's own C library, so it gets the one that comes with Python.
WINE := env -u PYTHONDONTWRITEBYTECODE PYTHONUTF8=1 \
	WINEPREFIX="$(CURDIR)/$(WINDOWS)/wine" WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b" wine

# Debian keeps Wine's preloader in a package of its own. Without it, a process fails to start when
# its heap happens to cover an address that Windows reserves, about once in 10,000 starts.
$(WINDOWS)/.installed: $(WINDOWS)/.wheel scripts/bcryptprimitives.c
	scripts/need wine wine wine64
	test ! -e /usr/lib/wine/wine64 || scripts/need /usr/lib/wine/wine64-preloader wine64-preloader
	$(INSTALL) --python-platform windows --target $(WINDOWS)/python/Lib/site-packages \
		--reinstall-package battlesim-tournament "$$(echo $(WINDOWS)/wheel/*.whl)[test]"
	$(BIN)/python -m ziglang cc -target x86_64-windows-gnu -shared -O3 -nostdlib \
		scripts/bcryptprimitives.c -ladvapi32 -o $(WINDOWS)/python/bcryptprimitives.dll
	@touch $@

# Python under Wine cannot print to a file, hence the pipe.
test-windows: SHELL := bash
test-windows: MARKS = not slow
test-windows: $(WINDOWS)/.installed
	set -o pipefail; : | $(WINE) $(WINDOWS)/python/python.exe -P -m pytest $(PARALLEL) -m '$(MARKS)' \
		$(ARGS) 2>&1 | cat

ARM := $(SYSTEMS)/linux-aarch64
QEMU := qemu-aarch64 -L /usr/aarch64-linux-gnu

# Python starts its workers by its own name, so that must be a script which starts qemu.
$(ARM)/.installed: $(ARM)/.wheel
	scripts/need qemu-aarch64 qemu-user
	scripts/need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
	$(INSTALL) --python-platform aarch64-manylinux_2_28 \
		--target $(ARM)/python/lib/python3.11/site-packages \
		--reinstall-package battlesim-tournament $(ARM)/wheel/*.whl
	printf '#!/bin/sh\nexec $(QEMU) -0 "$$0" "$${0%%-qemu}" "$$@"\n' > $(ARM)/python/bin/python-qemu
	chmod +x $(ARM)/python/bin/python-qemu
	@touch $@

# The engine's tests are built by GCC, and the wheel that plays the baseline by Zig.
test-arm: $(ARM)/.installed
	$(MAKE) --no-print-directory -C csrc $(BITS:%=test-portable-%-optimised) \
		OUT=../$(ARM)/engine-tests EMULATOR="$(QEMU)" \
		CC="aarch64-linux-gnu-gcc -Wno-maybe-uninitialized"
	"$(CURDIR)/$(ARM)/python/bin/python-qemu" -P -m simcli run regression --out $(ARM)/regression \
		--overwrite --quiet > /dev/null
	for file in $$(cd results/baseline && echo *.csv); do \
		cmp results/baseline/$$file $(ARM)/regression/$$file || exit 1; done
	@echo "Arm64 plays the baseline."
test-arm: BITS = 128 256
