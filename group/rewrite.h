/*
 * The passes that make groups valid, in the order that they run. After the first, a group is a
 * run of job->events that starts with an event marked PPE_EVENT_LEADS.
 */
#ifndef PPE_GROUP_REWRITE_H
#define PPE_GROUP_REWRITE_H

#include "resolve/event.h"

void ppe_split_groups(struct ppe_job *job);
/* Returns whether there is any topdown event. */
bool ppe_rewrite_topdown(struct ppe_job *job);
void ppe_choose_samplers(struct ppe_job *job);
void ppe_check_topdown(struct ppe_job *job);
/* Removes the events marked PPE_EVENT_DROPPED and numbers the leaders. */
void ppe_finish_groups(struct ppe_job *job);

struct ppe_group {
	struct ppe_event **events;
	size_t count;
};

/* Steps through the groups. Start with a zeroed `group`. */
static inline bool ppe_next_group(const struct ppe_events *events, struct ppe_group *group)
{
	size_t start = group->events ? group->events - events->items + group->count : 0;
	size_t end = start + 1;

	if (start >= events->count)
		return false;
	while (end < events->count && !(events->items[end]->flags & PPE_EVENT_LEADS))
		end++;
	*group = (struct ppe_group){ events->items + start, end - start };
	return true;
}

/* The braces that the group came from, or its leader if it had none. */
static inline struct ppe_span ppe_group_span(const struct ppe_event *leader)
{
	return ppe_written_group(leader) ? ppe_written_group(leader)->span : ppe_event_span(leader);
}

enum {
	PPE_INTEL_EVENT_AND_UMASK = 0xffff,
	PPE_INTEL_SLOTS = 0x0400,
	PPE_INTEL_FIRST_METRIC = 0x8000,
	PPE_INTEL_METRIC_COUNT = 8,
	PPE_INTEL_MEM_LOADS_AUX = 0x8203,
};

static inline bool ppe_is_x86_core(const struct ppe_pmu *pmu)
{
	return pmu->driver == PPE_DRIVER_INTEL || pmu->driver == PPE_DRIVER_AMD;
}

#define PPE_INTEL_ANY_THREAD (1U << 21)
/* edge, pc, any, inv, cmask, in_tx and in_tx_cp. */
#define PPE_INTEL_FILTER_BITS 0x3ffac0000ULL

/* The event and umask of an event that a core PMU takes as they are; else UINT32_MAX. */
static inline uint32_t ppe_intel_code(const struct ppe_event *event)
{
	return event->pmu->kind == PPE_PMU_CORE && !ppe_is_generic_type(event->type) ?
		       event->config[0] & PPE_INTEL_EVENT_AND_UMASK :
		       UINT32_MAX;
}

/* 0 to 7 if the code is in the metrics' range, whether or not the PMU has that one; else -1. */
static inline int ppe_metric_number(uint32_t code)
{
	return (code & ~0x0700U) == PPE_INTEL_FIRST_METRIC ? (int)(code >> 8 & 7) : -1;
}

#endif
