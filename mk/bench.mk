# make bench CORPUS=folder [ROWS=pages,start] [SETS=books] [LIMIT=5] [WRITE=docs/performance.md]
CORPUS ?= test-images

.PHONY: bench
bench: all venv
	@$(PYTHON) tests/bench/bench.py '$(CORPUS)' --build $(BUILD) --rows '$(ROWS)' --sets '$(SETS)' \
		$(LIMIT:%=--limit %) $(WRITE:%=--write %)
