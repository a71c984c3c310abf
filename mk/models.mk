# The same program with another catalogue, whose files the tests of --fetch-model can serve.
$(BUILD)/tests/ocr-test-catalog: $(filter-out %/models/catalog.o,$(CLI_OBJECTS)) \
		$(BUILD)/tests/models/catalog.o $(BUILD)/libocr.a
	$(LINK) $^ $(OCR_LIBS) -o $@

python-test: $(BUILD)/tests/ocr-test-catalog
