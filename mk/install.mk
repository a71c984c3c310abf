PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
# Debian's zsh looks here for the completions of packages, and in site-functions below /usr/local.
ZSHDIR ?= $(DATADIR)/zsh/$(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)
DOCDIR ?= $(DATADIR)/doc/ocr
DOCS := $(wildcard docs/*.md)
COMPLETIONS := packaging/completions

.PHONY: install install-command install-library install-headers uninstall deb
# The loader finds a library in the system's folders only through its cache.
install: install-command install-library install-headers
	@[ -n '$(DESTDIR)' ] || [ "$$(id -u)" != 0 ] || ! command -v ldconfig >/dev/null || ldconfig

install-command: $(BUILD)/ocr
	install -D -m 755 $(BUILD)/ocr '$(DESTDIR)$(BINDIR)/ocr'
	install -D -m 644 man/ocr.1 '$(DESTDIR)$(MANDIR)/man1/ocr.1'
	install -D -m 644 $(COMPLETIONS)/ocr.bash '$(DESTDIR)$(DATADIR)/bash-completion/completions/ocr'
	install -D -m 644 $(COMPLETIONS)/_ocr '$(DESTDIR)$(ZSHDIR)/_ocr'
	install -D -m 644 $(COMPLETIONS)/ocr.fish '$(DESTDIR)$(DATADIR)/fish/vendor_completions.d/ocr.fish'
	install -D -m 644 LICENSE '$(DESTDIR)$(DOCDIR)/copyright'
	install -m 644 third_party/README.md '$(DESTDIR)$(DOCDIR)/libraries.md'
	install -m 644 $(DOCS) '$(DESTDIR)$(DOCDIR)'

install-library: $(BUILD)/libocr.so
	install -D -m 644 $(BUILD)/$(SONAME) '$(DESTDIR)$(LIBDIR)/$(SONAME)'

install-headers: $(BUILD)/libocr.a
	install -D -m 644 src/ocr.h '$(DESTDIR)$(INCLUDEDIR)/ocr.h'
	install -D -m 644 $(BUILD)/libocr.a '$(DESTDIR)$(LIBDIR)/libocr.a'
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libocr.so'
	sed -e 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|' \
		-e 's|@LIBS@|$(strip $(OCR_LIBS))|' packaging/ocr.pc.in | \
		install -D -m 644 /dev/stdin '$(DESTDIR)$(LIBDIR)/pkgconfig/ocr.pc'

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/ocr' '$(DESTDIR)$(MANDIR)/man1/ocr.1' \
		'$(DESTDIR)$(DATADIR)/bash-completion/completions/ocr' '$(DESTDIR)$(ZSHDIR)/_ocr' \
		'$(DESTDIR)$(DATADIR)/fish/vendor_completions.d/ocr.fish' '$(DESTDIR)$(INCLUDEDIR)/ocr.h' \
		$(patsubst %,'$(DESTDIR)$(LIBDIR)/%',$(SONAME) libocr.so libocr.a pkgconfig/ocr.pc) \
		$(patsubst %,'$(DESTDIR)$(DOCDIR)/%',copyright libraries.md $(notdir $(DOCS)))
	-rmdir '$(DESTDIR)$(DOCDIR)'

# Makes ocr, libocr1 and libocr-dev as $(BUILD)/NAME_VERSION_ARCH.deb, for the release that they
# are built on. It needs dpkg-dev.
DEB_PATHS = PREFIX=/usr LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) \
	DESTDIR=$(BUILD)/deb/debian
deb: $(BUILD)/ocr $(BUILD)/libocr.so $(BUILD)/libocr.a
	rm -rf $(BUILD)/deb
	umask 022 && $(MAKE) install-command $(DEB_PATHS)/ocr && \
		$(MAKE) install-library $(DEB_PATHS)/libocr1 && \
		$(MAKE) install-headers $(DEB_PATHS)/libocr-dev
	sh packaging/make-deb $(VERSION) $(BUILD)/deb $(BUILD)
