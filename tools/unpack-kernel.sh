#!/bin/bash
# Unpacks parts of Debian's kernel source into a new folder, whole or not at all:
#
#   tools/unpack-kernel.sh SERIES|newest FOLDER [PATTERN...]
#
# SERIES is such as 6.12. The source is downloaded unless it is installed, from the system's own
# suites or from Debian's other stable ones. FOLDER/debian-source names the source package,
# for Built-Using. With no PATTERN, it unpacks what the vendor table is made from.
set -euo pipefail
series=$1 folder=$2
shift 2
(($#)) || set -- tools/perf/pmu-events drivers/perf/apple_m1_cpu_pmu.c Makefile

say() {
	echo "kernel source: $*" >&2
}

mkdir -p "$(dirname "$folder")"
work=$(mktemp -d "$(realpath "$folder").XXXXXX")
trap 'rm -rf "$work"' EXIT

# With package lists of its own, since the system may have none and updating them needs root.
mkdir -p "$work"/apt/{lists,archives}/partial
apt_options=(-qq -o APT::Sandbox::User="$(id -un)" -o Dir::State::Lists="$work/apt/lists"
	-o Dir::Cache="$work/apt")

# The mirror is the one that the system uses. Another distribution has none, and keeps to its own.
add_stable_suites() {
	local keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror suite
	local suites=(stable stable-backports)
	[[ $series == newest ]] || suites+=(oldstable oldoldstable)
	# shellcheck disable=SC2016 # apt expands it.
	mirror=$(apt-get "${apt_options[@]}" indextargets --format '$(REPO_URI)' 'Origin: Debian' \
		'Label: Debian' | sed -n 1p)
	[[ $mirror && -f $keyring ]] || return 0
	cat /etc/apt/sources.list >"$work/apt/sources.list" 2>/dev/null || true
	for suite in "${suites[@]}"; do
		printf '\ndeb [signed-by=%s] %s %s main\n' $keyring "$mirror" "$suite"
	done >>"$work/apt/sources.list"
	# A system that has these suites already may name another key for them, which apt refuses.
	if apt-get "${apt_options[@]}" -o Dir::Etc::SourceList="$work/apt/sources.list" update 2>/dev/null; then
		apt_options+=(-o Dir::Etc::SourceList="$work/apt/sources.list")
	else
		say "cannot read Debian's stable suites, so only the system's own are used"
	fi
}

list_offered() {
	if command -v apt-get >/dev/null; then
		apt-get "${apt_options[@]}" update >&2 || true
		if [[ $series == newest ]] || ! apt-cache "${apt_options[@]}" show "linux-source-$series" &>/dev/null; then
			add_stable_suites
		fi
		apt-cache "${apt_options[@]}" pkgnames linux-source- >>"$work/offered"
	fi
	find /usr/src -maxdepth 1 -name 'linux-source-*.tar.xz' -printf '%f\n' 2>/dev/null |
		sed 's/.tar.xz$//' >>"$work/offered" || true
}

package=linux-source-$series
if [[ ! -f /usr/src/$package.tar.xz ]]; then
	list_offered
	[[ $series != newest ]] || package=$(grep -E '[0-9]$' "$work/offered" | sort -V | tail -n 1 || true)
	if [[ ! $package ]] || ! grep -qxF "$package" "$work/offered"; then
		say "no ${package:-linux-source} package is on offer here"
		exit 1
	fi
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
