# The tests of the output formats drive the writers without a model.
python-test: $(BUILD)/tests/write_pages
$(BUILD)/tests/write_pages: $(BUILD)/tests/write_pages.o $(INTERNAL_LIB)
	$(LINK) $^ $(OCR_LIBS) -o $@

# Pixel loops that are left to the vectoriser.
$(addprefix $(BUILD)/src/detect/survey_,plan.o rules.o areas.o fonts.o): \
	FILE_FLAGS += $(if $(SANITIZE),,-O3)
