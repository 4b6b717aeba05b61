#!/bin/bash
# Unpacks parts of Debian's kernel source into a new folder, whole or not at all:
#
#   tools/unpack-kernel.sh FOLDER PATTERN...
#
# It takes linux-source-6.12, or else the newest on offer, and downloads it if it is not installed.
set -euo pipefail
folder=$1
shift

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

tarball() {
	if [[ -f /usr/src/$package.tar.xz ]]; then
		cat "/usr/src/$package.tar.xz"
	else
		say "downloading $package (about 150 MB)"
		(cd "$work" && apt-get "${apt_options[@]}" download "$package" >&2)
		dpkg-deb --fsys-tarfile "$work"/*.deb | tar -xO --wildcards "*/$package.tar.?z*"
	fi
}

say "unpacking $1${2:+ and more} from $package"
mkdir "$work/tree"
tarball | xz -dT0 | tar -x -C "$work/tree" --no-same-owner --strip-components=1 --wildcards "${@/#/$package/}"
mv "$work/tree" "$folder"
