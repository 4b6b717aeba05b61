/* Tracepoints, from the machine's tracefs. */
#ifndef PPE_PMU_TRACEFS_H
#define PPE_PMU_TRACEFS_H

#include "pmu/definition.h"
#include "pmu/machine.h"

struct ppe_trace_point {
	const char *system, *name;
	struct ppe_definition *definition; /* NULL if the folder has no id */
	int error;
	atomic_bool loaded;
};

struct ppe_trace_system {
	const char *name;
	struct ppe_trace_point *points;
	size_t count;
	int error;
	atomic_bool listed;
};

struct ppe_tracefs {
	struct ppe_trace_system *systems;
	size_t count;
	int error;
};

const struct ppe_tracefs *ppe_tracefs(const struct ppe_call *call);
/* NULL if there is none. Its points are not listed yet. */
struct ppe_trace_system *ppe_trace_system(const struct ppe_call *call, const char *name);
struct ppe_trace_system *ppe_list_trace_system(const struct ppe_call *call,
					       struct ppe_trace_system *system);
/* In a system that has been listed. NULL if there is none. */
struct ppe_trace_point *ppe_trace_point(const struct ppe_trace_system *system, const char *name);
/* Those that match both names or globs, in name order. Unusable ones have a problem set. */
void ppe_find_tracepoints(const struct ppe_call *call, const char *system, const char *name,
			  ppe_definitions *found);

#endif
