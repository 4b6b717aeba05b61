/* A --machine that names a folder of snapshots stands for each of them. */
#ifndef PPE_CLI_MACHINE_FOLDER_H
#define PPE_CLI_MACHINE_FOLDER_H

#include "cli/options.h"

/* Sets the `machines` and `cpuids` of `expanded`. Returns whether one was such a folder. */
bool expand_folders(const struct settings *given, struct settings *expanded);
void free_expanded(const struct settings *expanded);

#endif
