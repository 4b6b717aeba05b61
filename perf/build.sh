#!/bin/bash
# Builds a perf that parses events with the library, in a copy of perf's sources:
#
#   perf/build.sh OUT STATIC_LIBRARY [KERNEL_TREE]
#
# Leaves OUT/perf, and beside it OUT/stock-perf for comparison. Without a tree, it takes Debian's.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
out=$(realpath -m "$1") library=$(realpath "$2") tree=${3:+$(realpath -m "$3")}
source=$out/source
util=$source/tools/perf/util
parts=(Makefile tools scripts include/uapi arch/arm64/tools arch/arm64/include/uapi kernel/bpf)

fail() {
	echo "make perf: $*" >&2
	exit 1
}

version_of() {
	[[ -f $1/Makefile && -d $1/tools/perf ]] || fail "$1 is not a kernel tree with tools/perf"
	local version
	version=$(sed -n 's/^\(VERSION\|PATCHLEVEL\) *= *//p' "$1/Makefile" | paste -sd.)
	case $version in
	6.12) echo 612 ;;
	7.3) echo 703 ;;
	*) fail "$1 is Linux ${version:-of no known version}; the adapter supports 6.12 and 7.3" ;;
	esac
}

copy_sources() {
	rm -rf "$out"
	mkdir -p "$out"
	if [[ $tree ]]; then
		echo "make perf: copying perf's sources from $tree" >&2
		mkdir "$source"
		tar -C "$tree" -c --ignore-failed-read --exclude=tools/testing "${parts[@]}" | tar -C "$source" -x
		chmod -R u+w "$source"
	else
		"$here/../tools/unpack-kernel.sh" "$source" "${parts[@]}"
	fi
}

# Minimal, unless you set PERF_MAKE_FLAGS to choose perf's features yourself.
build() {
	local flags=(BUILD_BPF_SKEL=0 NO_{LIBPYTHON,LIBPERL,SLANG,LIBBPF,LIBUNWIND,LIBDW,LIBNUMA,LIBLLVM,JVMTI,LIBPFM4,SHELLCHECK,RUST}"=1")
	[[ ! ${PERF_MAKE_FLAGS+set} ]] || read -ra flags <<<"$PERF_MAKE_FLAGS"
	mkdir -p "$out/objects"
	env -u MAKEFLAGS -u MAKELEVEL -u CFLAGS -u VERSION \
		make -C "$source/tools/perf" O="$out/objects" -j"$(nproc)" WERROR=0 "${flags[@]}" perf \
		>"$out/build.log" 2>&1 || {
		grep -E -A6 'error|\*\*\*' "$out/build.log" | head -n 60 >&2
		fail "see $out/build.log; 'tools/bootstrap.sh perf' installs what perf needs"
	}
	cp --remove-destination "$out/objects/perf" "$1"
}

# change FILE SED_COMMAND: a change that finds nothing to change means an unknown perf.
change() {
	cp "$1" "$1.stock"
	sed -i "$2" "$1"
	! cmp -s "$1" "$1.stock" || fail "$1 is not as expected: nothing matches '$2'"
	rm "$1.stock"
}

# These are all the changes to perf's own files.
patch_perf() {
	change "$util/parse-events.c" 's|^int __parse_events(|#include "ppe/adapter.h"\n__maybe_unused static int stock_parse_events(|'
	change "$util/parse-events.c" 's|__parse_events(\*args->evlistp|ppe_parse_user_events(*args->evlistp|'
	((version < 703)) || change "$util/evlist.c" 's|"%s/cycles/%s"|"%s/hw:cycles/%s"|'
	echo 'perf-util-y += ppe/provider.o' >>"$util/Build"
	echo "LIBS += \$(src-perf)/util/ppe/library.a" >>"$source/tools/perf/Makefile.perf"
}

[[ ! $tree ]] || version_of "$tree" >/dev/null
if [[ $(cat "$out/origin" 2>/dev/null) != "${tree:-Debian}" ]]; then
	copy_sources
	version=$(version_of "$source")
	echo "make perf: building stock perf; this takes a few minutes" >&2
	build "$out/stock-perf"
	patch_perf
	mkdir "$util/ppe"
	echo "#define PPE_PERF_VERSION $version" >"$util/ppe/ppe-version.h"
	echo "${tree:-Debian}" >"$out/origin"
fi
cp -u "$here"/*.[ch] "$here/../include/perf-parse-event.h" "$util/ppe/"
cp "$library" "$util/ppe/library.a"
rm -f "$out/objects/perf"
build "$out/perf"
echo "make perf: built $out/perf" >&2
