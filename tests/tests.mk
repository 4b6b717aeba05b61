# Tests, linters, fuzzers and benchmarks. Included by the top Makefile.

.PHONY: test test-unit test-cli test-sanitizers test-threads coverage lint format \
	test-drivers test-kernels test-counts-lab fixtures lab-guests test-biglittle test-perf test-perf-lab arm64-perf lint-perf \
	test-all test-conformance test-outside oracle test-perf-versions test-stock-perfs test-perf-patches \
	test-table test-install test-deb test-web test-release \
	test-libpfm test-amalgamation test-cross fuzz fuzz-short bench

UNIT := $(BUILD)/tests/unit/run
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/*.c))
TEST_TABLE := $(BUILD)/tests/events.ppe
LOCALES := $(BUILD)/tests/locales
WRAPPED := malloc calloc realloc read mmap64 syscall
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -DPPE_ARENA_SEPARATE_BLOCKS
# Each variant has a build folder of its own, and none needs the real table.
variant = $(MAKE) BUILD=$(BUILD)/$(1) LABEL=$(1)- KERNEL_SRC= CFLAGS='-O1 -g' VARIANT='$(2)'

# Each run prints one line, and what failed.
test:
	+@$(MAKE) -s --no-print-directory test-unit test-cli test-sanitizers

# Everything, with the quick targets first.
test-all:
	+@PPE_NO_SKIPS=1 WERROR=-Werror tests/make-each test-table test-conformance test test-release \
		test-libpfm test-threads lint coverage test-cross fuzz-short test-install test-deb test-web \
		$(if $(wildcard $(OUTSIDE)),test-outside) test-biglittle test-counts-lab test-kernels \
		lint-perf test-perf test-perf-versions test-perf-patches test-perf-lab test-stock-perfs

$(UNIT_OBJECTS): OWN_FLAGS = -U_FORTIFY_SOURCE -DTEST_TABLE='"$(TEST_TABLE)"'

$(UNIT): $(UNIT_OBJECTS) $(STATIC)
	$(LINK) $^ $(WRAPPED:%=-Wl,--wrap=%) -lcunit -o $@

$(TEST_TABLE): tests/make_table.py $(GENERATOR)
	rm -rf $(@D)/json
	$(PYTHON) -B tests/make_table.py $(@D)/json
	$(PYTHON) tools/gen-events.py --strict $(@D)/json -o $@ >/dev/null

# localedef warns of, and fails for, the categories left out, but writes the one that is given.
$(LOCALES)/comma/LC_NUMERIC:
	@mkdir -p $(LOCALES)
	printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n' | \
		localedef --quiet $(LOCALE_FLAGS) -c $(LOCALES)/comma || test -f $@

test-unit: $(UNIT) $(TEST_TABLE) $(LOCALES)/comma/LC_NUMERIC
	LOCPATH=$(LOCALES) PPE_LABEL=$(LABEL)unit $(UNIT_RUNNER) $(UNIT) $(SUITE)

# UPDATE=1 rewrites tests/expected/ to what the tool prints now.
test-cli: $(TOOL) $(SHARED) $(EXAMPLES) $(TEST_TABLE)
	PPE_BUILD=$(BUILD) PPE_UPDATE=$(UPDATE) $(PYTHON) -B tests/run.py tests/cli $(LABEL)cli

# Sanitizer runtimes before 2024 crash at start-up where addresses are very widely randomised.
UNRANDOMISED = $(shell setarch -R true 2>/dev/null && echo setarch -R)

test-sanitizers:
	+$(UNRANDOMISED) $(call variant,asan,$(SANITIZE)) test-unit test-cli

test-threads:
	+$(UNRANDOMISED) $(call variant,tsan,-fsanitize=thread) test-unit SUITE=api

coverage:
	[ ! -d $(BUILD)/coverage ] || find $(BUILD)/coverage -name '*.gcda' -delete
	+$(call variant,coverage,--coverage -O0) test-unit test-cli
	gcovr --object-directory $(BUILD)/coverage $(BUILD)/coverage --fail-under-line 95 \
		$(LIB_FOLDERS:%=--filter %/) --gcov-ignore-parse-errors

C_FILES = $(shell git ls-files '*.c' '*.h' 2>/dev/null)
SHELL_FILES = $(shell git grep -lE '^#!/(usr/)?bin/(env )?(ba)?sh' -- . ':!*.md') \
	cli/completion/perf-parse-event.bash tests/lab/models tests/lab/guests \
	tests/vendoring/examples.sh
# How far clang's analyser follows the paths of one function. This is its own default.
TIDY_NODES ?= 225000
TIDY_FOLDER = $(BUILD)/tidy/$(TIDY_NODES)
TIDY = $(patsubst %,$(TIDY_FOLDER)/%,$(filter-out perf/% tests/lab/x86/% tests/oracle/%,$(filter %.c,$(C_FILES))))

lint: $(GRAMMARS:=.h)
	tools/check-layout.py $(LIB_FOLDERS)
	clang-format --dry-run -Werror $(C_FILES)
	ruff check .
	ruff format --check .
	mypy --strict tools tests/bench
	biome ci --error-on-warnings web
	tsc -p web --noEmit
	shellcheck -x $(SHELL_FILES)
	+$(MAKE) $(TIDY)

$(TIDY_FOLDER)/%.c: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- -std=c11 $(INCLUDES) -Wall -Wextra -DTEST_TABLE='""' \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES) \
		-DPPE_INSTALLED_TABLE='""' -DPPE_INSTALLED_MACHINES='""' 2>$@.log || { cat $@.log; exit 1; }
	@touch $@

format:
	clang-format -i $(C_FILES)
	ruff format .
	biome check --write web

# Static programs that run inside a lab. tests/lab/README.md has the variables.
LAB_PROGRAMS := $(BUILD)/tests/lab/guest $(BUILD)/tests/lab/biglittle $(BUILD)/tests/lab/region
LAB_CACHE ?= $(BUILD)/lab
LAB = LAB_CACHE=$(abspath $(LAB_CACHE)) PPE_BUILD=$(BUILD)
for_arm64 = $(MAKE) BUILD=$(BUILD)/arm64 KERNEL_SRC= CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar \
	$(addprefix $(BUILD)/arm64/,$(1))

$(LAB_PROGRAMS): %: %.o $(STATIC)
	$(LINK) -static $^ -o $@

lab-guests: $(BUILD)/tests/lab/guest
	+$(call for_arm64,tests/lab/guest)

$(BUILD)/tests/lab/static-tool: $(CLI_OBJECTS) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) -static $^ -ljansson -o $@

test-counts-lab: lab-guests $(BUILD)/tests/lab/static-tool $(BUILD)/tests/lab/region
	tests/vendoring/cross-root arm64 $(BUILD)/arm64/root libjansson-dev
	+$(call for_arm64,tests/lab/static-tool tests/lab/region) CPPFLAGS='-idirafter $(BUILD)/arm64/root/usr/include' \
		LDFLAGS=-L$(BUILD)/arm64/root/usr/lib/aarch64-linux-gnu
	$(LAB) $(PYTHON) -B tests/lab/counts.py

test-drivers: all lab-guests
	$(LAB) $(PYTHON) -B tests/lab/compare.py $(SEED:%=--seed %) $(PERCENT:%=--percent %) $(MODELS)

test-kernels:
	+for series in 5.10 6.1 6.12 7.3; do \
		LAB_SERIES=$$series $(MAKE) test-drivers PERCENT=$(or $(PERCENT),20) || exit; done

fixtures: all lab-guests
	$(LAB) $(PYTHON) -B tests/lab/record.py $(MODELS)

test-biglittle:
	+$(call for_arm64,tests/lab/biglittle)
	mkdir -p $(BUILD)/arm64/payload
	cp $(BUILD)/arm64/tests/lab/biglittle $(BUILD)/arm64/payload
	echo ./biglittle >$(BUILD)/arm64/payload/run
	for series in 6.1 6.12; do \
		$(LAB) LAB_DEBIAN_SERIES=$$series tests/lab/boot biglittle $(BUILD)/arm64/payload || exit; done

SPY := tests/perf/spy.so
# DEBUG=1 halves the time of the build, and turns perf's assertions on.
PLAIN_PERF_FLAGS := DEBUG=1 \
	$(patsubst %,NO_%=1,LIBELF LIBPYTHON LIBPERL SLANG JVMTI LIBLLVM SHELLCHECK RUST)
ARM64_PERF_FLAGS := ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu- PKG_CONFIG=pkg-config \
	$(PLAIN_PERF_FLAGS) NO_LIBTRACEEVENT=1

$(BUILD)/$(SPY): tests/perf/spy.c
	@mkdir -p $(@D)
	$(COMPILE) -shared -fPIC $< -o $@

arm64-perf: perf
	+$(call for_arm64,lib$(NAME).a $(NAME)-uninstalled.pc)
	LIBPPE=static PERF_MAKE_FLAGS='$(ARM64_PERF_FLAGS)' \
		perf/build.sh $(BUILD)/arm64/perf $(BUILD)/arm64 $(BUILD)/perf/stock

# A run of x86 models alone needs no perf for arm64.
ARM64_MODELS = $(shell tests/lab/boot --list | awk -F'\t' '$$2 == "arm64" { print $$1 }')

test-perf-lab: all perf lab-guests $(BUILD)/$(SPY)
	+$(if $(MODELS),$(if $(filter $(ARM64_MODELS),$(MODELS)),$(MAKE) arm64-perf),$(MAKE) arm64-perf)
	+$(call for_arm64,$(SPY))
	$(LAB) $(PYTHON) -B tests/perf/lab/compare.py $(MODELS)

lint-perf: perf
	tests/perf/lint.sh $(BUILD)/perf

# The events of one series of Linux as its perf has them, for comparing with that perf.
$(BUILD)/linux-%.ppe: $(GENERATOR)
	[ -d $(BUILD)/linux-$* ] || tools/unpack-kernel.sh $* $(BUILD)/linux-$*
	$(PYTHON) tools/gen-events.py --no-corrections $(BUILD)/linux-$* -o $@ 2>$@.log || { cat $@.log; exit 1; }

$(BUILD)/uncorrected.ppe: $(GENERATOR) $(TABLE)
	$(PYTHON) tools/gen-events.py --no-corrections $(EVENT_JSON) -o $@

CONFORMANCE_TABLES := $(BUILD)/uncorrected.ppe $(BUILD)/linux-6.12.ppe

test-conformance: all $(CONFORMANCE_TABLES)
	tests/conformance/check.py $(TOOL)

# Checks against files whose licences keep them out of this repository.
OUTSIDE ?= ../shared

test-outside: all $(CONFORMANCE_TABLES)
	tests/conformance/check.py $(TOOL) --machines $(OUTSIDE)/machines $(OUTSIDE)/conformance/cases/*.jsonl
	tests/perf/compare_headers.py $(TOOL) $(OUTSIDE)/outside/perf-data/*.data
	tests/table/compare_sources.py $(TABLE) $(addprefix $(OUTSIDE)/outside/,intel-perfmon arm-telemetry)

# perf 7.3's own parser and metrics, as a filter and a timer.
ORACLE := $(BUILD)/oracle/oracle
ORACLE_PERF_FLAGS := JEVENTS_ARCH=all BUILD_BPF_SKEL=0 $(patsubst %,NO_%=1,LIBPYTHON LIBPERL SLANG LIBBPF \
	LIBUNWIND LIBDW LIBNUMA LIBLLVM JVMTI LIBPFM4 SHELLCHECK RUST)
oracle: $(ORACLE)

$(BUILD)/oracle/oracle: tests/oracle/oracle.c tests/oracle/build
	@mkdir -p $(BUILD)
	PERF_SERIES=7.3 LIBPPE=none PERF_MAKE_FLAGS='$(ORACLE_PERF_FLAGS)' perf/build.sh $(@D) $(BUILD)
	tests/oracle/build $(@D)/objects $@

# The oldest and the newest perf whose output --counts reads are among these.
PERF_SERIES_RUN := 5.10 6.1 6.12 7.3
STOCK_PERFS := $(PERF_SERIES_RUN:%=$(BUILD)/perf-%/stock-perf)
ARM64_STOCK_PERFS := $(PERF_SERIES_RUN:%=$(BUILD)/arm64/perf-%/stock-perf)

$(STOCK_PERFS): $(BUILD)/perf-%/stock-perf:
	PERF_SERIES=$* LIBPPE=none PERF_MAKE_FLAGS='$(PLAIN_PERF_FLAGS)' perf/build.sh $(@D) $(BUILD)

$(ARM64_STOCK_PERFS): $(BUILD)/arm64/perf-%/stock-perf:
	PERF_SERIES=$* LIBPPE=none PERF_MAKE_FLAGS='$(ARM64_PERF_FLAGS)' perf/build.sh $(@D) $(BUILD)

test-perf-versions: all $(BUILD)/$(SPY) $(BUILD)/perf-6.1/stock-perf $(BUILD)/perf-7.3/stock-perf $(BUILD)/linux-6.1.ppe
	PPE_BUILD=$(BUILD) $(PYTHON) -B tests/run.py tests/perf perf-versions other_versions.py

test-perf-patches: all $(BUILD)/$(NAME)-uninstalled.pc $(BUILD)/$(SPY)
	PERF_MAKE_FLAGS='$(PLAIN_PERF_FLAGS)' PPE_BUILD=$(BUILD) $(PYTHON) -B tests/run.py tests/perf perf-patches each_patch.py

test-stock-perfs: all lab-guests $(BUILD)/$(SPY) $(STOCK_PERFS) $(ARM64_STOCK_PERFS) $(PERF_SERIES_RUN:%=$(BUILD)/linux-%.ppe)
	+$(call for_arm64,$(SPY))
	$(LAB) $(PYTHON) -B tests/perf/stock/compare.py --seed $(or $(SEED),1) $(COUNT:%=--count %) $(MODELS)

test-perf: perf all $(TEST_TABLE) $(BUILD)/$(SPY) $(BUILD)/linux-6.12.ppe
	PPE_BUILD=$(BUILD) $(PYTHON) -B tests/run.py tests/perf perf

$(BUILD)/tests/libpfm/encode: %: %.o
	$(LINK) $^ -lpfm -o $@

test-libpfm: all $(BUILD)/tests/libpfm/encode
	PPE_BUILD=$(BUILD) $(PYTHON) -B tests/run.py tests/libpfm libpfm

test-amalgamation: amalgamation $(TEST_TABLE)
	tests/vendoring/run $(BUILD)/amalgamation $(TEST_TABLE)

# A big-endian target and a 32-bit one. Each has its triplet, its emulator and its byte order.
CROSS_s390x := s390x-linux-gnu qemu-s390x big
CROSS_armhf := arm-linux-gnueabihf qemu-arm little
.PHONY: test-cross-s390x test-cross-armhf
test-cross: test-cross-s390x test-cross-armhf

# qemu-user has no perf_event_open, so live_kernel is left out.
test-cross-s390x test-cross-armhf: TRIPLET = $(word 1,$(CROSS_$*))
test-cross-s390x test-cross-armhf: test-cross-%:
	tests/vendoring/cross-root $* $(BUILD)/$*/root
	+$(MAKE) BUILD=$(BUILD)/$* LABEL=$*- KERNEL_SRC= CC=$(TRIPLET)-gcc AR=$(TRIPLET)-ar CFLAGS=-O1 \
		CPPFLAGS=-I$(BUILD)/$*/root/usr/include LDFLAGS=-L$(BUILD)/$*/root/usr/lib/$(TRIPLET) \
		LOCALE_FLAGS=--$(word 3,$(CROSS_$*))-endian SUITE=-live_kernel \
		UNIT_RUNNER='$(word 2,$(CROSS_$*)) -L $(BUILD)/$*/root' test-unit

