#!/bin/bash
# Installs from a clone of the committed tree and from its archive, deletes them, uses what was
# installed, and uninstalls it.
#
#   tests/install.sh [deb]
#
# With `deb` it tries the Debian packages instead. That needs root; they are removed again.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
packages=(perf-parse-event perf-parse-event-data libperf-parse-event-dev libperf-parse-event1)
installed=
trap '[[ ! $installed ]] || dpkg --purge "${packages[@]}" >/dev/null; rm -rf "$work"' EXIT
machine=$PWD/tests/fixtures/sysfs-trees/icelake.txt
test_table=${PPE_BUILD:-build}/tests/events.ppe
unset MAKEFLAGS MAKELEVEL

# shellcheck source=tests/vendoring/examples.sh
source tests/vendoring/examples.sh

bash_completes() {
	# shellcheck disable=SC2016 # The inner shell expands these.
	bash -c 'source "$1"; COMP_LINE=$2 COMP_POINT=${#2}; _perf_parse_event; echo "${COMPREPLY[@]}"' - "$@"
}

zsh_completes() {
	# shellcheck disable=SC2016
	zsh -fc 'compadd() { print -l -- $found; }; words=(${=2}); CURRENT=$#words PREFIX=$words[-1]
		() { source $1; } $1' - "$@"
}

build_examples() {
	local prefix=$1 compiler flags program
	local examples=$prefix/share/doc/perf-parse-event/examples
	read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs perf-parse-event)
	for compiler in 'cc -x c' 'c++ -x c++'; do
		LD_LIBRARY_PATH=$prefix/lib try_examples "$examples" "$work" "$compiler" "${flags[@]}"
	done
	rm -rf "$work/cmake"
	cmake -S "$examples" -B "$work/cmake" -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
	cmake --build "$work/cmake" >/dev/null
	for program in "$examples"/*.c; do
		run_example "$work/cmake/$(basename "$program" .c)"
	done
}

use() {
	local prefix=$1 zsh_folder=$2
	local line="$prefix/bin/perf-parse-event --machine $machine"
	expect config=0x20d1 "$prefix/bin/perf-parse-event" --machine "$machine" mem_load_retired.l3_miss
	expect 'generic-unmapped' sh -c "'$prefix/bin/perf-parse-event' --machine @zen4 LLC-loads 2>&1"
	expect '^@sapphirerapids ' "$prefix/bin/perf-parse-event" machines
	build_examples "$prefix"
	tests/check-links.py "$prefix/share/doc/perf-parse-event"
	# Only a library that has found its table knows where this event belongs.
	expect 'other CPUs|core PMU' "$work/cmake/count-self" pm_run_cyc
	expect 'config=0x8d' "$prefix/bin/perf-parse-event" --machine @apple-m1 apple_firestorm_pmu/inst_branch/
	expect 'made from: Linux [0-9]' "$prefix/bin/perf-parse-event" --version
	expect 'GNU General Public' cat "$prefix"/share/perf-parse-event/NOTICE
	# The installed generator keeps what the installed table has.
	mkdir -p "$work/new/x86/cpu"
	echo GenuineIntel-6-7E,v1,cpu,core >"$work/new/x86/mapfile.csv"
	echo '[{"EventName": "NEW", "EventCode": "0x12"}]' >"$work/new/x86/cpu/events.json"
	"$prefix/bin/gen-events.py" --extend "$work/new" -o "$work/events.ppe" >/dev/null
	expect config=0x20d1 "$prefix/bin/perf-parse-event" -v --events "$work/events.ppe" \
		--machine "$machine" new,mem_load_retired.l3_miss
	expect 'cpu/umask=' bash_completes "$prefix/share/bash-completion/completions/perf-parse-event" "$line cpu/um"
	expect 'cs,cstate_pkg/' zsh_completes "$prefix/share/zsh/$zsh_folder/_perf-parse-event" "$line cs,cstate_p"
}

# spy NAME FOLDER puts a program there that fails the test if it is run.
spy() {
	mkdir -p "$2"
	printf '#!/bin/sh\necho "FAIL: %s was run" >&2\nexit 1\n' "$1" >"$2/$1"
	chmod +x "$2/$1"
}

# The table is not in the repository. Any that this checkout has made will do.
bootstrap() {
	if [[ -d build/pmu-events ]]; then
		mkdir -p "$1/build"
		cp -r build/pmu-events "$1/build/"
	fi
	"$1/tools/bootstrap.sh"
}

check_manuals() {
	local function
	expect 'ppe_resolve' man -M "$1/share/man" 3 libperf-parse-event
	for function in $(nm -D "$1/lib/libperf-parse-event.so" | sed -n 's/.* T \(ppe_\w*\).*/\1/p'); do
		expect "fB$function.fR\(" cat "$1/share/man/man3/$function.3"
	done
}

