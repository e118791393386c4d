# The public libraries, and installing them with the command.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

VERSION := $(shell sed -n 's/^.define BE_VERSION "\(.*\)"/\1/p' src/base/base.h)
SONAME := libbreakeven.so.$(firstword $(subst ., ,$(VERSION)))
SHARED := libbreakeven.so.$(VERSION)
PUBLIC_HEADERS := $(wildcard include/breakeven/*.h)
PUBLIC_LIBS := $(call package_libs,hwloc jansson) -lm -pthread

all: $(BUILD)/libbreakeven.a $(BUILD)/$(SHARED)

# What the public functions need, as one object in which nothing else is global.
$(BUILD)/public.o: $(LIBRARY) mk/public.symbols
	$(call SAY,link) $(CC) -r -nostdlib -o $@ $$(sed 's/^/-Wl,-u,/' mk/public.symbols) $(LIBRARY)
	@$(OBJCOPY) --keep-global-symbols=mk/public.symbols $@

$(BUILD)/libbreakeven.a: $(BUILD)/public.o
	$(call SAY,ar  ) rm -f $@ && $(AR) qcs $@ $<

$(BUILD)/$(SHARED): $(BUILD)/public.o
	$(call SAY,link) $(LINK) -shared -Wl,-soname,$(SONAME) -o $@ $< $(PUBLIC_LIBS)

at = $(if $(filter /%,$(firstword $1)),$(call quote,$(DESTDIR)$1),$(error '$1' is not an absolute path; for ~ write $$HOME))

.PHONY: install uninstall dist
install: all
	install -D -t $(call at,$(BINDIR)) $(BUILD)/breakeven scripts/breakeven-nodes
	install -D -m 644 -t $(call at,$(LIBDIR)) $(BUILD)/libbreakeven.a $(BUILD)/$(SHARED)
	ln -sf $(SHARED) $(call at,$(LIBDIR)/$(SONAME))
	ln -sf $(SONAME) $(call at,$(LIBDIR)/libbreakeven.so)
	install -D -m 644 -t $(call at,$(INCLUDEDIR)/breakeven) $(PUBLIC_HEADERS)
	install -D -m 644 -t $(call at,$(DATADIR)/man/man1) docs/breakeven.1
	install -D -m 644 scripts/completion.bash $(call at,$(DATADIR)/bash-completion/completions/breakeven)
	@printf '%s\n' $(call quote,libdir=$(LIBDIR)) $(call quote,includedir=$(INCLUDEDIR)) '' \
	    'Name: breakeven' 'Description: A pinned thread pool, and choices tuned by breakeven' \
	    'Version: $(VERSION)' 'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -lbreakeven' \
	    'Libs.private: $(strip $(PUBLIC_LIBS))' >$(BUILD)/breakeven.pc
	install -D -m 644 -t $(call at,$(LIBDIR)/pkgconfig) $(BUILD)/breakeven.pc

uninstall:
	rm -f $(foreach name,breakeven breakeven-nodes,$(call at,$(BINDIR)/$(name))) \
	    $(foreach name,libbreakeven.a libbreakeven.so $(SONAME) $(SHARED) pkgconfig/breakeven.pc,$(call at,$(LIBDIR)/$(name))) \
	    $(foreach name,$(notdir $(PUBLIC_HEADERS)),$(call at,$(INCLUDEDIR)/breakeven/$(name))) \
	    $(foreach name,man/man1/breakeven.1 bash-completion/completions/breakeven,$(call at,$(DATADIR)/$(name)))
	[ ! -d $(call at,$(INCLUDEDIR)/breakeven) ] || rmdir --ignore-fail-on-non-empty $(call at,$(INCLUDEDIR)/breakeven)

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=breakeven-$(VERSION)/ -o $(BUILD)/breakeven-$(VERSION).tar.gz HEAD
