# Builds the examples and runs them. It is for other scripts to source.
# shellcheck shell=bash

expect() {
	local pattern=$1 output
	shift
	output=$("$@" 2>&1) || true
	grep -qE -- "$pattern" <<<"$output" || {
		printf 'FAIL: %s\nwanted %s in:\n%s\n' "$*" "$pattern" "$output"
		exit 1
	}
}

profile_a_busy_shell() {
	timeout 60 sh -c 'echo $$; while :; do :; done' | {
		read -r pid
		"$1" "$pid" || true
		kill "$pid"
	}
}

# try_examples SOURCE_FOLDER OUTPUT_FOLDER 'COMPILER AND FLAGS' LINKER_ARGUMENT...
try_examples() {
	local source program
	for source in "$1"/*.c; do
		program=$2/$(basename "$source" .c)
		$3 -Wall -Wextra -Werror "$source" -x none "${@:4}" -o "$program"
		case ${program##*/} in
		count-self) expect ' on software: [0-9.]*[1-9]' "$program" ;;
		explain-open) expect 'inherit must be the same' "$program" ;;
		profile) expect '^[1-9][0-9]* samples, 0 lost' profile_a_busy_shell "$program" ;;
		*) echo "FAIL: nothing checks $source" && exit 1 ;;
		esac
	done
}