check_moved_prefix() {
	local moved=$work/moved
	mv "$1" "$moved"
	build_examples "$moved"
	test -f "$(pkg-config --variable=table "$moved/lib/pkgconfig/perf-parse-event.pc")"
	rm -rf "$work/cmake"
	cmake -S tests/vendoring -B "$work/cmake" -DCMAKE_PREFIX_PATH="$moved" >/dev/null
	cmake --build "$work/cmake" >/dev/null
	expect '^core 0x20d1$' "$work/cmake/embedded" "$machine" mem_load_retired.l3_miss
	mv "$moved" "$1"
}

check_uninstall() {
	local own=$2/share/perf-parse-event/machines/own.txt
	touch "$own"
	make -s -C "$1" uninstall PREFIX="$2"
	diff <(find "$2" ! -type d) <(echo "$own")
	rm -r "$2"
}

try_source() {
	local source=$1 prefix=$work/prefix
	bootstrap "$source"
	make -s -C "$source" install PREFIX="$prefix"
	make -s -C "$source" amalgamation
	cp -r "$source/build/amalgamation" "$source-amalgamation"
	# What was installed must need nothing of its source, and uninstalling must need no build.
	rm -rf "$source/build"
	mv "$source" "$work/gone"
	check_manuals "$prefix"
	use "$prefix" site-functions
	check_moved_prefix "$prefix"
	check_uninstall "$work/gone" "$prefix"
	rm -rf "$work/gone"
	echo "install from the ${source##*/}: works"
}

try_packages() {
	bootstrap "$work/clone"
	make -s -C "$work/clone" deb >"$work/deb.log" 2>&1 || {
		tail -n 30 "$work/deb.log"
		exit 1
	}
	mv "$work"/clone/build/deb/*.{deb,changes,buildinfo} "$work/"
	rm -rf "$work/clone"
	lintian --allow-root --fail-on error "$work"/*.changes
	expect '^linux.* \(= [0-9]' dpkg-deb -f "$work"/perf-parse-event-data_*.deb Built-Using
	if dpkg-deb -c "$work"/libperf-parse-event1_*.deb | grep share/perf-parse-event; then
		echo "FAIL: two versions of the shared library could not be installed together"
		exit 1
	fi
	if ((EUID != 0)) || dpkg -s "${packages[@]}" >/dev/null 2>&1; then
		echo "skipped trying the packages: that needs root, and them not installed already"
		[[ ! ${PPE_NO_SKIPS:-} ]]
		return
	fi
	installed=yes
	dpkg -i "$work"/{perf-parse-event,perf-parse-event-data,libperf-parse-event-dev,libperf-parse-event1}_*.deb >/dev/null
	use /usr vendor-completions
	echo "packages: work"
}

git clone -q "file://$PWD" "$work/clone"
if [[ ${1:-} == deb ]]; then
	try_packages
	exit
fi

# An install to a prefix of one's own must not touch the system's loader cache.
spy ldconfig "$work/spies"
export PATH=$work/spies:$PATH CFLAGS=-O0
mkdir "$work/archive"
tar -xf "$work/clone/$(make -s -C "$work/clone" dist)" -C "$work/archive" --strip-components=1
try_source "$work/clone"
spy flex "$work/spies"
spy bison "$work/spies"
make -s -j"$(nproc)" -C "$work/archive" install PREFIX=/opt/staged DESTDIR="$work/stage"
test -x "$work/stage/opt/staged/bin/perf-parse-event"
make -s -C "$work/archive" uninstall PREFIX=/opt/staged DESTDIR="$work/stage"
diff /dev/null <(find "$work/stage" ! -type d)
try_source "$work/archive"
diff -r "$work/clone-amalgamation" "$work/archive-amalgamation"
tests/vendoring/run "$work/archive-amalgamation" "$test_table"
