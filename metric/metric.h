/* Metrics, from their names to the programs that compute them. */
#ifndef PPE_METRIC_METRIC_H
#define PPE_METRIC_METRIC_H

#include "metric/language/formula.h"
#include "plan/plan.h"
#include "pmu/table.h"
#include "resolve/search.h"

/* ---- literals.c ---- */

struct ppe_literal {
	const char *name;
	const char *source; /* what would have told its value */
	double value;	    /* NaN if the machine does not tell */
	bool is_assumed;    /* it does not tell, but nearly every machine has this value */
	bool is_of_entry;   /* it is the catalogue's, and a real machine may have another */
	bool is_read;
};

struct ppe_literals {
	struct ppe_evlist *evlist;
	struct ppe_pmu *core; /* may be NULL */
	struct ppe_literal *items;
};

/* `given` ends with NULL, and may be NULL. One that is not NAME=VALUE throws EINVAL. */
struct ppe_literals ppe_start_literals(struct ppe_evlist *evlist, struct ppe_pmu *core,
				       const char *const *given);
/* In any case, and without its '#'. NULL if there is none of that name. */
const struct ppe_literal *ppe_literal(struct ppe_literals *literals, const char *name);
/* NULL past the last. */
const char *ppe_literal_name(size_t index);

/* ---- scope.c ---- */

/* A text that is absent is empty. */
struct ppe_own_metric {
	struct ppe_metric_row row;
	const char *pmu;
	bool is_wanted;
	/* The spans below are in the plan's text, which gains a line if a diagnostic needs one. */
	bool is_in_text;
	struct ppe_span name, formula, threshold;
};

typedef PPE_VECTOR(struct ppe_own_metric *) ppe_own_metrics;

/* A metric as one type of core knows it. */
struct ppe_known_metric {
	struct ppe_metric_row row;
	struct ppe_own_metric *own; /* NULL for a vendor's */
	struct ppe_scope *scope;
	bool is_substitute; /* for a topdown event that the PMU lacks */
	bool is_tied;	    /* its Unit names this type of core */
	bool is_hidden;	    /* the caller defines a namesake, so only vendor metrics refer to it */
	struct ppe_folded_formula *value, *threshold; /* NULL until they are needed */

	/* For find_closure(): the latest walk to get here, its state, and its stack index. */
	size_t walk, next_step, place;
	bool is_on_path;
};

typedef PPE_VECTOR(struct ppe_known_metric *) ppe_known_metrics;

/* What a name stands for, in any case. */
struct ppe_metric_name {
	ppe_known_metrics metrics, members;
};

/* One type of core. A machine without a core PMU has one too. */
struct ppe_scope {
	struct ppe_evlist *evlist;
	struct ppe_pmu *core; /* may be NULL */
	int model;	      /* in the table, or -1 */
	const char *filter;   /* keeps bare names to `core`; NULL if there is no other */
	struct ppe_literals literals;
	ppe_known_metrics metrics;
	struct ppe_map names, operands, resolved;
};

typedef PPE_VECTOR(struct ppe_scope *) ppe_scopes;

/* A scope for each core PMU that passes `pmu_filter`. `literals` is as for ppe_start_literals(). */
ppe_scopes ppe_make_scopes(struct ppe_evlist *evlist, const ppe_own_metrics *own,
			   const char *const *literals);
/* Never NULL. */
const struct ppe_metric_name *ppe_metrics_named(struct ppe_scope *scope, const char *name);
/* The metric that a name in another's formula refers to, or NULL. */
struct ppe_known_metric *ppe_referred_metric(const struct ppe_known_metric *referrer,
					     const char *name);
/* Steps through a list with ';' between its names. NULL past the last. */
const char *ppe_next_group_name(struct ppe_arena *arena, const char **groups);
/* Offers the name of each metric, and with `groups` of each group too. */
void ppe_offer_metric_names(const struct ppe_scope *scope, bool groups, struct ppe_similar *search);

/* ---- operand.c ---- */

struct ppe_operand {
	const char *written;	  /* as the formula has it */
	struct ppe_string string; /* the same as an event string */
	struct ppe_evlist trial;
	struct ppe_report report; /* the trial's */
	bool has_parameter;	  /* it has a '?', which is 0 in `trial` */
	const char *refusal;	  /* if it resolves, why the kernel will not open it; or NULL */
};

