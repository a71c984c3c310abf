# The decoders' row loops are written for the vectoriser.
$(BUILD)/src/image/rows.o $(BUILD)/src/input/png_fast.o $(BUILD)/src/image/flatten.o \
$(BUILD)/src/image/orient.o $(BUILD)/src/image/samples.o: FILE_FLAGS += -O3

python-test: $(BUILD)/decode_image
$(BUILD)/decode_image: $(BUILD)/tests/decode_image.o $(INTERNAL_LIB)
	$(LINK) $^ $(OCR_LIBS) -o $@
