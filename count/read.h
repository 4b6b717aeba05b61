/* Starts, stops and reads open events. Each function returns 0 or a negated errno. */
#ifndef PPE_COUNT_READ_H
#define PPE_COUNT_READ_H

#include "count/counters.h"

int ppe_enable_all(struct ppe_counters *counters);
int ppe_disable_all(struct ppe_counters *counters);
int ppe_read_all(struct ppe_counters *counters);

#endif
