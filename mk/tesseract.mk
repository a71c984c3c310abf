# Under the name `tesseract`, the binary takes Tesseract's command line (docs/tesseract.md).
TESSERACT_LINK = $(DESTDIR)$(BINDIR)/tesseract
TESSERACT_LINK_IS_OURS = [ "$$(readlink '$(TESSERACT_LINK)')" = ocr ]

.PHONY: install-tesseract-link uninstall-tesseract-link
# Without -f, ln replaces nothing, and with -T it does not go into a directory either.
install-tesseract-link: install
	@$(TESSERACT_LINK_IS_OURS) || ln -sT ocr '$(TESSERACT_LINK)' || { \
		echo 'Remove that Tesseract first, or give another PREFIX that is earlier on PATH.' >&2; \
		exit 1; }

uninstall: uninstall-tesseract-link
uninstall-tesseract-link:
	@if $(TESSERACT_LINK_IS_OURS); then rm '$(TESSERACT_LINK)'; fi