/* In a vendor's formula, fixes that are certain are applied, so pmu@cycles@ means hw:cycles. */
const struct ppe_operand *ppe_try_operand(const struct ppe_known_metric *metric,
					  const char *written);
/* The event string. */
const char *ppe_operand_text(struct ppe_arena *arena, const struct ppe_operand *operand,
			     size_t parameter);
/* Without its backslashes, as the name of a metric would be. */
const char *ppe_unescaped(struct ppe_arena *arena, const char *written);
/* Sets the options' PMU filter, so that bare names resolve on the scope's type of core. */
void ppe_filter_by_scope(struct ppe_options *options, const struct ppe_scope *scope);

/* `span` is the operand's place in `formula`, and `report` is that formula's. */
void ppe_explain_operand(struct ppe_report *report, const struct ppe_known_metric *metric,
			 const char *formula, struct ppe_span span,
			 const struct ppe_operand *operand);

/* ---- fold.c ---- */

struct ppe_folded_step {
	enum ppe_operation operation;
	struct ppe_span span;
	double number;
	const struct ppe_operand *operand; /* of a step that needs an event */
	struct ppe_known_metric *metric;   /* of a RECALL */
};

struct ppe_folded_formula {
	PPE_VECTOR(struct ppe_folded_step) steps; /* in postfix order */
	/* The literals that the formula depends on, and whose values are not certain. */
	PPE_VECTOR(const struct ppe_literal *) unknown_literals;
	struct ppe_report report; /* with ranges in the formula */
	bool is_reported;
};

/* Each is made once. */
struct ppe_folded_formula *ppe_fold_value(struct ppe_known_metric *metric);
struct ppe_folded_formula *ppe_fold_threshold(struct ppe_known_metric *metric);

/* ---- program.c ---- */

/*
 * A NAME pushes `number` times the sum of `count` inputs from `first` on. A RECALL pushes what is
 * at `first` on the stack, where each metric that is referred to has left its value.
 */
struct ppe_step {
	enum ppe_operation operation;
	uint32_t first, count;
	double number;
};

struct ppe_program {
	PPE_VECTOR(struct ppe_step) steps; /* none if there can be no value */
	PPE_VECTOR(size_t) inputs;	   /* the indexes of events */
	/* Of a threshold: the metrics that start its stack. One that is not planned is NULL. */
	PPE_VECTOR(const struct ppe_program *) recalled;
};

/* Computes the operation as perf does. It reads ppe_operand_count() operands. */
double ppe_operate(enum ppe_operation operation, const double *operands);
/* NaN if an event was not counted. */
double ppe_compute(const struct ppe_program *program, const double *counts);
/* NaN only if the answer depends on a value that is not available. */
double ppe_compute_threshold(const struct ppe_program *program, const double *counts);

/* ---- instance.c ---- */

struct ppe_metric_instance {
	struct ppe_metric public; /* first, so that the two pointers convert */
	struct ppe_known_metric *known;
	const char *modifiers; /* empty if it has none */
	size_t parameter;

	/* This metric and all that it refers to, each after those that it needs. */
	ppe_known_metrics closure;
	/* The first metric of `closure` whose formula has an error, and that error. Or NULL. */
	struct ppe_known_metric *at_fault;
	const struct ppe_diag *fault;
	const char *refusal; /* why the kernel will not open one of its events, or NULL */
	bool has_parameter;
	bool is_foreign; /* its formula names only events of another type of core */

	struct ppe_span span; /* of what asked for it */
	bool is_chosen, is_named;
	struct ppe_request *request; /* NULL unless it is planned */
	size_t own_events; /* the first so many of the request's events are for its value */
	struct ppe_program value, threshold;
	PPE_VECTOR(struct ppe_metric_instance *)
	for_threshold; /* those that it needs */
};

typedef PPE_VECTOR(struct ppe_metric_instance *) ppe_metric_instances;

struct ppe_metrics;

