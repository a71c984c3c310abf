# The batch and a shared engine under ThreadSanitizer. Its runtime in GCC 12 and 13 cannot cope with
# the address space randomisation of newer kernels, so that is turned off where the system allows.
NO_RANDOMISATION = $(shell setarch -R true 2>/dev/null && echo setarch -R)

.PHONY: tsan-test
test: tsan-test
tsan-test: venv
	$(MAKE) BUILD=$(BUILD)-tsan SANITIZE=thread $(BUILD)-tsan/ocr $(BUILD)-tsan/tests/library/host
	OCR=$(BUILD)-tsan/ocr SANITIZE=thread $(NO_RANDOMISATION) \
		$(PYTHON) -m pytest -q tests/cli/test_threads.py
