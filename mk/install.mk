PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
# Debian's zsh looks here for the completions of packages, and in site-functions below /usr/local.
ZSHDIR ?= $(DATADIR)/zsh/$(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)
DOCDIR ?= $(DATADIR)/doc/ocr
DOCS := $(wildcard docs/*.md)

.PHONY: install uninstall deb
install: $(BUILD)/ocr
	install -D -m 755 $(BUILD)/ocr '$(DESTDIR)$(BINDIR)/ocr'
	install -D -m 644 man/ocr.1 '$(DESTDIR)$(MANDIR)/man1/ocr.1'
	install -D -m 644 completions/ocr.bash '$(DESTDIR)$(DATADIR)/bash-completion/completions/ocr'
	install -D -m 644 completions/_ocr '$(DESTDIR)$(ZSHDIR)/_ocr'
	install -D -m 644 completions/ocr.fish '$(DESTDIR)$(DATADIR)/fish/vendor_completions.d/ocr.fish'
	install -D -m 644 LICENSE '$(DESTDIR)$(DOCDIR)/copyright'
	install -m 644 third_party/README.md '$(DESTDIR)$(DOCDIR)/libraries.md'
	install -m 644 $(DOCS) '$(DESTDIR)$(DOCDIR)'

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/ocr' '$(DESTDIR)$(MANDIR)/man1/ocr.1' \
		'$(DESTDIR)$(DATADIR)/bash-completion/completions/ocr' '$(DESTDIR)$(ZSHDIR)/_ocr' \
		'$(DESTDIR)$(DATADIR)/fish/vendor_completions.d/ocr.fish' \
		$(patsubst %,'$(DESTDIR)$(DOCDIR)/%',copyright libraries.md $(notdir $(DOCS)))
	-rmdir '$(DESTDIR)$(DOCDIR)'

# Makes $(BUILD)/ocr_VERSION_ARCH.deb for the release that it is built on. It needs dpkg-dev.
deb: $(BUILD)/ocr
	rm -rf $(BUILD)/deb
	umask 022 && $(MAKE) install DESTDIR=$(BUILD)/deb/debian/ocr PREFIX=/usr
	sh packaging/make-deb $(BUILD)/deb $(BUILD)
