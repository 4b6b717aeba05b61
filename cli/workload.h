/* What `count` waits for: a command that it runs, or else running processes or Ctrl-C. */
#ifndef PPE_CLI_WORKLOAD_H
#define PPE_CLI_WORKLOAD_H

#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>

struct workload {
	pid_t child; /* 0 without a command */
	int go;	     /* a byte here lets it exec; closing this makes it exit */
	int failed;  /* gives the errno if exec fails */
	sigset_t blocked_in_poll;
	struct pollfd *watched; /* one for each process that is waited for */
	size_t watched_count, running;
	int exit_status;
	struct rusage usage;
};

/* A command is left waiting before its exec. `argv` is NULL if there is none. */
void prepare_workload(struct workload *workload, char *const *argv);
/* Without a command, the workload ends when all of these have. Returns 0 or an errno. */
int watch_processes(struct workload *workload, const int *pids, size_t count);
/* Returns exec's errno, or 0. */
int start_workload(struct workload *workload);
/* Returns whether it has ended. A negative number of seconds is no limit. */
bool wait_for_workload(struct workload *workload, double seconds);
/* A command that was not started never runs. One that was is waited for. */
void end_workload(struct workload *workload);

#endif
