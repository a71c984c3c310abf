# The tests of the output formats drive the writers without a model.
python-test: $(BUILD)/tests/write_pages
$(BUILD)/tests/write_pages: $(BUILD)/tests/write_pages.o $(INTERNAL_LIB)
	$(LINK) $^ $(OCR_LIBS) -o $@
