/*
 * What a plan is made from. The caller's wishes, each a set of events that belong together, are
 * sorted into lanes. The groups of one lane take turns on the same counters.
 */
#ifndef PPE_PLAN_PLAN_H
#define PPE_PLAN_PLAN_H

#include "plan/pack.h"
#include "resolve/evlist.h"

enum ppe_request_kind {
	PPE_REQUEST_WRITTEN, /* a group of an event string, or an event outside braces */
	PPE_REQUEST_METRIC,
	PPE_REQUEST_EVERY_GROUP,
};

struct ppe_request {
	enum ppe_request_kind kind;
	struct ppe_events events;
	struct ppe_span span;
	bool stays_as_written;	/* it is neither split nor joined to another */
	bool vendor_says_apart; /* which decides only where the counters do not */

	/* Once the plan is laid out: */
	size_t *placed; /* of a metric: for each of `events`, the index of its copy in the job */
	bool is_split;
};

/* An event, with the other instances of its uncore PMU. Events that are alike are one item. */
struct ppe_plan_event {
	struct ppe_events instances;
	bool in_every_group;
	struct ppe_event_set groups; /* those of its lane that have it */
};

/* Where one of a wish's events is among the items of a lane. */
struct ppe_requested_event {
	uint32_t event, index, instance;
};

/* What one wish has in one lane. */
struct ppe_request_part {
	struct ppe_request *request;
	struct ppe_event_set members;
	struct ppe_event_set groups; /* one, unless it had to be split */
	PPE_VECTOR(struct ppe_requested_event) events;
};

struct ppe_plan_group {
	struct ppe_event_set members; /* in opening order */
	bool is_weak;
	size_t **placed; /* by member and then by instance, once the plan is laid out */
};

enum ppe_context_kind {
	PPE_CONTEXT_SHARED,
	PPE_CONTEXT_UNCOUNTED, /* of events that perf never puts on a counter; each stays alone */
	/* These hold one written group, whose order means something. */
	PPE_CONTEXT_SAMPLED, /* if it must be split, its sampler leads each part */
	PPE_CONTEXT_AS_WRITTEN,
};

struct ppe_pmu_context {
	enum ppe_context_kind kind;
	struct ppe_pmu *pmu;
	const struct ppe_cpuset *cpus;
	bool is_family; /* it serves all the instances of its PMU alike */
	PPE_VECTOR(struct ppe_plan_event) events;
	PPE_VECTOR(struct ppe_request_part) parts;

	/* Once it is packed: */
	PPE_VECTOR(struct ppe_plan_group) groups;
	size_t lower_bound;
};

struct ppe_plan {
	struct ppe_evlist *evlist; /* which has no events until the plan is made */
	struct ppe_buffer text; /* the result's: the user's string, and a line for each other thing
				   asked for */
	PPE_VECTOR(struct ppe_request *) requests;
	PPE_VECTOR(struct ppe_pmu_context *) contexts;
};

/* perf never puts such an event on a counter. */
static inline bool ppe_is_uncounted(const struct ppe_event *event)
{
	return event->pmu->kind == PPE_PMU_TOOL ||
	       event->modifiers.letters & PPE_MOD_RETIRE_LATENCY;
}

#endif
