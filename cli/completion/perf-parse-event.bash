# Bash completion for perf-parse-event. PMUs, events and terms come from the machine.
# shellcheck shell=bash

_perf_parse_event() {
	# Bash splits words at ':' and '=', so the line is read afresh.
	local line=${COMP_LINE:0:COMP_POINT} words word previous='' machine=() i
	read -ra words <<<"$line"
	[[ $line == *[[:space:]] ]] && words+=('')
	word=${words[-1]#[\'\"]}
	((${#words[@]} > 1)) && previous=${words[-2]}
	for ((i = 1; i < ${#words[@]} - 1; i++)); do
		[[ ${words[i]} == --machine ]] && machine=(--machine "${words[i + 1]/#\~/$HOME}")
		[[ ${words[i]} == --machine=* ]] && machine=("${words[i]}")
	done

	COMPREPLY=()
	case $previous in
	--machine | --events | --from | --counts | --metric-file | -o)
		[[ $previous$word == --machine@* ]] &&
			mapfile -t COMPREPLY < <(compgen -W "$("${words[0]}" machines --names 2>/dev/null)" -- "$word")
		compopt -o default 2>/dev/null
		return
		;;
	-M | --metrics)
		mapfile -t COMPREPLY < <("${words[0]}" list "${machine[@]}" --metrics --names 2>/dev/null |
			awk -v word="$word" 'BEGIN { match(word, /[^,]*$/) }
				index($0, substr(word, RSTART)) == 1 || !RLENGTH { print substr(word, 1, RSTART - 1) $0 }')
		return
		;;
	--pmu | --cputype)
		mapfile -t COMPREPLY < <("${words[0]}" list "${machine[@]}" --pmus --names --pmu "$word*" 2>/dev/null)
		return
		;;
	esac
	if [[ $word == -* ]]; then
		mapfile -t COMPREPLY < <("${words[@]:0:${#words[@]} > 2 ? 2 : 1}" --help 2>/dev/null |
			grep -oE -- '--[a-z][a-z-]+' | sort -u | grep -F -- "$word")
		return
	fi

	# Bash replaces only what follows the last ':' or '=' outside quotes.
	local kept=''
	[[ ${words[-1]} != [\'\"]* && $word == *[:=]* ]] && kept=${word%"${word##*[:=]}"}
	mapfile -t COMPREPLY < <("${words[0]}" complete "${machine[@]}" -- "$word" 2>/dev/null)
	COMPREPLY=("${COMPREPLY[@]#"$kept"}")
	((${#words[@]} == 2)) &&
		mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W 'capture count decode fix lint list machines perf plan' -- "$word")
	compopt -o nospace 2>/dev/null
	return 0
}

complete -F _perf_parse_event perf-parse-event
