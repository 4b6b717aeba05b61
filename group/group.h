/* The rewriter, which makes groups valid. */
#ifndef PPE_GROUP_GROUP_H
#define PPE_GROUP_GROUP_H

#include "resolve/event.h"

/* A group is a run of an evlist's events that starts with one marked PPE_EVENT_LEADS. */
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

/* The group without the tool events at its front, so that it starts with the kernel's leader. */
static inline struct ppe_group ppe_kernel_group(struct ppe_group group)
{
	for (; group.count > 1 && group.events[0]->pmu->kind == PPE_PMU_TOOL; group.count--)
		group.events++;
	return group;
}

/* The braces that the group came from, or its leader if it had none. */
static inline struct ppe_span ppe_group_span(const struct ppe_event *leader)
{
	return ppe_written_group(leader) ? ppe_written_group(leader)->span : ppe_event_span(leader);
}

/* ---- split.c ---- */

void ppe_split_groups(struct ppe_evlist *evlist);

/* ---- topdown.c ---- */

/* Marks the event if it is slots or a metric, and returns whether it is either. */
bool ppe_classify_topdown(const struct ppe_call *call, struct ppe_event *event);
/* The slots event that is added to lead this metric. A note says so. */
struct ppe_event *ppe_new_slots(struct ppe_evlist *evlist, const struct ppe_event *metric);
/* Returns whether there is any topdown event. */
bool ppe_rewrite_topdown(struct ppe_evlist *evlist);

/* Reports the topdown errors, and marks the events of their groups PPE_EVENT_DROPPED. */
void ppe_check_topdown(struct ppe_evlist *evlist);

/* ---- rewrite.c ---- */

/* PPE_ALL_USER, PPE_ALL_KERNEL and PPE_THROTTLE. */
void ppe_impose_options(struct ppe_evlist *evlist);
/* The member that samples for a group marked S, or NULL if it is not marked. */
struct ppe_event *ppe_sampler_of(const struct ppe_call *call, struct ppe_group written);
/* Removes the events marked PPE_EVENT_DROPPED, and numbers the leaders. */
void ppe_finish_groups(struct ppe_evlist *evlist);
/* Gives each leader the modifier D, if the template sets `pinned`. */
void ppe_pin_leaders(struct ppe_evlist *evlist);
/* All of the rewriter. */
void ppe_rewrite_groups(struct ppe_evlist *evlist);

#endif
