# The public libraries, and installing them with the command.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

VERSION := $(shell sed -n 's/^.define BE_VERSION "\(.*\)"/\1/p' include/breakeven/version.h)
MAJOR := $(firstword $(subst ., ,$(VERSION)))
PUBLIC_HEADERS := $(wildcard include/breakeven/*.h include/breakeven/*.hpp include/breakeven/*.f90)
PUBLIC_LIBS := $(call package_libs,hwloc jansson) -lm -ldl -pthread
SKELETON := $(addprefix course/skeleton/,README.md pool.h 1-spawn.c)
LAB := $(addprefix course/lab/,README.md worksheet.html primes.c)
CMAKE_FILES := breakeven-config.cmake breakeven-config-version.cmake

# Both have the whole interface. The second adds the GPU's executors, and is linked in the first's place.
PACKAGE_NAMES := breakeven breakeven-gpu
LIBS_breakeven := $(PUBLIC_LIBS)
LIBS_breakeven-gpu := $(PUBLIC_LIBS) $(CUDA_LIBS)

all: $(foreach name,$(PACKAGE_NAMES),$(BUILD)/lib$(name).a $(BUILD)/lib$(name).so.$(VERSION))

TBB_MODULE := $(if $(filter 1,$(TBB)),$(BUILD)/libbreakeven-tbb.so)
all: $(TBB_MODULE)

$(BUILD)/libbreakeven-tbb.so: $(addprefix src/runtime/executors/tbb_module.,cpp h) $(BUILD)/c.flags
	$(call SAY,c++ ) $(CXX) -std=c++17 -O2 -g -shared -fPIC -Wall -Wextra $(if $(WERROR),-Werror) \
	    $(INCLUDES) $(CPPFLAGS) $(LDFLAGS) -o $@ $< -ltbb

$(BUILD)/src/runtime/executors/table.c.cpu.o: src/runtime/executors/table.c $(BUILD)/c.flags
	$(call SAY,cc  ) $(COMPILE) -DBE_CPU_ONLY -c -o $@ $<

$(BUILD)/breakeven.public.o: $(BUILD)/src/runtime/executors/table.c.cpu.o $(BUILD)/src/runtime/gpu/none.c.o

# What the public functions need, as one object in which nothing else is global.
$(PACKAGE_NAMES:%=$(BUILD)/%.public.o): $(LIBRARY) mk/public.symbols
	$(call SAY,link) $(CC) -r -nostdlib -Wl,--force-group-allocation -o $@ \
	    $$(sed 's/^/-Wl,-u,/' mk/public.symbols) $(filter %.o,$^) $(LIBRARY)
	@$(OBJCOPY) --keep-global-symbols=mk/public.symbols $@

$(BUILD)/lib%.a: $(BUILD)/%.public.o
	$(call SAY,ar  ) rm -f $@ && $(AR) qcs $@ $<

# They stay loaded, so that the loop keeps its pool and its spare sites while plug-ins come and go.
$(BUILD)/lib%.so.$(VERSION): $(BUILD)/%.public.o
	$(call SAY,link) $(LINK) -shared -Wl,-soname,lib$*.so.$(MAJOR),--exclude-libs,ALL,-z,nodelete -o $@ $< $(LIBS_$*)

at = $(if $(filter /%,$(firstword $1)),$(call quote,$(DESTDIR)$1),$(error '$1' is not an absolute path; for ~ write $$HOME))

.PHONY: install uninstall dist $(PACKAGE_NAMES:%=install-%)
$(PACKAGE_NAMES:%=install-%): install-%: all
	install -D -m 644 -t $(call at,$(LIBDIR)) $(BUILD)/lib$*.a $(BUILD)/lib$*.so.$(VERSION)
	ln -sf lib$*.so.$(VERSION) $(call at,$(LIBDIR)/lib$*.so.$(MAJOR))
	ln -sf lib$*.so.$(MAJOR) $(call at,$(LIBDIR)/lib$*.so)
	@printf '%s\n' $(call quote,libdir=$(LIBDIR)) $(call quote,includedir=$(INCLUDEDIR)) '' \
	    'Name: $*' 'Description: A pinned thread pool, and plans that run what breakeven has tuned' \
	    'Version: $(VERSION)' 'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -l$*' \
	    'Libs.private: $(strip $(LIBS_$*))' >$(BUILD)/$*.pc
	install -D -m 644 -t $(call at,$(LIBDIR)/pkgconfig) $(BUILD)/$*.pc

install: $(PACKAGE_NAMES:%=install-%)
	install -D -t $(call at,$(BINDIR)) $(BUILD)/breakeven scripts/breakeven-nodes
	$(if $(TBB_MODULE),install -D -m 644 -t $(call at,$(LIBDIR)) $(TBB_MODULE))
	install -D -m 644 -t $(call at,$(INCLUDEDIR)/breakeven) $(PUBLIC_HEADERS)
	mk/man-page $(BUILD)/breakeven >$(BUILD)/breakeven.1
	install -D -m 644 -t $(call at,$(DATADIR)/man/man1) $(BUILD)/breakeven.1
	install -D -m 644 -t $(call at,$(DATADIR)/breakeven) src/subjects/alternatives/between.py
	install -D -m 644 -t $(call at,$(DATADIR)/breakeven) course/rubric.txt
	install -D -m 644 -t $(call at,$(DATADIR)/breakeven/skeleton) $(SKELETON)
	install -D -m 644 -t $(call at,$(DATADIR)/breakeven/lab) $(LAB)
	install -D -m 644 scripts/completion.bash $(call at,$(DATADIR)/bash-completion/completions/breakeven)
	@headers=$$(realpath -ms --relative-to=$(call quote,$(LIBDIR)) $(call quote,$(INCLUDEDIR))); \
	for file in $(CMAKE_FILES); do \
	    sed "s|@HEADERS@|$$headers|; s/@VERSION@/$(VERSION)/; s/@MAJOR@/$(MAJOR)/; \
	        s|@LIBS@|$(strip $(LIBS_breakeven))|; s|@GPU_LIBS@|$(strip $(LIBS_breakeven-gpu))|" mk/$$file >$(BUILD)/$$file; \
	done
	install -D -m 644 -t $(call at,$(LIBDIR)/cmake/breakeven) $(CMAKE_FILES:%=$(BUILD)/%)

INSTALLED_LIBS := libbreakeven-tbb.so $(CMAKE_FILES:%=cmake/breakeven/%) $(PACKAGE_NAMES:%=pkgconfig/%.pc) \
                  $(foreach ending,a so so.$(MAJOR) so.$(VERSION),$(PACKAGE_NAMES:%=lib%.$(ending)))

uninstall:
	rm -f $(foreach name,breakeven breakeven-nodes,$(call at,$(BINDIR)/$(name))) \
	    $(foreach name,$(INSTALLED_LIBS),$(call at,$(LIBDIR)/$(name))) \
	    $(foreach name,$(notdir $(PUBLIC_HEADERS)),$(call at,$(INCLUDEDIR)/breakeven/$(name))) \
	    $(foreach name,man/man1/breakeven.1 breakeven/between.py breakeven/rubric.txt $(patsubst course/%,breakeven/%,$(SKELETON) $(LAB)) bash-completion/completions/breakeven,$(call at,$(DATADIR)/$(name)))
	for folder in $(call at,$(INCLUDEDIR)/breakeven) $(call at,$(LIBDIR)/cmake/breakeven) $(foreach name,/skeleton /lab /,$(call at,$(DATADIR)/breakeven$(name))); do \
	    [ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; \
	done

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=breakeven-$(VERSION)/ -o $(BUILD)/breakeven-$(VERSION).tar.gz HEAD
