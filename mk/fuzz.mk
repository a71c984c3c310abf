# tests/fuzz/fuzz_NAME.c is a libFuzzer target, and tests/fuzz/seeds/NAME/ holds its seeds and what
# it has found. `make fuzz-NAME` runs one target for FUZZ_SECONDS and `make fuzz` all; they need
# clang. The unit tests replay the seeds with any compiler.
FUZZ_SECONDS ?= 900
FUZZ_CC ?= clang
FUZZ_BUILD := $(BUILD)-fuzz
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))

.PHONY: fuzz fuzz-replay $(FUZZ_NAMES:%=fuzz-%)
fuzz: $(FUZZ_NAMES:%=fuzz-%)

$(FUZZ_NAMES:%=fuzz-%): fuzz-%:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) SANITIZE=fuzzer-no-link,address,undefined \
		$(FUZZ_BUILD)/fuzz_$*
	@mkdir -p $(FUZZ_BUILD)/corpus/$*
	$(FUZZ_BUILD)/fuzz_$* -max_total_time=$(FUZZ_SECONDS) -timeout=25 -print_final_stats=1 \
		-artifact_prefix=$(FUZZ_BUILD)/$*- $(FUZZ_ARGS) $(FUZZ_BUILD)/corpus/$* \
		$(wildcard tests/fuzz/seeds/$*)

$(FUZZ_NAMES:%=$(BUILD)/fuzz_%): $(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/fuzz_%.o $(INTERNAL_LIB)
	$(LINK) -fsanitize=fuzzer $^ $(OCR_LIBS) -o $@

$(FUZZ_NAMES:%=$(BUILD)/replay_%): $(BUILD)/replay_%: $(BUILD)/tests/fuzz/fuzz_%.o \
		$(BUILD)/tests/fuzz/replay.o $(INTERNAL_LIB)
	$(LINK) $^ $(OCR_LIBS) -o $@

unit-test: | fuzz-replay
fuzz-replay: $(FUZZ_NAMES:%=$(BUILD)/replay_%)
	@set -e; $(foreach name,$(FUZZ_NAMES),$(BUILD)/replay_$(name) $(wildcard tests/fuzz/seeds/$(name)/*);)
