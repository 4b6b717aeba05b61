/* Identifies the architecture and the CPU from the machine's own files. */
#ifndef PPE_PMU_CPUID_H
#define PPE_PMU_CPUID_H

#include "pmu/pmu.h"

struct ppe_identity {
	enum ppe_arch arch;
	unsigned int word_size;
	const char *cpuid;   /* as the table's map spells it; NULL if unknown */
	const char *missing; /* then, the file that would have said */
	const char *cpuinfo; /* its start; may be NULL */
};

const struct ppe_identity *ppe_identity(const struct ppe_call *call);
/* The table's name for the architecture, or NULL. */
const char *ppe_arch_name(enum ppe_arch arch);
/* On Arm each core PMU has an identity of its own. NULL if unknown. */
const char *ppe_pmu_cpuid(const struct ppe_call *call, struct ppe_pmu *pmu);
/* The value of the first "key : value" line with this key, or NULL. */
const char *ppe_info_value(struct ppe_arena *arena, const char *text, const char *key);

/*
 * An identity as the table's map spells it, from any spelling that perf prints or people type:
 * GenuineIntel,6,85,4 and genuineintel-6-55-4 alike. NULL if the text is no identity.
 */
const char *ppe_usual_cpuid(struct ppe_arena *arena, const char *text);

#endif
