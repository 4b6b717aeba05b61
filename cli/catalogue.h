/* The snapshots that come with the program, which @NAME stands for. */
#ifndef PPE_CLI_CATALOGUE_H
#define PPE_CLI_CATALOGUE_H

#include "cli/program.h"

/* All but the name are from the lines at the top of its file, and are "" if it has no such line. */
struct entry {
	char *name, *about, *kernel, *reconstructed;
	char *cpuids; /* globs, with spaces between them */
};

struct catalogue {
	struct entry *entries; /* by name */
	size_t count;
};

struct catalogue read_catalogue(void);
/* Empty for a program that was copied away from its catalogue. */
struct catalogue read_catalogue_if_any(void);
void free_catalogue(struct catalogue catalogue);

/* The file that a --machine stands for, or NULL if it is no @NAME. An unknown name is fatal. */
char *catalogue_path(const char *machine);
/* The name of the entry that stands for this CPU, or NULL. */
char *entry_for_cpu(const char *cpuid);
/* `cpuid` may leave the stepping out. `host` may be NULL. */
bool is_same_cpu(const char *host, const char *cpuid);

#endif
