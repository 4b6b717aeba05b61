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
	local source
	for source in "$1"/*.c; do
		$3 -Wall -Wextra -Werror "$source" -x none "${@:4}" -o "$2/$(basename "$source" .c)"
	done
	expect 'page-faults:u on software: [1-9]' "$2/count-self"
	expect 'inherit must be the same' "$2/explain-open"
	expect '^[1-9][0-9]* samples, 0 lost' profile_a_busy_shell "$2/profile"
}
