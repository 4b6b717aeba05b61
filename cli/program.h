/* What every file of the tool has. The tool uses the library's public header alone. */
#ifndef PPE_CLI_PROGRAM_H
#define PPE_CLI_PROGRAM_H

#include "perf-parse-event.h"

#define PROGRAM "perf-parse-event"
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum exit_status { EXIT_RESOLVED, EXIT_REJECTED, EXIT_TROUBLE };

#endif
