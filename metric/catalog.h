/* The metrics that a machine's types of core know: the caller's own, and the vendor table's. */
#ifndef PPE_METRIC_CATALOG_H
#define PPE_METRIC_CATALOG_H

#include "metric/literals.h"
#include "pmu/table/table.h"

/* A text that is absent is empty. */
struct ppe_own_metric {
	struct ppe_metric_row row;
	const char *pmu;
	bool is_wanted;
	/* Where it is in the job's text. A line is added for it if a diagnostic needs one. */
	bool is_in_text;
	struct ppe_span name, formula, threshold;
};

typedef PPE_VECTOR(struct ppe_own_metric *) ppe_own_metrics;

/* A metric as one type of core knows it. */
struct ppe_known_metric {
	struct ppe_metric_row row;
	struct ppe_own_metric *own; /* NULL for a vendor's */
	struct ppe_scope *scope;
	bool is_tied;	/* to this type of core by name */
	bool is_hidden; /* by one of the caller's own, except from the vendor's other metrics */
	struct ppe_folded_formula *value, *threshold; /* NULL until they are needed */

	/* For a walk through references: the number of the latest one to get here, and so on. */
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

/* Those that the job's PMU filter passes. `literals` is as for ppe_start_literals(). */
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

#endif
