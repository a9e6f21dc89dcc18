# Builds the engine's own tests without Python, for every board width and instruction set: once
# optimised with warnings as errors, and once to run under ASan and UBSan.
OUT := ../build/engine-tests
SOURCES := $(shell find base game odds play strategies tests -name '*.c')
HEADERS := $(shell find . -name '*.h')

FLAGS := -std=gnu11 -I. -ffp-contract=off -Werror -Wall -Wextra -Wconversion -Wshadow \
         -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wno-psabi
FLAGS_portable :=
FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt
FLAGS_optimised := -O3 -DNDEBUG
FLAGS_sanitised := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

PATHS := portable $(shell grep -qs bmi2 /proc/cpuinfo && grep -qs avx2 /proc/cpuinfo && echo avx2)
BUILDS := $(foreach path,$(PATHS),$(foreach bits,128 256,$(path)-$(bits)-optimised $(path)-$(bits)-sanitised))

part = $(word $(1),$(subst -, ,$*))

.PHONY: test
test: $(BUILDS:%=$(OUT)/%)
	@set -e; for build in $(BUILDS); do printf '%s: ' $$build; $(OUT)/$$build; done

$(OUT)/%: $(SOURCES) $(HEADERS) Makefile
	@mkdir -p $(OUT)
	@$(CC) $(FLAGS) $(FLAGS_$(call part,1)) -DBOARD_BITS=$(call part,2) $(FLAGS_$(call part,3)) \
		$(SOURCES) -o $@
