/* Text to a formula. */
#ifndef PPE_METRIC_LANGUAGE_PARSE_H
#define PPE_METRIC_LANGUAGE_PARSE_H

#include "metric/language/formula.h"

/*
 * `report` is this formula's own, and ranges count from its start. If there is a mistake, the
 * formula has no nodes, and the fixes have been tried.
 */
struct ppe_formula ppe_parse_formula(struct ppe_report *report, const char *text);

#endif
