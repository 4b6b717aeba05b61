/* How `perf stat -M` chooses and groups metrics, for the check of perf's command lines. */
#ifndef PPE_METRIC_PERF_STAT_H
#define PPE_METRIC_PERF_STAT_H

#include "metric/instance.h"

extern const struct ppe_metric_rules ppe_perf_stat_rules;

#endif
