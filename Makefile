# Programs, manual pages and tests are found by wildcard, so adding one needs no edit here.

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

LIBRARIES = libsodium libargon2 zlib libzstd jansson sqlite3 libutf8proc inih libarchive libcurl
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes -Wvla -Wundef \
	-Wmissing-prototypes -Wwrite-strings -Wpointer-arith $(if $(WERROR),-Werror)
LANGUAGE = -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -Iplumbing/lib \
	$(shell pkg-config --cflags $(LIBRARIES))
CODE = -pthread -fstack-protector-strong -ffunction-sections -fdata-sections $(CFLAGS)
LINK = $(CC) $(CODE) $(LDFLAGS) -Wl,--as-needed,--gc-sections -o $@ $^ \
	$(shell pkg-config --libs $(LIBRARIES)) -lstemmer -lm

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))
names = $(sort $(basename $(notdir $(wildcard $(1)))))

SOURCES := $(wildcard plumbing/*.c plumbing/lib/*/*.[ch] porcelain/*.c porcelain/*/*.[ch] \
	remote/*.[ch] t/*/*.[ch])
COMMANDS := $(call names,plumbing/*.c porcelain/*.c remote/*.c) \
	$(notdir $(patsubst %/,%,$(sort $(dir $(wildcard porcelain/*/*.c)))))
PROGRAMS := $(patsubst %/ark-ark,%/ark,$(COMMANDS:%=$(BUILD)/bin/ark-%))
PAGES := $(patsubst %,$(BUILD)/share/man/man1/%.1,$(call names,Documentation/*.scd))
UNITS := $(addprefix $(BUILD)/t/unit/,$(call names,t/unit/*.c))
HELPERS := $(addprefix $(BUILD)/t/helper/,$(call names,t/helper/*.c))
T = $(UNITS) $(wildcard t/t[0-9]*.sh)

.PHONY: all test-programs test test-long format clean
.SECONDARY:
.SECONDEXPANSION:
.DELETE_ON_ERROR:

all: $(PROGRAMS) $(PAGES) $(BUILD)/share/ark/commands $(BUILD)/libark.a

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo CC $<
	@$(CC) $(LANGUAGE) $(CPPFLAGS) $(WARNINGS) $(CODE) -MMD -MP -c -o $@ $<

$(BUILD)/libark.a: $(call objects,plumbing/lib/*/*.c)
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/bin/ark: $(BUILD)/obj/porcelain/ark.o $(BUILD)/libark.a
	@mkdir -p $(@D) && $(LINK)

$(BUILD)/bin/ark-%: $$(call objects,plumbing/$$*.c porcelain/$$*.c porcelain/$$*/*.c remote/$$*.c) \
		$(BUILD)/libark.a
	@mkdir -p $(@D) && $(LINK)

$(BUILD)/t/%: $(BUILD)/obj/t/%.o $(BUILD)/libark.a
	@mkdir -p $(@D) && $(LINK)

$(BUILD)/share/man/man1/%.1: Documentation/%.scd
	@mkdir -p $(@D) && scdoc <$< >$@

$(BUILD)/share/ark/commands: Documentation/list-commands $(wildcard Documentation/*.scd)
	@mkdir -p $(@D) && $< >$@

test-programs: all $(UNITS) $(HELPERS)

test: test-programs
	ARK_TEST_BUILD=$(abspath $(BUILD)) prove -j$(JOBS) --exec t/run-one $(T) </dev/null

test-long: export ARK_TEST_LONG = 1
test-long: test

format:
	@clang-format -i $(SOURCES)

clean:
	rm -rf $(BUILD)

-include $(patsubst %.c,$(BUILD)/obj/%.d,$(filter %.c,$(SOURCES)))
