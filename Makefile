# Each part of the project adds its own flags and targets in mk/*.mk.
BUILD ?= build
CFLAGS ?= -O2
PKG_CONFIG ?= pkg-config

# SANITIZE=address,undefined or SANITIZE=thread, with a BUILD folder of its own.
ifdef SANITIZE
SANITIZE_FLAGS := -g -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

OCR_CPPFLAGS := -D_GNU_SOURCE -Isrc -I.
# One set of objects serves the command and both libraries. ocr.h makes its own names visible.
OCR_CFLAGS := -std=c11 -Wall -Wextra -pthread -fno-math-errno -fPIC -fvisibility=hidden \
	$(SANITIZE_FLAGS)
OCR_LIBS := -lm
COMPILE = $(CC) $(OCR_CPPFLAGS) $(CPPFLAGS) $(OCR_CFLAGS) $(CFLAGS) $(FILE_FLAGS) -MMD -MP
LINK = $(CC) $(OCR_CFLAGS) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed

LIB_SOURCES := $(wildcard src/*/*.c src/*/pdf/*.c third_party/*.c)
LIB_OBJECTS := $(LIB_SOURCES:%.c=$(BUILD)/%.o)
CLI_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard cli/*.c cli/*/*.c))
# All objects with all their names, for the tests.
INTERNAL_LIB = $(BUILD)/libocr-internal.a
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))

.PHONY: all test unit-test clean
.SECONDARY:
all: $(BUILD)/ocr

include $(sort $(wildcard third_party/*.mk mk/*.mk))

$(LIB_OBJECTS): Makefile
$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(INTERNAL_LIB): $(LIB_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/ocr: $(CLI_OBJECTS) $(INTERNAL_LIB)
	$(LINK) $^ $(OCR_LIBS) -o $@

$(BUILD)/tests/%.o: OCR_CPPFLAGS += -Itests
$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(INTERNAL_LIB)
	$(LINK) $^ $(OCR_LIBS) -o $@

test: unit-test
unit-test: $(UNIT_TESTS)
	@status=0; for test in $^; do $$test || status=1; done; exit $$status

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' -type f 2>/dev/null)
