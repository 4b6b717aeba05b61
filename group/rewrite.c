#include "group/rewrite.h"

#include "base/limits.h"
#include "group/sampling.h"
#include "group/split.h"
#include "group/target.h"
#include "group/terms.h"
#include "group/topdown-errors.h"
#include "group/topdown.h"

/* Removes the events marked PPE_EVENT_DROPPED, and numbers the leaders. */
static void finish_groups(struct ppe_evlist *evlist)
{
	struct ppe_events *events = &evlist->events;
	size_t kept = 0, leader = 0;

	for (size_t i = 0; i < events->count; i++) {
		struct ppe_event *event = events->items[i];

		if (event->flags & PPE_EVENT_DROPPED)
			continue;
		if (event->flags & PPE_EVENT_LEADS)
			leader = kept;
		event->leader = leader;
		events->items[kept++] = event;
	}
	events->count = kept;
	if (kept > PPE_MAX_EVENTS)
		ppe_report_limit(evlist->report, ppe_event_span(events->items[PPE_MAX_EVENTS]),
				 "events", PPE_MAX_EVENTS);
}

void ppe_rewrite_groups(struct ppe_evlist *evlist)
{
	bool has_topdown;

	if (evlist->options.flags & (PPE_ALL_USER | PPE_ALL_KERNEL))
		ppe_impose_mode(evlist);
	if (evlist->options.flags & PPE_THROTTLE)
		ppe_throttle_frequency(evlist);
	if (!evlist->report->stopped)
		ppe_split_groups(evlist);
	if (evlist->report->stopped)
		return;
	has_topdown = ppe_rewrite_topdown(evlist);
	ppe_choose_samplers(evlist);
	ppe_share_inherit(evlist);
	if (has_topdown)
		ppe_check_topdown(evlist);
	if (evlist->options.cpus)
		ppe_impose_cpus(evlist);
	finish_groups(evlist);
}
