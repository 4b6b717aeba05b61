#include "group/rewrite.h"

#include "base/limits.h"
#include "group/sampling.h"
#include "group/split.h"
#include "group/target.h"
#include "group/terms.h"
#include "group/topdown-errors.h"
#include "group/topdown.h"

/* Removes the events marked PPE_EVENT_DROPPED, and numbers the leaders. */
static void finish_groups(struct ppe_job *job)
{
	struct ppe_events *events = &job->events;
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
		ppe_report_limit(job->report, ppe_event_span(events->items[PPE_MAX_EVENTS]),
				 "events", PPE_MAX_EVENTS);
}

void ppe_rewrite_groups(struct ppe_job *job)
{
	bool has_topdown;

	if (job->options.flags & (PPE_ALL_USER | PPE_ALL_KERNEL))
		ppe_impose_mode(job);
	if (job->options.flags & PPE_THROTTLE)
		ppe_throttle_frequency(job);
	if (!job->report->stopped)
		ppe_split_groups(job);
	if (job->report->stopped)
		return;
	has_topdown = ppe_rewrite_topdown(job);
	ppe_choose_samplers(job);
	ppe_share_inherit(job);
	if (has_topdown)
		ppe_check_topdown(job);
	if (job->options.cpus)
		ppe_impose_cpus(job);
	finish_groups(job);
}
