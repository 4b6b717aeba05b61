/* Chooses the machine for a log, when the user has named none. */
#ifndef PPE_CLI_LOG_MACHINE_H
#define PPE_CLI_LOG_MACHINE_H

#include "cli/options.h"

/* Sets PPE_DECODE_STAND_IN in `flags` if it only resembles the machine that made the log. */
struct ppe_machine *open_machine_for_log(const struct settings *settings, const struct ppe_log *log,
					 uint64_t *flags);

#endif
