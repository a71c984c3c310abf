# make bench CORPUS=folder [ROWS=pages,start] [SETS=books] [LIMIT=5] [WRITE=docs/performance.md]
CORPUS ?= test-images

.PHONY: bench
# The engine row builds a network with PyTorch.
bench: all venv $(if $(ROWS),$(if $(findstring engine,$(ROWS)),train-venv),train-venv)
	@$(PYTHON) -m pip install --quiet -r tests/bench/requirements.txt
	@$(PYTHON) tests/bench/bench.py '$(CORPUS)' --build $(BUILD) --rows '$(ROWS)' --sets '$(SETS)' \
		$(LIMIT:%=--limit %) $(WRITE:%=--write %)
