#!/bin/bash
# Installs from a clone of the committed tree, by `make install` and from the Debian packages,
# deletes the clone, and uses what was installed. The packages need root; they are removed again.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
packages=(perf-parse-event perf-parse-event-data libperf-parse-event-dev libperf-parse-event1)
installed=
trap '[[ ! $installed ]] || dpkg --purge "${packages[@]}" >/dev/null; rm -rf "$work"' EXIT
machine=$PWD/tests/fixtures/sysfs-trees/icelake.txt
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

use() {
	local prefix=$1 zsh_folder=$2 compiler flags
	local line="$prefix/bin/perf-parse-event --machine $machine"
	expect config=0x20d1 "$prefix/bin/perf-parse-event" --machine "$machine" mem_load_retired.l3_miss
	expect 'generic-unmapped' sh -c "'$prefix/bin/perf-parse-event' --machine @zen4 LLC-loads 2>&1"
	expect '^@sapphirerapids ' "$prefix/bin/perf-parse-event" machines
	read -ra flags < <(pkg-config --cflags --libs perf-parse-event)
	for compiler in 'cc -x c' 'c++ -x c++'; do
		try_examples "$prefix/share/doc/perf-parse-event/examples" "$work" "$compiler" "${flags[@]}"
	done
	# Only a library that has found its table knows where this event belongs.
	expect 'other CPUs|core PMU' "$work/count-self" pm_run_cyc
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

git clone -q "file://$PWD" "$work/clone"
if [[ -d build/pmu-events ]]; then
	mkdir "$work/clone/build"
	cp -r build/pmu-events "$work/clone/build/"
fi
"$work/clone/tools/bootstrap.sh"
# An install to a prefix of one's own must not touch the system's loader cache.
mkdir "$work/spy"
printf '#!/bin/sh\necho "FAIL: ldconfig was run" >&2\nexit 1\n' >"$work/spy/ldconfig"
chmod +x "$work/spy/ldconfig"
PATH=$work/spy:$PATH make -s -C "$work/clone" install PREFIX="$work/prefix"
PATH=$work/spy:$PATH make -s -C "$work/clone" install PREFIX=/opt/staged DESTDIR="$work/stage"
make -s -C "$work/clone" deb >"$work/deb.log" 2>&1 || {
	tail -n 30 "$work/deb.log"
	exit 1
}
mv "$work"/clone/build/deb/*.{deb,changes,buildinfo} "$work/"
rm -rf "$work/clone"

expect '^/opt/staged/lib$' pkg-config --variable=libdir "$work/stage/opt/staged/lib/pkgconfig/perf-parse-event.pc"
expect 'ppe_resolve' man -M "$work/prefix/share/man" 3 libperf-parse-event
for function in $(nm -D "$work/prefix/lib/libperf-parse-event.so" | sed -n 's/.* T \(ppe_\w*\).*/\1/p'); do
	expect "fB$function.fR\(" cat "$(man -w -M "$work/prefix/share/man" 3 "$function")"
done
PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig LD_LIBRARY_PATH=$work/prefix/lib use "$work/prefix" site-functions
echo "make install: works"

lintian --allow-root --fail-on error "$work"/*.changes
expect '^linux.* \(= [0-9]' dpkg-deb -f "$work"/perf-parse-event-data_*.deb Built-Using
if dpkg-deb -c "$work"/libperf-parse-event1_*.deb | grep share/perf-parse-event; then
	echo "FAIL: two versions of the shared library could not be installed together"
	exit 1
fi

if ((EUID != 0)) || dpkg -s "${packages[@]}" >/dev/null 2>&1; then
	echo "skipped trying the packages: that needs root, and them not installed already"
	[[ ! ${PPE_NO_SKIPS:-} ]]
	exit
fi
installed=yes
dpkg -i "$work"/{perf-parse-event,perf-parse-event-data,libperf-parse-event-dev,libperf-parse-event1}_*.deb >/dev/null
use /usr vendor-completions
echo "packages: work"
