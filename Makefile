# `make` builds the library, the tool and the examples into build/.
# docs/contributing.md lists the other targets.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
ZSHDIR ?= $(DATADIR)/zsh/site-functions
BUILD ?= build
PYTHON ?= python3

# -O3 gains up to 9% over -O2 in `make bench`.
CFLAGS ?= -O3 -g
# Set WERROR=-Werror to develop; a newer compiler's warning should not stop a user's build.
WERROR ?=
# Flags of a variant build, such as a sanitizer's.
VARIANT ?=
THREADS := -pthread

NAME := perf-parse-event
VERSION := $(shell sed -n 's/^.define PPE_VERSION "\(.*\)"/\1/p' include/$(NAME).h)
SONAME := lib$(NAME).so.1
STATIC := $(BUILD)/lib$(NAME).a
SHARED := $(BUILD)/$(SONAME).$(VERSION)
TOOL := $(BUILD)/$(NAME)
TABLE := $(BUILD)/events.ppe
DATA_FOLDER := $(DATADIR)/$(NAME)
DOC_FOLDER := $(DATADIR)/doc/$(NAME)
PKGCONFIG_FOLDER := $(LIBDIR)/pkgconfig
CMAKE_FOLDER := $(LIBDIR)/cmake/$(NAME)
# Where the output of flex and bison is. The archive of `make dist` brings it along.
GENERATED := $(or $(wildcard generated),$(BUILD))

# Without large files, readdir() fails on a 32-bit target.
INCLUDES = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-iquote . -iquote $(GENERATED)/parse -iquote $(GENERATED)/metric/language -Iinclude
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla $(WERROR)
COMPILE = $(CC) -std=c11 $(INCLUDES) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) $(VARIANT) $(THREADS)
LINK = $(CC) $(CFLAGS) $(VARIANT) $(LDFLAGS) $(THREADS)

