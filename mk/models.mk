# The same program with another catalogue, whose files the tests of --fetch-model can serve.
$(BUILD)/tests/ocr-test-catalog: $(CLI_OBJECTS) \
		$(BUILD)/tests/models/catalog.o $(INTERNAL_LIB)
	$(LINK) $^ $(OCR_LIBS) -o $@

python-test: $(BUILD)/tests/ocr-test-catalog
