/* Makes each event's count from the readings of its tasks and CPUs. */
#ifndef PPE_COUNT_TOTALS_H
#define PPE_COUNT_TOTALS_H

#include "count/counters.h"

#define PPE_PINNED_GROUP_STOPPED \
	"a pinned group stops for good when it finds no free counter, and this one did"

void ppe_add_up_counts(struct ppe_counters *counters);
/* Sorts the events into `totals`, once they are open. */
void ppe_find_totals(struct ppe_counters *counters);
void ppe_update_total(const struct ppe_counters *counters, struct ppe_total *total);

#endif
