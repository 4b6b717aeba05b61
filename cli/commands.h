/* The commands, each of which has a file. */
#ifndef PPE_CLI_COMMANDS_H
#define PPE_CLI_COMMANDS_H

#include "cli/options.h"

extern const struct command resolve_command, plan_command, count_command, capture_command,
	list_command, decode_command, fix_command, machines_command, complete_command, lint_command,
	perf_command;

#endif
