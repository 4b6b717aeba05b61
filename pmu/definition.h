/* What the name of an event stands for. */
#ifndef PPE_PMU_DEFINITION_H
#define PPE_PMU_DEFINITION_H

#include "sysfs/contents.h"

struct ppe_definition {
	const char *name; /* NULL for an event written as numbers */
	enum ppe_source source;
	uint32_t type;	 /* of a generic event */
	uint64_t config; /* before the settings */
	struct ppe_settings settings;
	const struct ppe_encoded *encoded; /* what the settings come to on one PMU, or NULL */
	const char *unit, *description, *problem;
	double scale; /* 0 means 1 */
	uint64_t period;
	uint32_t flags; /* enum ppe_event_flag */
	uint32_t prose; /* where the table has the description */
	uint32_t general_counters;
	uint8_t extra_registers;
	bool fixed_only;
	bool precise_only; /* the vendor defines it only for PEBS */
	bool is_corrected; /* the kernel's JSON has another encoding, which is wrong */
};

typedef PPE_VECTOR(const struct ppe_definition *) ppe_definitions;

#endif
