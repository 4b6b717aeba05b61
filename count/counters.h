/* Events that are open in the kernel. */
#ifndef PPE_COUNT_COUNTERS_H
#define PPE_COUNT_COUNTERS_H

#include "count/exec-watch.h"
#include "count/tool-times.h"
#include "resolve/evlist.h"

/* What the kernel has counted for a group. */
struct ppe_reading {
	uint64_t enabled, running;
	uint64_t *values; /* by member */
};

/* One kernel group for one task or for all, on one CPU or on any if `cpu` is -1. */
struct ppe_opened {
	int pid, cpu;
	int *fds;			    /* the leader's first; -1 where not open */
	struct ppe_reading latest, earlier; /* `earlier` is from the start of the interval */
};

#define PPE_NO_EVENT SIZE_MAX

struct ppe_kernel_member {
	size_t event;	      /* PPE_NO_EVENT in a clock */
	struct ppe_attr attr; /* as it is opened */
};

struct ppe_kernel_groups {
	struct ppe_kernel_group **items;
	size_t count, capacity;
};

/* Events that the kernel schedules together: a group, or a piece of a weak one. */
struct ppe_kernel_group {
	PPE_VECTOR(struct ppe_kernel_member) members;
	PPE_VECTOR(struct ppe_opened) opened;
	const struct ppe_cpuset *cpus; /* to open it on; NULL to follow its tasks anywhere */
	enum { PPE_FOR_TASKS, PPE_FOR_CGROUP, PPE_FOR_CPUS } target;
	size_t principal;			/* the member whose PMU schedules it */
	const struct ppe_cpuset *eligible_cpus; /* where it can count */
	/* See count/clocks.c. `uncounted` is the time of `pmu_clock` in which the group did not
	 * run. */
	struct ppe_kernel_groups cpu_clocks;
	struct ppe_kernel_group *pmu_clock, *enabled_clock;
	uint64_t uncounted, uncounted_earlier;
	const char *unread, *unread_earlier; /* why that reading is missing, or NULL */
	bool multiplexes, is_weak;
};

struct ppe_counters {
	struct ppe_arena arena;
	struct ppe_result *result; /* a reference, which keeps `evlist` alive */
	const struct ppe_evlist *evlist;
	struct ppe_open_options options;
	struct ppe_syscalls syscalls;
	const struct ppe_cpuset *cpus, *online;
	PPE_VECTOR(int) tasks; /* in order */
	int cgroup_fd;	       /* -1 but while opening */

	struct ppe_kernel_groups kernel_groups, cpu_clocks, pmu_clocks;
	struct ppe_map known_clocks;
	struct ppe_kernel_group **kernel_group_of; /* by event */
	PPE_VECTOR(struct ppe_descriptor) descriptors;
	struct ppe_count *counts;
	PPE_VECTOR(struct ppe_total) totals;
	bool has_task_times;
	uint64_t task_times[PPE_TOOL_TIME_END]; /* by enum ppe_tool_time */
	uint64_t *buffer;

	bool enabled_before, pmu_clocks_run_free;
	struct ppe_tool_times tool_times;
	struct ppe_exec_watch exec_watch;
};

static inline const struct ppe_event *ppe_member_event(const struct ppe_counters *counters,
						       const struct ppe_kernel_group *group,
						       size_t member)
{
	return counters->evlist->events.items[group->members.items[member].event];
}

static inline struct ppe_count *ppe_member_count(const struct ppe_counters *counters,
						 const struct ppe_kernel_group *group,
						 size_t member)
{
	return &counters->counts[group->members.items[member].event];
}

#endif
