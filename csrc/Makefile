# Builds the engine's own tests without Python, for every board width and instruction set: once
# optimised with warnings as errors, and once to run under ASan and UBSan. Also builds the tuners.
OUT := ../build/engine-tests
ENGINE := $(shell find base game learning luck odds placers play strategies -name '*.c')
SOURCES := $(ENGINE) $(wildcard tests/*.c)
HEADERS := $(shell find . -name '*.h')

FLAGS := -std=gnu11 -I. -ffp-contract=off -fno-math-errno -Werror -Wall -Wextra -Wconversion -Wshadow \
         -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wno-psabi
FLAGS_portable :=
FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt
FLAGS_avx512 := $(FLAGS_avx2) -mavx512f -mavx512vl -mavx512bw -mavx512dq -mavx512vpopcntdq \
	-mavx512vbmi -mavx512vbmi2 -mavx512bitalg
FLAGS_optimised := -O3 -DNDEBUG
# Sanitisers slow the engine tenfold, and meet the same code in a fortieth of a move's work.
FLAGS_sanitised := -Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all \
                   -DWORK_DIVISOR=40

# The last flag that each build needs. There is no AVX-512 build for large boards.
has = $(shell grep -qsw $(1) /proc/cpuinfo && echo $(2))
PATHS := portable $(call has,bmi2,$(call has,avx2,avx2)) $(call has,avx512_bitalg,avx512)
ENGINES := $(filter-out avx512-256,$(foreach path,$(PATHS),$(path)-128 $(path)-256))
BUILDS := $(foreach engine,$(ENGINES),$(engine)-optimised $(engine)-sanitised)

part = $(word $(1),$(subst -, ,$*))

.PHONY: test book tune weights tune-wary network tune-guarded tune-luck hunt reply rivals floor
.SECONDARY:
test: $(BUILDS:%=test-%) $(OUT)/tune-book $(OUT)/tune-expert $(OUT)/tune-wary $(OUT)/tune-luck

test-%: $(OUT)/%
	@result=$$($(EMULATOR) $<) && echo "$*: $$result"

$(OUT)/%: $(SOURCES) $(HEADERS) Makefile
	@mkdir -p $(OUT)
	@$(CC) $(FLAGS) $(FLAGS_$(call part,1)) -DBOARD_BITS=$(call part,2) $(FLAGS_$(call part,3)) \
		$(SOURCES) -o $@

book: $(OUT)/tune-book
	$< > $(OUT)/books.c
	mv $(OUT)/books.c strategies/exact/

# Refining starts from the weights compiled in, so each step builds the tuner again.
tune:
	$(MAKE) weights STEP=learn RULE=apart GAMES=1000000
	$(MAKE) weights STEP=learn RULE=allowed GAMES=1300000
	$(MAKE) weights STEP=refine RULE=allowed GAMES=900000
	$(MAKE) weights STEP=refine RULE=allowed GAMES=2300000
	$(MAKE) weights STEP=learn RULE=large GAMES=800000

weights: $(OUT)/tune-expert
	$< $(STEP) $(RULE) $(GAMES) > $(OUT)/weights_$(RULE).c
	mv $(OUT)/weights_$(RULE).c strategies/expert/

# Some networks build on those before them, so each step builds the tuner again.
tune-wary:
	for sea in allowed allowed_2 allowed_3 allowed_4 allowed_5 silent apart; do \
		$(MAKE) network SEA=$$sea NAME=$$sea || exit; \
	done
	$(MAKE) network SEA=russian NAME=singles

network: $(OUT)/tune-wary
	$< learn $(SEA) > $(OUT)/weights_$(NAME).c
	mv $(OUT)/weights_$(NAME).c strategies/wary/

tune-guarded: $(OUT)/tune-wary
	$< guard allowed > $(OUT)/guarded_weights.c
	mv $(OUT)/guarded_weights.c placers/

tune-luck: $(OUT)/tune-luck
	$< unnamed 400000 > $(OUT)/weights.c
	$< named 400000 > $(OUT)/weights_named.c
	mv $(OUT)/weights.c $(OUT)/weights_named.c luck/

hunt reply rivals: $(OUT)/tune-wary
	$< $@ $(or $(SEA),allowed)

floor: $(OUT)/tune-wary
	$< floor russian

$(OUT)/tune-%: $(ENGINE) $(shell find tune -name '*.c') $(HEADERS) Makefile
	@mkdir -p $(OUT)
	@$(CC) $(FLAGS) $(FLAGS_$(lastword $(PATHS))) -DBOARD_BITS=128 $(FLAGS_optimised) -flto \
		$(ENGINE) $(wildcard tune/*.c tune/$*/*.c) -o $@ -lm -pthread
