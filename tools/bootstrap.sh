#!/bin/bash
# Installs the Debian packages that are missing, unpacks the vendor event JSON, and builds.
#
#   tools/bootstrap.sh [--no-table] [web] [browser] [test] [lint] [lab] [perf] [install] [package]
#                      [vendoring] [release] [fuzz] [bench]
#
# Each word adds the packages that those make targets need. KERNEL_SRC names a kernel tree to
# take the JSON from.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(gcc libc6-dev make libjansson-dev python3 xz-utils)
# The archive of `make dist` has their output.
[[ -d generated ]] || packages+=(flex bison)
table=yes
for word; do
	case $word in
	--no-table) table= ;;
	web) packages+=(emscripten node-typescript) ;;
	browser) packages+=(chromium chromium-driver python3-selenium fonts-dejavu-core) ;;
	test) packages+=(libcunit1-dev binutils locales linux-perf strace) ;;
	lint) packages+=(clang-format clang-tidy mypy shellcheck gcovr git libpfm4-dev node-typescript) ;;
	lab | biglittle)
		packages+=(qemu-system-arm qemu-system-x86 device-tree-compiler cpio busybox-static bc libelf-dev)
		packages+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross)
		;;
	perf)
		packages+=(g++ pkg-config libelf-dev libtraceevent-dev liblzma-dev libssl-dev zlib1g-dev)
		packages+=(python3-dev python3-setuptools patch git linux-perf)
		;;
	install) packages+=(g++ clang musl-tools cmake pkg-config git zsh man-db) ;;
	package) packages+=(build-essential debhelper cmake pkg-config git zsh man-db lintian) ;;
	vendoring)
		packages+=(g++ clang musl-tools qemu-user libpfm4-dev libcunit1-dev locales)
		packages+=(gcc-s390x-linux-gnu libc6-dev-s390x-cross gcc-arm-linux-gnueabihf libc6-dev-armhf-cross)
		;;
	release) packages+=(git) ;;
	fuzz) packages+=(clang libclang-rt-dev) ;;
	bench) packages+=(libpfm4-dev time) ;;
	*)
		sed -n '2,8s/^# \?//p' tools/bootstrap.sh >&2
		exit 2
		;;
	esac
done

say() {
	echo "bootstrap: $*" >&2
}

install_missing() {
	local missing=() package sudo=()
	if ! command -v apt-get >/dev/null; then
		say "this is not Debian; if the build fails, install your system's equivalents of:"
		say "  ${packages[*]}"
		return
	fi
	for package in "${packages[@]}"; do
		[[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
			missing+=("$package")
	done
	((${#missing[@]})) || return 0
	((EUID == 0)) || sudo=(sudo)
	if ((EUID != 0)) && ! command -v sudo >/dev/null; then
		say "there is no sudo; as root, run: apt-get install ${missing[*]}"
		exit 1
	fi
	say "installing ${missing[*]}"
	"${sudo[@]}" apt-get -qq update
	"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

install_missing
if [[ $table && ! ${KERNEL_SRC:-} && ! -f build/pmu-events/tools/perf/pmu-events/Build ]]; then
	rm -rf build/pmu-events.new
	if tools/unpack-kernel.sh newest build/pmu-events.new; then
		rm -rf build/pmu-events build/events.ppe
		mv build/pmu-events.new build/pmu-events
	else
		say "going on without; for the vendors' events, run: make KERNEL_SRC=KERNEL_TREE"
	fi
fi
say "building"
make -s -j"$(nproc)" >&2