# Debian's selenium is for Debian's Python. UPDATE=1 rewrites the screenshot in docs/.
WEB_PYTHON ?= /usr/bin/python3

test-web: all web
	PPE_BUILD=$(BUILD) PPE_UPDATE=$(UPDATE) $(WEB_PYTHON) -B tests/run.py tests/web web

test-table: all
	PPE_BUILD=$(BUILD) $(PYTHON) -B tests/run.py tests/table table

test-install: $(TEST_TABLE)
	PPE_BUILD=$(BUILD) tests/install.sh

test-deb:
	tests/install.sh deb

test-release: all
	PPE_BUILD=$(BUILD) $(PYTHON) -B tests/run.py tests/release release

FUZZERS := $(filter-out common,$(basename $(notdir $(wildcard tests/fuzz/*.c))))
FUZZ_SECONDS ?= 600
FUZZ_LIMIT = -max_total_time=$(FUZZ_SECONDS)
.PHONY: $(FUZZERS:%=run-fuzzer-%)

$(BUILD)/tests/fuzz/%.o: OWN_FLAGS = -DTEST_TABLE='"$(TEST_TABLE)"'

$(FUZZERS:%=$(BUILD)/tests/fuzz/%): %: %.o $(BUILD)/tests/fuzz/common.o $(STATIC)
	$(LINK) -fsanitize=fuzzer $^ -o $@

$(FUZZERS:%=run-fuzzer-%): run-fuzzer-%: $(BUILD)/tests/fuzz/% $(TEST_TABLE)
	$(PYTHON) -B tests/fuzz/seeds.py $* $(TEST_TABLE) $(BUILD)/corpus/$*
	$< $(FUZZ_LIMIT) -timeout=20 -max_len=12000 -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* \
		2>$(BUILD)/$*.log || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

fuzz:
	+$(UNRANDOMISED) $(call variant,fuzz,$(SANITIZE) -fsanitize=fuzzer-no-link) CC=clang \
		FUZZ_LIMIT='$(FUZZ_LIMIT)' $(FUZZERS:%=run-fuzzer-%)

fuzz-short:
	+$(MAKE) fuzz FUZZ_LIMIT='-seed=1 -runs=10000'

BENCH_PROGRAMS := $(BUILD)/tests/bench/measure $(BUILD)/tests/bench/region

$(BENCH_PROGRAMS): %: %.o $(STATIC)
	$(LINK) $^ -o $@

bench: all $(BENCH_PROGRAMS) $(BUILD)/$(SPY)
	$(PYTHON) -B tests/bench/run.py --build $(BUILD) $(addprefix --oracle=,$(wildcard $(ORACLE)))