# In the order of the stages: a folder may use only those before it.
LIB_FOLDERS := base parse sysfs pmu driver resolve group plan verdict metric print decode count lib
LIB_SOURCES := $(wildcard $(LIB_FOLDERS:=/*.c) $(LIB_FOLDERS:=/*/*.c) $(LIB_FOLDERS:=/*/*/*.c))
LIB_HEADERS := $(wildcard $(LIB_FOLDERS:=/*.h) $(LIB_FOLDERS:=/*/*.h) $(LIB_FOLDERS:=/*/*/*.h) driver/*.def)
GRAMMARS := $(GENERATED)/parse/grammar $(GENERATED)/metric/language/formula-grammar
LEXERS := $(GENERATED)/parse/lexer $(GENERATED)/metric/language/formula-lexer
GENERATED_SOURCES := $(GRAMMARS:=.c) $(LEXERS:=.c)
GENERATED_OBJECTS := $(GENERATED_SOURCES:$(GENERATED)/%.c=$(BUILD)/%.o)
LIB_OBJECTS := $(LIB_SOURCES:%.c=$(BUILD)/%.o) $(GENERATED_OBJECTS)
CLI_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard cli/*.c))
GENERATOR := tools/gen-events.py $(wildcard tools/eventtable/*.py tools/eventtable/*.tsv)
MACHINES := $(addprefix $(BUILD)/,$(wildcard machines/*.txt))
EXAMPLES := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c))

.PHONY: all amalgamation perf perf-patch deb dist install uninstall clean FORCE
.DELETE_ON_ERROR:
.SUFFIXES:

.DEFAULT_GOAL := all
all: $(TOOL) $(STATIC) $(SHARED) $(EXAMPLES)

# Rewrites the target only if $(1) has changed, so that what depends on it is rebuilt just then.
remember = @mkdir -p $(@D); echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@

$(GENERATED)/%.c $(GENERATED)/%.h: %.y
	@mkdir -p $(@D)
	bison -Wall -Werror=conflicts-sr,conflicts-rr --defines=$(GENERATED)/$*.h -o $(GENERATED)/$*.c $<

$(LEXERS:=.c): $(GENERATED)/%.c: %.l
	@mkdir -p $(@D)
	flex -o $@ $<

.SECONDARY: $(GRAMMARS:=.c) $(GRAMMARS:=.h)

$(BUILD)/%.o: %.c | $(GRAMMARS:=.h)
	@mkdir -p $(@D)
	$(COMPILE) $(OWN_FLAGS) -MMD -MP -c $< -o $@

$(GENERATED_OBJECTS): $(BUILD)/%.o: $(GENERATED)/%.c $(GRAMMARS:=.h)
	@mkdir -p $(@D)
	$(COMPILE) $(OWN_FLAGS) -Wno-missing-prototypes -Wno-unused-but-set-variable -MMD -MP -c $< -o $@

# GCC on x86 clears small structs with `rep stos`, which costs 7% to 24% in `make bench`.
VECTOR_MEMSET := -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign
TUNING := $(shell $(CC) $(VECTOR_MEMSET) -E - </dev/null >/dev/null 2>&1 && echo $(VECTOR_MEMSET))
# The library must run on a 32 KiB stack. A sanitizer's frames are larger than the real ones.
$(LIB_OBJECTS): OWN_FLAGS = -fPIC -fvisibility=hidden $(TUNING) \
	$(if $(VARIANT),,-Wframe-larger-than=4608)
$(BUILD)/lib/machine.o: OWN_FLAGS += -DPPE_INSTALLED_TABLE='"$(DATA_FOLDER)/events.ppe"' \
	-DPPE_INSTALLED_MACHINES='"$(DATA_FOLDER)/machines"'
$(BUILD)/lib/machine.o: $(BUILD)/data-folder

$(BUILD)/data-folder: FORCE
	$(call remember,$(DATA_FOLDER))

$(STATIC): $(LIB_OBJECTS)
	rm -f $@
	$(AR) rcsD $@ $^

$(SHARED): $(LIB_OBJECTS) lib/exports.map
	$(LINK) -shared -Wl,-soname,$(SONAME),--version-script=lib/exports.map $(LIB_OBJECTS) -o $@
	ln -sf $(@F) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $(BUILD)/lib$(NAME).so

$(TOOL): $(CLI_OBJECTS) $(STATIC) | $(MACHINES)
	$(LINK) $^ -ljansson -o $@

# The tool finds its catalogue beside it.
$(MACHINES): $(BUILD)/%: %
	@install -Dm644 $< $@

$(EXAMPLES): $(BUILD)/%: $(BUILD)/%.o $(STATIC)
	$(LINK) $^ -o $@

# The vendor table comes from KERNEL_SRC, else from the JSON that tools/bootstrap.sh unpacked.
# A tree that was named once is remembered, so that a later `make install` keeps its table.
EVENT_JSON := $(or $(KERNEL_SRC),$(wildcard $(file <$(BUILD)/event-json)),$(wildcard $(BUILD)/pmu-events))
ifneq ($(EVENT_JSON),)
all: $(TABLE)

$(BUILD)/event-json: FORCE
	$(call remember,$(abspath $(EVENT_JSON)))

$(TABLE): $(BUILD)/event-json $(GENERATOR)
	$(PYTHON) tools/gen-events.py '$(EVENT_JSON)' -o $@
endif

AMALGAMATION := $(BUILD)/amalgamation/$(NAME).c $(BUILD)/amalgamation/$(NAME).h
amalgamation: $(AMALGAMATION)

$(BUILD)/amalgamation/$(NAME).c: tools/amalgamate.py $(LIB_SOURCES) $(LIB_HEADERS) \
		$(GENERATED_SOURCES) lib/exports.map
	@mkdir -p $(@D)
	$(PYTHON) -B $< --sources $(LIB_SOURCES) --generated $(GENERATED_SOURCES) >$@

$(BUILD)/amalgamation/$(NAME).h: include/$(NAME).h
	@install -Dm644 $< $@

# A page for each part of the header, and a link to it for each function.
$(BUILD)/man3/ppe_resolve.3: tools/gen-man.py include/$(NAME).h
	rm -rf $(@D)
	$(PYTHON) -B $^ $(@D)

# Fills in the template $(1) for a file in the folder $(2), with the library in $(3), its header in
# $(4) and its data in $(5). Each path is relative to the file, so that the prefix may be moved.
relative = $$(realpath -ms --relative-to='$(1)' '$(2)')
describe_library = sed -e 's|@VERSION@|$(VERSION)|' -e 's|@SONAME@|$(SONAME)|' \
	-e "s|@PREFIX@|$(call relative,$(2),$(PREFIX))|" -e "s|@LIBDIR@|$(call relative,$(2),$(3))|" \
	-e "s|@INCLUDEDIR@|$(call relative,$(2),$(4))|" -e "s|@DATADIR@|$(call relative,$(2),$(5))|" lib/$(1).in
install_description = $(call describe_library,$(1),$(2),$(LIBDIR),$(INCLUDEDIR),$(DATA_FOLDER)) | \
	install -Dm644 /dev/stdin '$(DESTDIR)$(2)/$(1)'

$(BUILD)/$(NAME)-uninstalled.pc: FORCE
	@mkdir -p $(@D)
	$(call describe_library,$(NAME).pc,$(BUILD),$(BUILD),include,$(BUILD)) >$@

perf: $(STATIC) $(SHARED) $(BUILD)/$(NAME)-uninstalled.pc
	perf/build.sh $(BUILD)/perf $(BUILD) $(if $(KERNEL_SRC),'$(KERNEL_SRC)')

perf-patch:
	$(if $(KERNEL_SRC),,$(error name the kernel tree: make perf-patch KERNEL_SRC=PATH))
	rm -rf $(BUILD)/perf-patch
	$(PYTHON) tools/perf-patch.py '$(KERNEL_SRC)' -o $(BUILD)/perf-patch

# Only an install to the default place is the business of the system's loader.
IS_SYSTEM_INSTALL = $(and $(if $(DESTDIR),,yes),$(filter filefile,$(origin PREFIX)$(origin LIBDIR)))
update_loader = $(if $(IS_SYSTEM_INSTALL),@[ "$$(id -u)" != 0 ] || ldconfig)

CMAKE_FILES := $(NAME)-config.cmake $(NAME)-config-version.cmake
# These keep their folders, so that the links between them work.
DOCS := README.md CHANGELOG.md LICENSE NOTICE $(wildcard docs/*.md docs/*.png examples/*.c) examples/CMakeLists.txt
TABLE_TOOLS := $(GENERATOR:tools/%=%)

install: all $(BUILD)/man3/ppe_resolve.3
	install -Dm755 $(TOOL) '$(DESTDIR)$(BINDIR)/$(NAME)'
	install -Dm644 include/$(NAME).h '$(DESTDIR)$(INCLUDEDIR)/$(NAME).h'
	install -Dm644 -t '$(DESTDIR)$(LIBDIR)' $(STATIC) $(SHARED)
	ln -sf $(notdir $(SHARED)) '$(DESTDIR)$(LIBDIR)/$(SONAME)'
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/lib$(NAME).so'
	$(call install_description,$(NAME).pc,$(PKGCONFIG_FOLDER))
	$(foreach file,$(CMAKE_FILES),$(call install_description,$(file),$(CMAKE_FOLDER)) &&) true
	install -Dm644 -t '$(DESTDIR)$(DATADIR)/man/man1' docs/*.1
	install -Dm644 -t '$(DESTDIR)$(DATADIR)/man/man3' docs/*.3
	cp -P $(BUILD)/man3/*.3 '$(DESTDIR)$(DATADIR)/man/man3'
	install -Dm755 -t '$(DESTDIR)$(DATA_FOLDER)' tools/gen-events.py
	install -Dm644 -t '$(DESTDIR)$(DATA_FOLDER)' NOTICE
	install -Dm644 -t '$(DESTDIR)$(DATA_FOLDER)/eventtable' $(filter tools/eventtable/%,$(GENERATOR))
	ln -srf '$(DESTDIR)$(DATA_FOLDER)/gen-events.py' '$(DESTDIR)$(BINDIR)/gen-events.py'
	for file in $(DOCS); do install -Dm644 $$file '$(DESTDIR)$(DOC_FOLDER)'/$$file || exit; done
	install -Dm644 cli/completion/$(NAME).bash '$(DESTDIR)$(DATADIR)/bash-completion/completions/$(NAME)'
	install -Dm644 -t '$(DESTDIR)$(ZSHDIR)' cli/completion/_$(NAME)
	install -Dm644 -t '$(DESTDIR)$(DATA_FOLDER)/machines' machines/*.txt
	$(update_loader)
	@if [ -f $(TABLE) ]; then install -vDm644 $(TABLE) '$(DESTDIR)$(DATA_FOLDER)/events.ppe'; else \
		echo 'No vendor event table to install: run tools/bootstrap.sh, or set KERNEL_SRC.'; fi

# Removes the files $(2) of the folder $(1). A user's own files there stay.
remove = rm -f $(foreach file,$(2),'$(DESTDIR)$(1)/$(file)')
FUNCTIONS = $(shell sed -n 's/^\t\(ppe_.*\);/\1/p' lib/exports.map)

uninstall:
	$(call remove,$(BINDIR),$(NAME) gen-events.py)
	$(call remove,$(INCLUDEDIR),$(NAME).h)
	$(call remove,$(LIBDIR),$(notdir $(STATIC) $(SHARED)) $(SONAME) lib$(NAME).so)
	$(call remove,$(PKGCONFIG_FOLDER),$(NAME).pc)
	$(call remove,$(CMAKE_FOLDER),$(CMAKE_FILES))
	$(call remove,$(DATADIR)/man/man1,$(notdir $(wildcard docs/*.1)))
	@$(call remove,$(DATADIR)/man/man3,$(notdir $(wildcard docs/*.3)) $(FUNCTIONS:=.3))
	@$(call remove,$(DATA_FOLDER),NOTICE events.ppe $(TABLE_TOOLS) $(wildcard machines/*.txt))
	rm -rf '$(DESTDIR)$(DATA_FOLDER)/eventtable/__pycache__'
	@$(call remove,$(DOC_FOLDER),$(DOCS))
	$(call remove,$(DATADIR)/bash-completion/completions,$(NAME))
	$(call remove,$(ZSHDIR),_$(NAME))
	for folder in '$(DESTDIR)$(DATA_FOLDER)' '$(DESTDIR)$(DOC_FOLDER)' '$(DESTDIR)$(CMAKE_FOLDER)'; do \
		[ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; done
	$(update_loader)

# The files that git tracks, and the output of flex and bison. All have the time of the last commit,
# so that make does not generate them again, and one commit always gives the same archive.
DIST := $(NAME)-$(VERSION)
dist: $(GENERATED_SOURCES) $(GRAMMARS:=.h)
	@git ls-files --error-unmatch Makefile >/dev/null 2>&1 || { echo 'make dist needs a git checkout.' >&2; exit 1; }
	{ git ls-files; printf '%s\n' $^; } | tar -czf $(BUILD)/$(DIST).tar.gz --files-from=- \
		--transform='s|^$(GENERATED:/%=%)/|generated/|S;s|^|$(DIST)/|S' --owner=0 --group=0 --numeric-owner \
		--mode=go=u-w --mtime=@$$(git log -1 --format=%ct)
	@echo $(BUILD)/$(DIST).tar.gz

# In a copy, because dpkg-buildpackage cleans its tree and writes beside it.
deb:
	rm -rf $(BUILD)/deb
	mkdir -p $(BUILD)/deb/source
	tar -c --exclude=./build --exclude=./$(BUILD) --exclude=./.git . | tar -x -C $(BUILD)/deb/source
	cd $(BUILD)/deb/source && env -u MAKEFLAGS -u MAKELEVEL KERNEL_SRC='$(abspath $(EVENT_JSON))' \
		dpkg-buildpackage --build=binary --no-sign $(if $(EVENT_JSON),-Ppkg.$(NAME).own-json)
	@ls $(BUILD)/deb/*.deb

clean:
	rm -rf $(BUILD)

include web/web.mk
-include tests/tests.mk
-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)
