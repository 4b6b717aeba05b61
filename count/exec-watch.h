/* Notices that the kernel has taken a task's events away, as it does at a set-user-ID exec. */
#ifndef PPE_COUNT_EXEC_WATCH_H
#define PPE_COUNT_EXEC_WATCH_H

#include "base/attr.h"

/* A zeroed one watches nothing. */
struct ppe_exec_watch {
	void *ring;
};

/* Where the kernel refuses the event or its buffer, nothing is watched. */
void ppe_exec_watch_open(struct ppe_exec_watch *watch, int pid);
bool ppe_exec_dropped_events(const struct ppe_exec_watch *watch);
void ppe_exec_watch_close(struct ppe_exec_watch *watch);

#endif
