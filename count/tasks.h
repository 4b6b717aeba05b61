/* Whom the events count: a task, the threads of running processes, or a cgroup. */
#ifndef PPE_COUNT_TASKS_H
#define PPE_COUNT_TASKS_H

#include "count/counters.h"

/* Lists the tasks afresh. Returns whether there is one that the list before did not have. */
bool ppe_find_tasks(struct ppe_counters *counters);
void ppe_open_cgroup(struct ppe_counters *counters);
void ppe_close_cgroup(struct ppe_counters *counters);

#endif
