/* A machine like another, but for what a log shows of the one that it came from. */
#ifndef PPE_PMU_AMEND_H
#define PPE_PMU_AMEND_H

#include "pmu/machine.h"

struct ppe_amendments {
	struct ppe_snapshot files; /* sorted; a PMU whose `type` they call missing is left out */
	const char *cpuid;	   /* NULL to keep the machine's */
	bool cpus_unknown;	   /* but for those that the files give */
};

/* The call's machine becomes the new one, which takes over the call's reference to the old. */
void ppe_amend_machine(struct ppe_call *call, const struct ppe_amendments *amendments);

#endif
