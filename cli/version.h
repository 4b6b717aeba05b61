/* --version: the library's, and what its vendor table was made from. */
#ifndef PPE_CLI_VERSION_H
#define PPE_CLI_VERSION_H

#include "cli/options.h"

void print_version(const struct settings *settings);

#endif
