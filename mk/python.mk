# The Python environment of the tests, the linters and the benchmarks.
VENV ?= .venv
PYTHON := $(VENV)/bin/python
REQUIREMENTS := $(sort $(wildcard tests/requirements/*.txt))

# The list that was installed is kept and compared, so an unchanged one costs nothing.
# The venv module refuses a symbolic link, hence realpath.
.PHONY: venv
venv:
	@test -x $(PYTHON) || python3 -m venv "$$(realpath -m $(VENV))"
	@cat $(REQUIREMENTS) | cmp -s - $(VENV)/installed.txt || { set -ex; \
		$(PYTHON) -m pip install --quiet --no-compile $(REQUIREMENTS:%=-r %); \
		cat $(REQUIREMENTS) >$(VENV)/installed.txt; }
