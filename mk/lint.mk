# `make -j2 lint`. clang-tidy runs again only on files that changed; LINT_DIRS narrows the C part.
LINT_DIRS ?= src cli models tests third_party
C_FILES = $(sort $(shell find $(wildcard $(LINT_DIRS)) -name '*.[ch]'))
PYTHON_SOURCE_DIRS = $(sort $(dir $(wildcard models/*/*.py packaging/*.py python/*/*.py \
	tests/bench/*.py)))

# Versions format differently; the tree follows 14.
CLANG_FORMAT ?= $(firstword $(shell command -v clang-format-14) clang-format)
CLANG_TIDY ?= $(firstword $(shell command -v clang-tidy-14) clang-tidy)

.PHONY: lint lint-format lint-tidy lint-python format
lint: lint-format lint-python lint-tidy

lint-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(C_FILES)

# third_party/ only compiles stb.
lint-tidy: $(patsubst %.c,$(BUILD)/lint/%.tidy,$(filter-out third_party/%,$(filter %.c,$(C_FILES))))

$(BUILD)/lint/%.tidy: %.c .clang-tidy
	@mkdir -p $(@D)
	@echo clang-tidy $<
	@$(CC) $(OCR_CPPFLAGS) -Itests $(FILE_FLAGS) -MM -MP -MT $@ -MF $(@:.tidy=.d) $<
	@$(CLANG_TIDY) --quiet $< -- $(OCR_CPPFLAGS) -Itests $(OCR_CFLAGS) $(FILE_FLAGS) \
		-fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=40000 \
		>$(@:.tidy=.log) 2>&1 || { grep -A2 -i error $(@:.tidy=.log); \
		echo "The whole trace is in $(@:.tidy=.log)"; exit 1; }
	@touch $@

# Each folder of Python is a program of its own, with its own module names.
lint-python: venv
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	set -e; for dir in $(PYTHON_SOURCE_DIRS); do $(PYTHON) -m mypy $$dir; done

format: venv
	@$(CLANG_FORMAT) -i $(C_FILES)
	$(PYTHON) -m ruff format .
