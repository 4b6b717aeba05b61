/* The public enums of flags, which share no bit. */
#ifndef PPE_BASE_FLAGS_H
#define PPE_BASE_FLAGS_H

#include "perf-parse-event.h"

enum ppe_flag_kind {
	PPE_FLAGS_OF_EVENT,
	PPE_FLAGS_OF_OPTIONS,
	PPE_FLAGS_OF_MACHINE,
	PPE_FLAGS_OF_OPEN,
	PPE_FLAGS_OF_LIST,
	PPE_FLAGS_OF_PLAN,
	PPE_FLAGS_OF_METRIC_DEFINITION,
	PPE_FLAGS_OF_DECODE,
	PPE_FLAGS_OF_ESCAPE,
	PPE_FLAGS_OF_PROVIDED_PMU,
};

/* Returns 0, or -EINVAL with a message that names a flag of another kind. */
int ppe_check_flags(uint64_t flags, enum ppe_flag_kind kind, struct ppe_error *error);

#endif
