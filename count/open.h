/* Opens a job's groups. */
#ifndef PPE_COUNT_OPEN_H
#define PPE_COUNT_OPEN_H

#include "count/counters.h"

/* Raises on failure. The caller closes the counters either way. */
void ppe_open_all(struct ppe_counters *counters);
void ppe_close_all(struct ppe_counters *counters);

#endif
