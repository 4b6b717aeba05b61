/* Says why a group did not open. */
#ifndef PPE_COUNT_FAILURE_H
#define PPE_COUNT_FAILURE_H

#include "count/kernel-group.h"

const char *ppe_word_open_failure(struct ppe_counters *counters,
				  const struct ppe_kernel_group *group,
				  struct ppe_open_failure failure);

#endif
