# `make test` runs the C unit tests and pytest, then both again under ASan and UBSan.
# PYTEST_ARGS picks tests, as in `make python-test PYTEST_ARGS='-k pdf'`.
PYTEST = OCR=$(BUILD)/ocr BUILD=$(BUILD) SANITIZE=$(SANITIZE) \
	$(PYTHON) -m pytest -q -n auto --maxprocesses 8 --dist loadfile
PYTEST_MARKS := not torch

.PHONY: python-test sanitizer-test torch-test
test: python-test sanitizer-test

python-test: all venv
	$(PYTEST) --ignore tests/train -m '$(PYTEST_MARKS)' $(PYTEST_ARGS)

sanitizer-test: venv
	$(MAKE) BUILD=$(BUILD)-asan SANITIZE=address,undefined unit-test python-test

# The tests of the engine that take their networks or their expected values from PyTorch.
train-test: torch-test
torch-test: all train-venv
	$(MAKE) python-test PYTEST_MARKS=torch
