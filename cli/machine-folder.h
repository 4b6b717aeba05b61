/* A --machine that names a folder of snapshots stands for each of them. */
#ifndef PPE_CLI_MACHINE_FOLDER_H
#define PPE_CLI_MACHINE_FOLDER_H

#include "cli/options.h"

/* Returns whether one of the paths was such a folder. */
bool expand_folders(const struct strings *paths, struct strings *expanded);
void free_expanded(struct strings expanded);

#endif
