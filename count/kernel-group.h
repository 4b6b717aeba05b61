/* Opens one group wherever it is to count. */
#ifndef PPE_COUNT_KERNEL_GROUP_H
#define PPE_COUNT_KERNEL_GROUP_H

#include "count/counters.h"

struct ppe_open_failure {
	int error; /* positive; 0 if there is none */
	size_t member;
	struct ppe_arguments arguments;
	const char *why; /* if the kernel was not asked about this member */
};

/* The members need only their `event`. After a failure, none of them is open. */
struct ppe_open_failure ppe_open_kernel_group(struct ppe_counters *counters,
					      struct ppe_kernel_group *group);
void ppe_close_kernel_group(struct ppe_counters *counters, struct ppe_kernel_group *group);

#endif
