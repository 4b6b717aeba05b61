/* Finds the data that comes with the program. */
#ifndef PPE_CLI_INSTALLED_H
#define PPE_CLI_INSTALLED_H

/* Beside this program, or in the prefix that it was installed or moved to. Else NULL. */
char *near_program(const char *name);

#endif
