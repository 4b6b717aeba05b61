# `make web` builds the page into $(BUILD)/web. Included by the top Makefile.

.PHONY: web
WEB := $(BUILD)/web
WASM := $(BUILD)/wasm
TYPESCRIPT := $(wildcard web/*.ts)
WEB_FILES := $(addprefix $(WEB)/,index.html style.css LICENSE.txt NOTICE.txt main.js wasm.js wasm.bin machines.bin)

web: $(WEB_FILES) $(if $(EVENT_JSON),$(WEB)/events.bin)
	@echo "Serve $(WEB), for example with: python3 -m http.server -d $(WEB)"

$(WEB)/index.html $(WEB)/style.css: $(WEB)/%: web/%
	@install -Dm644 $< $@

$(WEB)/%.txt: %
	@install -Dm644 $< $@

$(WEB)/main.js: $(TYPESCRIPT) web/tsconfig.json
	tsc -p web --outDir $(WEB)

# The page unpacks these itself, since not every file server compresses. Some servers would unpack
# a file that is called .gz a second time.
$(WEB)/wasm.bin: $(WASM)/wasm.js
	@mkdir -p $(@D)
	gzip -9n <$(WASM)/wasm.wasm >$@

$(WEB)/events.bin: $(TABLE)
	@mkdir -p $(@D)
	gzip -9n <$< >$@

# One file for all, so that the server does not learn which machine is asked about.
$(WEB)/machines.bin: $(wildcard machines/*.txt)
	@mkdir -p $(@D)
	$(PYTHON) -c 'import json, pathlib, sys; \
		json.dump({p.name: p.read_text() for p in map(pathlib.Path, sys.argv[1:])}, sys.stdout)' \
		$^ >$@.json
	gzip -9n <$@.json >$@
	rm $@.json

$(WEB)/wasm.js: $(WASM)/wasm.js
	@install -Dm644 $< $@

# Debian's emscripten needs Debian's modules, even with a Node.js from elsewhere.
$(WASM)/wasm.js: FORCE
	+@NODE_PATH=/usr/share/nodejs $(MAKE) --no-print-directory BUILD=$(WASM) WASM=$(WASM)/unused \
		KERNEL_SRC= CC=emcc AR=emar CFLAGS=-Oz CPPFLAGS='-include web/linux.h' LDFLAGS= THREADS= \
		DATA_FOLDER= $@

# This rule is for the make that the one above starts.
$(BUILD)/wasm.js: $(patsubst %.c,$(BUILD)/%.o,$(wildcard web/*.c)) $(STATIC)
	$(LINK) $^ -o $@ -lworkerfs.js -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker \
		-sALLOW_MEMORY_GROWTH -sDYNAMIC_EXECUTION=0 -sEXPORTED_RUNTIME_METHODS=ccall,FS \
		-sEXPORTED_FUNCTIONS=_malloc,_web_ask,_web_catalogue,_web_set_machine,_web_set_table
