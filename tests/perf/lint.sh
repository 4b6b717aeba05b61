#!/bin/bash
# Lints the adapter where perf/build.sh compiled it, with the flags that perf gave each file. perf's
# files that the series changes must compile without a warning, with the switch on and off.
#
#   tests/perf/lint.sh OUT
set -euo pipefail
root=$(dirname "$(realpath "$0")")/../..
out=$(realpath "$1")

# The recorded command is quoted for the shell, and its # is escaped for make.
flags_of() {
	sed -n 's/[$](pound)/#/g; /^cmd_/p' "$out/objects/$(dirname "$1")/.$(basename "$1" .c).o.cmd" |
		xargs printf '%s\n' | grep -E "$2"
}

cd "$out/source/tools/perf"
sed -n 's|^+++ b/tools/perf/\(.*\.c\)$|\1|p' "$out"/patches/*.patch | sort -u | while read -r file; do
	# It may be for a feature that this build leaves out.
	[[ $file == util/libppe/* || -f $out/objects/${file%.c}.o ]] || continue
	mapfile -t flags < <(flags_of "$file" '^-(D|I|std|f|O)')
	mapfile -t warnings < <(flags_of "$file" '^-W[^,]*$')
	compile=(gcc -Wall -Wextra "${flags[@]}" "${warnings[@]}" -Werror -fsyntax-only "$file")
	"${compile[@]}"
	if [[ $file == util/libppe/* ]]; then
		clang-tidy --quiet --config-file="$root/.clang-tidy" --header-filter=libppe/ "$file" -- \
			"${flags[@]}" -Wall -Wextra 2>"$out/lint.log"
	else
		"${compile[@]}" -UHAVE_LIBPPE_SUPPORT
	fi
done
