/* The kinds of uncore box that each CPU has. */
#ifndef PPE_DRIVER_INTEL_MODELS_BOXES_H
#define PPE_DRIVER_INTEL_MODELS_BOXES_H

#include "driver/intel/models/filters.h"
#include "pmu/pmu.h"

struct ppe_intel_box_constraint {
	uint8_t first, last; /* events */
	uint8_t counters;    /* 0 in the row that ends a table */
};

struct ppe_intel_box {
	const char *name; /* after "uncore_" */
	uint8_t counters;
	enum { PPE_NO_FIXED, PPE_FIXED_IN_EACH, PPE_FIXED_IN_FIRST } fixed;
	const struct ppe_intel_box_constraint *constraints; /* may be NULL */
	/* NULL unless its counters share one register for config1. */
	const struct ppe_intel_box_filter *filter;
};

/* NULL if the CPU or the box has no model. */
const struct ppe_intel_box *ppe_intel_box_of(const struct ppe_call *call, struct ppe_pmu *pmu);

#endif
