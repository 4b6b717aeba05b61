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
/* For a group whose attrs are chosen. What it opened before a failure stays open. */
struct ppe_open_failure ppe_open_on_cpu(struct ppe_counters *counters,
					struct ppe_kernel_group *group, int cpu);
/* Sets the fields that the library needs to switch and to read a member. */
void ppe_complete_attr(const struct ppe_counters *counters, const struct ppe_kernel_group *group,
		       bool leads, struct ppe_attr *attr);
void ppe_close_kernel_group(struct ppe_counters *counters, struct ppe_kernel_group *group);

#endif
