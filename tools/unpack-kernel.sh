#!/bin/bash
# Unpacks parts of Debian's kernel source into a new folder, whole or not at all:
#
#   tools/unpack-kernel.sh FOLDER [PATTERN...]
#
# It takes linux-source-6.12, or else the newest on offer, and downloads it if it is not installed.
# FOLDER/debian-source names the source package, for Built-Using. With no PATTERN, it unpacks what
# the vendor table is made from.
set -euo pipefail
folder=$1
shift
(($#)) || set -- tools/perf/pmu-events/arch drivers/perf/apple_m1_cpu_pmu.c Makefile

say() {
	echo "kernel source: $*" >&2
}

mkdir -p "$(dirname "$folder")"
work=$(mktemp -d "$(realpath "$folder").XXXXXX")
trap 'rm -rf "$work"' EXIT

# With package lists of its own, since the system may have none and updating them needs root.
apt_options=(-qq -o APT::Sandbox::User="$(id -un)")
offered() {
	apt-cache "${apt_options[@]}" pkgnames linux-source- | grep -E '[0-9]$' | sort -V || true
}

package=linux-source-6.12
if [[ ! -f /usr/src/$package.tar.xz ]]; then
	if ! command -v apt-get >/dev/null; then
		say "this is not Debian, so there is none to download"
		exit 1
	fi
	mkdir -p "$work"/apt/{lists,archives}/partial
	apt_options+=(-o Dir::State::Lists="$work/apt/lists" -o Dir::Cache="$work/apt")
	apt-get "${apt_options[@]}" update
	names=$(offered)
	grep -qxF $package <<<"$names" || package=$(tail -n 1 <<<"$names")
fi
if [[ ! $package ]]; then
	say "no linux-source package is on offer"
	exit 1
fi

# shellcheck disable=SC2016 # dpkg expands these.
source_field='${source:Package} (= ${source:Version})'

tarball() {
	if [[ -f /usr/src/$package.tar.xz ]]; then
		dpkg-query -Wf "$source_field" "$package" >"$work/tree/debian-source" 2>/dev/null || true
		cat "/usr/src/$package.tar.xz"
	else
		say "downloading $package (about 150 MB)"
		(cd "$work" && apt-get "${apt_options[@]}" download "$package" >&2)
		dpkg-deb -W --showformat "$source_field" "$work"/*.deb >"$work/tree/debian-source"
		dpkg-deb --fsys-tarfile "$work"/*.deb | tar -xO --wildcards "*/$package.tar.?z*"
	fi
}

say "unpacking $1${2:+ and more} from $package"
mkdir "$work/tree"
tarball | xz -dT0 | tar -x -C "$work/tree" --no-same-owner --strip-components=1 --wildcards "${@/#/$package/}"
mv "$work/tree" "$folder"