/* What differs between our plans and those of `perf stat -M`, which metric/perf-stat.c models. */
struct ppe_metric_rules {
	bool takes_formulas; /* NAME=FORMULA in the list */
	bool skips_refused;  /* a metric in a group is left out if its events do not open */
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

/*
 * Makes each instance once. Types of core that would count the same events share one. NULL once a
 * limit is passed, which is reported.
 */
struct ppe_metric_instance *ppe_metric_instance(struct ppe_metrics *metrics,
						struct ppe_known_metric *known,
						const char *modifiers, size_t parameter);

static inline bool ppe_lacks_only_a_literal(const struct ppe_metric_instance *instance)
{
	return instance->fault && instance->fault->need == PPE_NEEDS_LITERAL;
}

/* Sorts `chosen`, and gives each its parent and depth. */
void ppe_arrange_metrics(struct ppe_metrics *metrics);

/* ---- request.c ---- */

struct ppe_metric_request_item {
	struct ppe_span span; /* of the name, with any modifiers */
	const char *name;
	struct ppe_own_metric *own; /* if the item defines it */
};

struct ppe_metric_request {
	PPE_VECTOR(struct ppe_metric_request_item) items;
	ppe_own_metrics own;
};

/* Adds the list to the result's text. A definition that lacks its name or formula throws EINVAL. */
struct ppe_metric_request ppe_read_metric_request(struct ppe_plan *plan,
						  const struct ppe_plan_options *options,
						  bool takes_formulas);
/* Makes sure that the result's text has the metric, so that diagnostics can point into it. */
void ppe_put_in_text(struct ppe_plan *plan, struct ppe_own_metric *own);

/* ---- unavailable.c ---- */

/*
 * Sets `unavailable` in the chosen metrics. One that is asked for by name is kept even if it will
 * not open.
 */
void ppe_mark_unavailable(struct ppe_metrics *metrics);
/* Reports the unavailable metrics among `found`, which the name at `span` stands for. */
void ppe_report_unavailable(struct ppe_metrics *metrics, struct ppe_span span,
			    const ppe_metric_instances *found);
/* Whether the name stands for some metric that is available. */
bool ppe_can_have_any(struct ppe_metrics *metrics, const char *name);
/* "'a', 'b' and 3 more" */
const char *ppe_name_some_metrics(const struct ppe_metrics *metrics,
				  const ppe_metric_instances *some);

/* Also reports the substitutes that they use. */
void ppe_report_literals(struct ppe_metrics *metrics);

/* ---- choose.c ---- */

/* Adds `known` to `chosen` and to `found`, once for each value of a '?' in its formula. */
void ppe_choose_metric(struct ppe_metrics *metrics, struct ppe_known_metric *known,
		       const char *modifiers, ppe_metric_instances *found);
/* For a listing that has none. */
void ppe_report_no_metric(struct ppe_evlist *evlist);
/* Adds the request's metrics to `chosen`, and reports those that the machine cannot have. */
void ppe_choose_metrics(struct ppe_metrics *metrics, const struct ppe_metric_request *request);

/* Those of ppe_plan(). */
extern const struct ppe_metric_rules ppe_plan_rules;

/* ---- list.c ---- */

typedef PPE_VECTOR(struct ppe_metric_group *) ppe_metric_groups;

/* Fills `chosen` and adds to `search`, which may be NULL. Returns the groups that those are in. */
ppe_metric_groups ppe_choose_for_list(struct ppe_metrics *metrics,
				      const struct ppe_list_options *options,
				      struct ppe_search *search);

/* ---- compile.c ---- */

/* What a result has if it is a plan, or a list of metrics. */
struct ppe_planned {
	struct ppe_plan_summary summary;
	ppe_metric_instances metrics;
	ppe_metric_groups groups;
};

/* Chooses the metrics of `options`, and adds their requests to the plan. Returns those with one. */
ppe_metric_instances ppe_plan_metrics(struct ppe_metrics *metrics,
				      const struct ppe_plan_options *options);
/* Once the plan has its events, gives each metric their indexes. */
void ppe_bind_metrics(struct ppe_metrics *metrics, const ppe_metric_instances *planned);
/* Once the events have their verdicts, or have been dropped. */
struct ppe_planned *ppe_finish_plan(const struct ppe_metrics *metrics);

/* ---- perf-stat.c ---- */

/* For the metrics of -M, and for those that perf adds unasked. */
extern const struct ppe_metric_rules ppe_perf_stat_rules, ppe_perf_default_rules;

#endif
