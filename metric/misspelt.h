/* Explains a name in a formula that is neither a metric nor an event. */
#ifndef PPE_METRIC_MISSPELT_H
#define PPE_METRIC_MISSPELT_H

#include "metric/operand.h"

/* `span` is the operand's place in `formula`, and `report` is that formula's. */
void ppe_explain_operand(struct ppe_report *report, const struct ppe_known_metric *metric,
			 const char *formula, struct ppe_span span,
			 const struct ppe_operand *operand);

#endif
