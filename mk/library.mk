# libocr, shared and static. Both show only the names in src/ocr.h.
VERSION := $(shell sed -n 's/^.define OCR_VERSION "\(.*\)"/\1/p' src/ocr.h)
SONAME := libocr.so.1
OBJCOPY ?= objcopy

all: $(BUILD)/libocr.so $(BUILD)/libocr.a

# mk/nn.mk adds objects after this file is read, so they are taken from the archive.
WHOLE_LIBRARY = -Wl,--whole-archive $(INTERNAL_LIB) -Wl,--no-whole-archive

$(BUILD)/$(SONAME): $(INTERNAL_LIB) packaging/libocr.map
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script,packaging/libocr.map \
		-Wl,-Bsymbolic-functions $(WHOLE_LIBRARY) $(OCR_LIBS) -o $@

$(BUILD)/libocr.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

# One object, so that the names which its files share can be made local to it.
$(BUILD)/libocr.a: $(INTERNAL_LIB)
	$(CC) -r -nostdlib $(WHOLE_LIBRARY) -o $(BUILD)/libocr.o
	$(OBJCOPY) --localize-hidden $(BUILD)/libocr.o
	$(OBJCOPY) --wildcard --keep-global-symbol='ocr_*' $(BUILD)/libocr.o
	rm -f $@
	$(AR) qcs $@ $(BUILD)/libocr.o

# A program that does what hosts do: threads, fork, signals and locales.
python-test: $(BUILD)/tests/library/host
$(BUILD)/tests/library/host: $(BUILD)/tests/library/host.o $(INTERNAL_LIB)
	$(LINK) $^ $(OCR_LIBS) -o $@
