/* The options of `count` that say whom to count, and how often to print. */
#ifndef PPE_CLI_COUNT_TARGET_H
#define PPE_CLI_COUNT_TARGET_H

#include "cli/options.h"

struct count_target {
	int *pids;
	size_t pid_count;
	char *cgroup;	 /* its folder */
	double interval; /* seconds, or 0 */
};

/* Exits if the options are wrong. */
struct count_target read_target(const struct settings *settings);
void free_target(struct count_target *target);
/* `child` is the command, which has yet to call exec. */
struct ppe_open_options open_options_for(const struct settings *settings,
					 const struct count_target *target, int child);

#endif
