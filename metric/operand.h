/* The events in formulas. Each is tried out as an event string before anything is planned. */
#ifndef PPE_METRIC_OPERAND_H
#define PPE_METRIC_OPERAND_H

#include "metric/catalog.h"
#include "parse/parse.h"

struct ppe_operand {
	const char *written;	  /* as the formula has it */
	struct ppe_string string; /* the same as an event string */
	struct ppe_evlist trial;
	struct ppe_report report; /* the trial's */
	bool has_parameter;	  /* which is 0 in the trial */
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
/* Keeps the bare names that the job resolves to the scope's type of core. */
void ppe_filter_by_scope(struct ppe_options *options, const struct ppe_scope *scope);

#endif
