/*
 * Tells multiplexing from absence. A task's event is "enabled" wherever the task runs, also on CPUs
 * where it cannot count. Clocks are dummy events that measure the time where it could.
 */
#ifndef PPE_COUNT_CLOCKS_H
#define PPE_COUNT_CLOCKS_H

#include "count/kernel-group.h"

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

#endif
