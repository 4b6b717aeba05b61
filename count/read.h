/* Starts, stops and reads open events. Those that return int give 0 or a negated errno. */
#ifndef PPE_COUNT_READ_H
#define PPE_COUNT_READ_H

#include "count/counters.h"

int ppe_enable_all(struct ppe_counters *counters);
int ppe_disable_all(struct ppe_counters *counters);
int ppe_read_all(struct ppe_counters *counters);
void ppe_start_interval(struct ppe_counters *counters);
/* False if a child has only a part of a group, which then cannot be read. */
bool ppe_groups_are_whole(struct ppe_counters *counters);
/* For a group of this many members. */
size_t ppe_most_words_read(size_t members);

#endif
