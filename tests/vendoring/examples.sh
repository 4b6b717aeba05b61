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

run_example() {
	case ${1##*/} in
	# tests/release also runs the example of 0.2.0, which names the PMU.
	count-self) expect '(^page-faults:u| on software): [0-9.]*[1-9]' "$1" ;;
	explain-open) expect 'inherit must be the same' "$1" ;;
	profile) expect '^[1-9][0-9]* samples, 0 lost' profile_a_busy_shell "$1" ;;
	*) echo "FAIL: nothing checks $1" && exit 1 ;;
	esac
}

# try_examples SOURCE_FOLDER OUTPUT_FOLDER 'COMPILER AND FLAGS' LINKER_ARGUMENT...
try_examples() {
	local source program
	for source in "$1"/*.c; do
		program=$2/$(basename "$source" .c)
		$3 -Wall -Wextra -Werror "$source" -x none "${@:4}" -o "$program"
		run_example "$program"
	done
}
