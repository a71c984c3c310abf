# `make test` runs the C unit tests and pytest, then both again under ASan and UBSan.
# PYTEST_ARGS picks tests, as in `make python-test PYTEST_ARGS='-k pdf'`.
PYTEST = OCR=$(BUILD)/ocr BUILD=$(BUILD) SANITIZE=$(SANITIZE) \
	$(PYTHON) -m pytest -q -n auto --maxprocesses 8 --dist loadfile

.PHONY: python-test sanitizer-test
test: python-test sanitizer-test

# The trainer is Python alone, so a sanitizer has nothing to find in it.
python-test: all venv
	$(PYTEST) $(if $(SANITIZE),--ignore tests/train) $(PYTEST_ARGS)

sanitizer-test: venv
	$(MAKE) BUILD=$(BUILD)-asan SANITIZE=address,undefined unit-test python-test
