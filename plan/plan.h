/* The planner. */
#ifndef PPE_PLAN_PLAN_H
#define PPE_PLAN_PLAN_H

#include "driver/core/simulate.h"
#include "group/group.h"
#include "plan/pack.h"

/* ---- plan.c ---- */

/*
 * What a plan is made from. The caller's requests, each a set of events that belong together, are
 * sorted into PMU contexts. The groups of one PMU context multiplex on the same counters.
 */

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
	bool vendor_says_apart; /* its MetricConstraint; used only where the plan does not pack */

	/* After ppe_add_planned_events(): */
	size_t *placed; /* of a metric: for each of `events`, the index of its copy in the evlist */
	PPE_VECTOR(size_t) copies; /* in a region: the indexes of its events, less any added one */
	bool is_split;
};

/* An event, with the other instances of its uncore PMU. Events with equal attrs are one. */
struct ppe_plan_event {
	struct ppe_events instances;
	bool in_every_group;
	struct ppe_event_set groups; /* those of its PMU context that have it */
};

/* Where one of a request's events is among the `events` of a PMU context. */
struct ppe_requested_event {
	uint32_t in_request, in_context, instance;
};

/* What one request has in one PMU context. */
struct ppe_request_part {
	struct ppe_request *request;
	struct ppe_event_set members;
	struct ppe_event_set groups; /* one, unless it had to be split */
	PPE_VECTOR(struct ppe_requested_event) events;
};

struct ppe_plan_group {
	struct ppe_event_set members; /* in opening order */
	bool is_weak;
	size_t **placed; /* by member and then by instance: its index in the evlist */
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
	size_t assumed_counters; /* as in struct ppe_planned_pmu */
};

struct ppe_plan {
	struct ppe_evlist *evlist; /* which has no events until the plan is made */
	struct ppe_buffer text;	   /* the user's string, and a line for each option */
	PPE_VECTOR(struct ppe_request *) requests;
	PPE_VECTOR(struct ppe_pmu_context *) contexts;
};

/* perf never puts such an event on a counter. */
static inline bool ppe_is_uncounted(const struct ppe_event *event)
{
	return event->pmu->kind == PPE_PMU_TOOL ||
	       event->modifiers.letters & PPE_MOD_RETIRE_LATENCY;
}

/* `string` is the user's, with which the plan's text starts. */
struct ppe_plan *ppe_start_plan(struct ppe_evlist *evlist, const struct ppe_string *string);
/* Adds to the plan's text, so that diagnostics can point into the line. */
struct ppe_span ppe_add_line(struct ppe_plan *plan, const char *line);
struct ppe_request *ppe_add_request(struct ppe_plan *plan, enum ppe_request_kind kind,
				    struct ppe_span span);
/* Takes the events out of the evlist, and makes a request of each of their groups. */
void ppe_request_groups(struct ppe_plan *plan, enum ppe_request_kind kind);

/* ---- contexts.c ---- */

void ppe_make_contexts(struct ppe_plan *plan);
/*
 * Moves the software events of filled PMU contexts into the one group of each core PMU. If those
 * would multiplex or miss a CPU, the software events get one group of their own, and stay exact.
 */
void ppe_join_software_events(struct ppe_plan *plan);

/* ---- capacity.c ---- */

/* One of the context's events, as the kernel would see it in a group. */
struct ppe_candidate {
	struct ppe_member member; /* as if it were on the context's own instance of the PMU */
	struct ppe_event_constraint constraint;
	unsigned int role;
	unsigned int rank; /* members with a lower one are opened first */
};

struct ppe_capacity {
	const struct ppe_simulation *sim;
	const struct ppe_pmu_context *ctx;
	struct ppe_candidate *candidates; /* by index in the context's `events` */
	struct ppe_pmu_state pinned;	  /* the NMI watchdog and the pinned groups */
	struct ppe_event_set in_each;	  /* the events that every group has */
	unsigned int assumptions;	  /* that the latest simulation depended on */
	bool simulates_each_trial; /* asking the scheduler alone has proved not to be enough */
	/* The latest group that was asked about. */
	struct ppe_event_set ordered;
	struct ppe_sched_group group;
};

/* From the best to the worst. */
enum ppe_fit {
	PPE_FITS,
	PPE_NEVER_RUNS,
	PPE_TOO_LARGE,
	PPE_IS_REFUSED, /* for another cause than its size */
};

void ppe_init_capacity(struct ppe_capacity *capacity, const struct ppe_simulation *sim,
		       const struct ppe_pmu_context *ctx);
/* Whether anything is known of how many events may count at once. */
bool ppe_capacity_is_known(const struct ppe_capacity *capacity);
/* The events and those of `in_each`, in opening order. The answer lasts until the next call. */
const struct ppe_event_set *ppe_opening_order(struct ppe_capacity *capacity, const uint32_t *events,
					      size_t count);
/* What the kernel makes of that group. */
enum ppe_fit ppe_simulate_events(struct ppe_capacity *capacity, const uint32_t *events,
				 size_t count);
/* A ppe_fit_test. Without `simulates_each_trial`, it asks only the scheduler. */
bool ppe_events_fit(void *context, const uint32_t *events, size_t count);

/* Fills in the sizes, the capacity and the lower bound of a problem that has its sets. */
void ppe_measure_problem(const struct ppe_capacity *capacity, struct ppe_pack_problem *problem);

/* ---- fill.c ---- */

struct ppe_fill_rules {
	bool packs; /* requests may share a group; otherwise the vendor says which are split */
	enum ppe_fit worst_fit; /* a request that fits worse is split */
};

void ppe_fill_contexts(struct ppe_plan *plan, const struct ppe_fill_rules *rules);

/* ---- events.c ---- */

/* Fills the evlist from the groups, and sets `placed` in each metric's request. */
void ppe_add_planned_events(struct ppe_plan *plan, bool renames);

/* ---- plan.c ---- */

struct ppe_plan_summary {
	struct ppe_placement *placements; /* by event */
	PPE_VECTOR(struct ppe_planned_pmu *) pmus;
};

void ppe_make_plan(struct ppe_plan *plan);
/* Call these once the events have their verdicts. The first needs no plan. */
void ppe_add_shares_and_counters(const struct ppe_evlist *evlist, struct ppe_placement *placements);
/* Whether it is a weak group that is refused only for its size. */
bool ppe_is_opened_one_by_one(struct ppe_group group);
struct ppe_plan_summary ppe_sum_up_plan(const struct ppe_plan *plan);

/* ---- cut.c ---- */

/*
 * Cuts the written group of `member`, which may have become a group on each of several PMUs. The
 * events written before `repeated_end` are in every part. Returns the number of parts. `parts` maps
 * each written event's node to its part's number, a size_t; one that it lacks is in the first.
 */
size_t ppe_cut_group(struct ppe_evlist *evlist, const struct ppe_simulation *sim,
		     const struct ppe_event *member, uint32_t repeated_end, struct ppe_map *parts);

#endif
