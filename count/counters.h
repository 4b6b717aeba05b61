/* Events that are open in the kernel. */
#ifndef PPE_COUNT_COUNTERS_H
#define PPE_COUNT_COUNTERS_H

#include "resolve/job.h"

/* One kernel group on one CPU, or following a task anywhere if `cpu` is -1. */
struct ppe_opened {
	int cpu;
	int *fds; /* the leader's first; -1 where not open */
};

/* Events that the kernel schedules together: a group, or a piece of a weak one. */
struct ppe_kernel_group {
	PPE_VECTOR(size_t) members;	      /* indices of events */
	PPE_VECTOR(struct ppe_opened) opened; /* in CPU order */
	/* If a task may run where these cannot count: the CPUs where they can. */
	const struct ppe_cpuset *timed_cpus;
	bool starts_on_exec;
	bool multiplexes;
};

struct ppe_counters {
	struct ppe_arena arena;
	struct ppe_result *result; /* a reference, which keeps `job` alive */
	const struct ppe_job *job;
	struct ppe_open_options options;
	struct ppe_syscalls syscalls;
	const struct ppe_cpuset *cpus, *online;

	PPE_VECTOR(struct ppe_kernel_group *) kernel_groups;
	struct ppe_kernel_group **kernel_group_of; /* by event */
	struct ppe_count *counts;
	/*
	 * By CPU: a dummy event on the task. It is never multiplexed, so its running time is the
	 * time that the task spent on that CPU.
	 */
	int *clock_fds;
	uint64_t *clock_times;
	size_t clock_count;
	uint64_t *buffer;

	bool enabled_before;
	uint64_t enabled_at, elapsed; /* wall-clock nanoseconds; enabled_at is 0 while disabled */
};

#endif
