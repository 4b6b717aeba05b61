/* Events that are open in the kernel. */
#ifndef PPE_COUNT_COUNTERS_H
#define PPE_COUNT_COUNTERS_H

#include "resolve/event.h"

/* ---- syscalls.c ---- */

/* A zeroed one watches nothing. */
struct ppe_exec_watch {
	void *ring;
};

/* Where the kernel refuses the event or its buffer, nothing is watched. */
void ppe_exec_watch_open(struct ppe_exec_watch *watch, int pid);
bool ppe_exec_dropped_events(const struct ppe_exec_watch *watch);
void ppe_exec_watch_close(struct ppe_exec_watch *watch);

/* ---- tool-times.c ---- */

struct ppe_nanoseconds {
	uint64_t of[PPE_TOOL_TIME_END];
};

struct ppe_tool_times {
	const struct ppe_cpuset *cpus; /* NULL if only the wall clock is wanted */
	bool is_running, lacks_cpus;   /* /proc/stat could not be read, or left one out */
	struct ppe_nanoseconds at_start, before_start, when_read, earlier;
};

void ppe_tool_times_start(struct ppe_tool_times *times);
void ppe_tool_times_stop(struct ppe_tool_times *times);
void ppe_tool_times_read(struct ppe_tool_times *times);

/* From the start of the interval to the latest read. */
static inline uint64_t ppe_tool_time(const struct ppe_tool_times *times, enum ppe_tool_time which)
{
	return times->when_read.of[which] - times->earlier.of[which];
}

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
	/*
	 * See count/clocks.c. `uncounted` is the time of `pmu_clock` in which the group did not
	 * run.
	 */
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
	bool has_task_times, is_in_guest;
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

/* ---- syscalls.c ---- */

extern const struct ppe_syscalls ppe_kernel_syscalls;

/* ---- kernel-group.c ---- */

struct ppe_open_failure {
	int error; /* positive; 0 if there is none */
	size_t member;
	struct ppe_arguments arguments;
	const char *why; /* if the kernel was not asked about this member */
};

/* The members need only their `event`. After a failure, none of them is open. */
struct ppe_open_failure ppe_open_kernel_group(struct ppe_counters *counters,
					      struct ppe_kernel_group *group);
/* For a group whose attrs are chosen. What it opened before a failure stays open. */
struct ppe_open_failure ppe_open_on_cpu(struct ppe_counters *counters,
					struct ppe_kernel_group *group, int cpu);
/* Sets the fields that the library needs to switch and to read a member. */
void ppe_complete_attr(const struct ppe_counters *counters, const struct ppe_kernel_group *group,
		       bool leads, struct ppe_attr *attr);
void ppe_close_kernel_group(struct ppe_counters *counters, struct ppe_kernel_group *group);

const char *ppe_word_open_failure(struct ppe_counters *counters,
				  const struct ppe_kernel_group *group,
				  struct ppe_open_failure failure);

/* ---- clocks.c ---- */

/*
 * count/clocks.c tells multiplexing from absence. A task's event is "enabled" wherever the task
 * runs, also on CPUs where it cannot count. Clocks are dummy events that measure the time where it
 * could.
 */

/* Opens those that the group needs, unless an earlier group has. The group is open. */
struct ppe_open_failure ppe_open_clocks(struct ppe_counters *counters,
					struct ppe_kernel_group *group);
/* Sets `pmu_clocks_run_free`, once every group is open. */
void ppe_choose_clock_mode(struct ppe_counters *counters);
/* Whether the groups' latest readings need those of the PMU clocks. */
bool ppe_needs_pmu_clocks(const struct ppe_counters *counters);
/* How long the group was enabled in this interval, with what the kernel lost of its children's. */
uint64_t ppe_enabled_time(const struct ppe_kernel_group *group);
/* Updates `uncounted`, after the PMU clocks were read. */
void ppe_note_pmu_clocks(struct ppe_counters *counters);

/* How long the group could count in this interval. It is never less than its running time. */
uint64_t ppe_eligible_time(const struct ppe_counters *counters,
			   const struct ppe_kernel_group *group);
/* Whether a child's copy of a pinned group has stopped, which read() does not report. */
bool ppe_pinned_group_stopped(const struct ppe_kernel_group *group);

/* ---- totals.c ---- */

#define PPE_PINNED_GROUP_STOPPED \
	"a pinned group stops for good when it finds no free counter, and this one did"

void ppe_add_up_counts(struct ppe_counters *counters);
/* Sorts the events into `totals`, once they are open. */
void ppe_find_totals(struct ppe_counters *counters);
void ppe_update_total(const struct ppe_counters *counters, struct ppe_total *total);

/* ---- read.c ---- */

int ppe_enable_all(struct ppe_counters *counters);
int ppe_disable_all(struct ppe_counters *counters);
int ppe_read_all(struct ppe_counters *counters);
void ppe_start_interval(struct ppe_counters *counters);
/* False if a child has only a part of a group, which then cannot be read. */
bool ppe_groups_are_whole(struct ppe_counters *counters);
/* For a group of this many members. */
size_t ppe_most_words_read(size_t members);

/* ---- open.c ---- */

/* Throws on failure. The caller closes the counters either way. */
void ppe_open_all(struct ppe_counters *counters);
void ppe_close_all(struct ppe_counters *counters);

#endif
