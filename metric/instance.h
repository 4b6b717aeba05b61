/* A metric as someone has asked for it: on one type of core, with modifiers and a parameter. */
#ifndef PPE_METRIC_INSTANCE_H
#define PPE_METRIC_INSTANCE_H

#include "metric/decide.h"
#include "metric/program.h"
#include "plan/plan.h"

struct ppe_metric_instance {
	struct ppe_metric public; /* first, so that the two pointers convert */
	struct ppe_known_metric *known;
	const char *modifiers; /* empty if it has none */
	size_t parameter;

	/* It and all that it refers to, each after those that it needs. */
	ppe_known_metrics closure;
	/* The one of those whose formula this machine cannot follow, and the first error. Or NULL.
	 */
	struct ppe_known_metric *at_fault;
	const struct ppe_diag *fault;
	const char *refusal; /* why the kernel will not open one of its events, or NULL */
	bool has_parameter;
	bool is_foreign; /* its formula names another type of core, whose metric it therefore is */

	struct ppe_span span; /* of what asked for it */
	bool is_chosen, is_named;
	struct ppe_request *request; /* NULL unless it is planned */
	size_t own_events; /* how many of the wish's, from the first on, its value needs */
	struct ppe_program value, threshold;
	PPE_VECTOR(struct ppe_metric_instance *)
	for_threshold; /* the planned ones that it refers to */
};

typedef PPE_VECTOR(struct ppe_metric_instance *) ppe_metric_instances;

struct ppe_metrics;

/* What differs between our plans and those of `perf stat -M`, which metric/perf-stat.c models. */
struct ppe_metric_rules {
	bool takes_formulas; /* NAME=FORMULA in the list */
	bool skips_refused;  /* a member of a group of metrics is left out if its events do not open
			      */
	bool needs_literals; /* those that the machine does not tell are noted */
	/* Reports D, e or S on a metric. Returns whether to go on without them. */
	bool (*report_group_modifiers)(struct ppe_report *report, struct ppe_span span);
	/* Whether it is an error that this one of `found` is unavailable. NULL: only if all are. */
	bool (*is_fatal)(const struct ppe_metric_instance *instance,
			 const ppe_metric_instances *found);
	/* Makes the plan's events from its requests, among which are those of `planned`. */
	void (*make_groups)(struct ppe_plan *plan, const ppe_metric_instances *planned);
};

/* The metrics of one call. */
struct ppe_metrics {
	const struct ppe_metric_rules *rules;
	struct ppe_plan *plan;
	struct ppe_arena *arena;
	ppe_scopes scopes;
	ppe_metric_instances chosen;
	struct ppe_map instances, alike;
	size_t walks, steps;
	bool is_list; /* so a metric with a parameter is there once */
};

/* The place of an instance in a map. */
void **ppe_instance_entry(struct ppe_arena *arena, struct ppe_map *map,
			  const struct ppe_known_metric *known, const char *modifiers,
			  size_t parameter);
/*
 * Made once. Where types of core would count the same events for it, they share the first one's.
 * NULL once a limit is passed, which is reported.
 */
struct ppe_metric_instance *ppe_metric_instance(struct ppe_metrics *metrics,
						struct ppe_known_metric *known,
						const char *modifiers, size_t parameter);

static inline bool ppe_lacks_only_a_literal(const struct ppe_metric_instance *instance)
{
	return instance->fault && instance->fault->need == PPE_NEEDS_LITERAL;
}

#endif
