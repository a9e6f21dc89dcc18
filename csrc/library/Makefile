# Builds the C library with a C compiler alone. `make test` here runs its own tests.
#
# The library holds the engine twice, for boards of up to 128 and 256 cells. To keep the two apart,
# and clear of a program's own names, every global name is given a prefix by a generated header.
# The names are read from the compiler's assembly, so a new file of the engine needs no change here.
ROOT := ../..
OUT ?= $(ROOT)/build/lib
WORK ?= $(ROOT)/build/lib-objects
CFLAGS ?= -O2 -DNDEBUG
# CFLAGS_128 and CFLAGS_256 add to those for one width.
PIC ?= -fPIC
FLAGS = -std=gnu11 -I.. -ffp-contract=off -fno-math-errno -Wno-psabi -fvisibility=hidden \
        -ffunction-sections -fdata-sections $(PIC) $(CFLAGS)

find = $(patsubst ../%,%,$(shell find $(1:%=../%) -name '$(2)'))
ENGINE := $(filter-out binding/% library/% luck/% tests/% tune/%,$(patsubst ./%,%,$(call find,.,*.c)))
HEADERS := $(shell find .. -name '*.h' -not -path '*/tests/*' -not -path '../tune/*')

# The networks and the opening book are the same for any board, and are most of the size.
TABLES := $(patsubst ../%,%,$(shell grep -l '^/\* Written by `make' $(ENGINE:%=../%)))
ONCE := $(TABLES) $(call find,library/text,*.c)
TWICE := $(filter-out $(TABLES),$(ENGINE)) $(call find,library/handles,*.c)
OBJECTS := $(WORK)/once/library/dispatch.o $(ONCE:%.c=$(WORK)/once/%.o) \
           $(TWICE:%.c=$(WORK)/128/%.o) $(TWICE:%.c=$(WORK)/256/%.o)

.PHONY: all test always
.SECONDARY:
.DELETE_ON_ERROR:

all: $(OUT)/battlesim.h $(OUT)/libbattlesim.a $(OUT)/libbattlesim.so

$(OUT)/battlesim.h: battlesim.h
	@mkdir -p $(@D)
	cp $< $@

$(OUT)/libbattlesim.a: $(OBJECTS)
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

$(OUT)/libbattlesim.so: $(OBJECTS)
	@mkdir -p $(@D)
	@$(CC) -shared $(CFLAGS) $(LDFLAGS) $^ -o $@

# web/Makefile asks for this, with a compiler for WebAssembly.
$(OUT)/battlesim.wasm: $(OBJECTS)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

# macOS writes an underscore before each name.
$(WORK)/names/%.txt: ../%.c $(HEADERS)
	@mkdir -p $(@D)
	@$(CC) $(FLAGS) -DBOARD_BITS=128 -O0 -g0 -fno-lto -w -S $< -o $@.s
	@awk '/^[ \t]*\.globa?l[ \t]+_?[A-Za-z]/ { sub(/^_/, "", $$2); print $$2 }' $@.s > $@
	@rm $@.s

# A header is rewritten only if it changes, as every object depends on it.
define write_prefixes
	@{ $(2); awk '{ print "#define " $$1 " battlesim_$(1)_" $$1 }' $(filter %.txt,$^); } > $@.new
	@cmp -s $@.new $@ || cp $@.new $@
endef

$(WORK)/once.h: $(ONCE:%.c=$(WORK)/names/%.txt) always
	$(call write_prefixes,any,echo '#define BOARD_BITS 256')

$(WORK)/128.h $(WORK)/256.h: $(WORK)/%.h: $(TWICE:%.c=$(WORK)/names/%.txt) $(WORK)/once.h always
	$(call write_prefixes,$*,sed 's/BOARD_BITS 256/BOARD_BITS $*/' $(WORK)/once.h)

define compile_rule
$(WORK)/$(1)/%.o: ../%.c $(WORK)/$(1).h $(HEADERS) Makefile
	@mkdir -p $$(@D)
	@$$(CC) $$(FLAGS) $$(CFLAGS_$(1)) -include $(WORK)/$(1).h -c $$< -o $$@
endef
$(foreach build,once 128 256,$(eval $(call compile_rule,$(build))))

# Tests

WARNINGS := -Werror -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
SANITISED := -Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -DWORK_DIVISOR=40
CHECKED := $(ROOT)/build/lib-tests
ROUNDS ?= 80
SEED ?= 1

test:
	@$(MAKE) --no-print-directory OUT=$(CHECKED) WORK=$(CHECKED)/objects \
		CFLAGS='$(SANITISED) $(WARNINGS)' $(CHECKED)/test_interface $(CHECKED)/fuzz
	@$(CHECKED)/test_interface
	@$(CHECKED)/fuzz $(SEED) $(ROUNDS)

$(OUT)/test_interface $(OUT)/fuzz: $(OUT)/%: tests/%.c tests/expect.h $(OUT)/battlesim.h $(OUT)/libbattlesim.a
	@$(CC) -std=c11 $(CFLAGS) -I$(OUT) $< $(OUT)/libbattlesim.a -o $@
