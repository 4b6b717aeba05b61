/*
 * What sysfs does not publish about a PMU, and only its driver knows. Drivers are built on the
 * machine, so it cannot call them by name: whoever opens it hands it these functions.
 */
#ifndef PPE_PMU_DRIVER_FACTS_H
#define PPE_PMU_DRIVER_FACTS_H

#include "perf-parse-event.h"
#include "pmu/machine.h"

struct ppe_call;

enum ppe_arch {
	PPE_ARCH_UNKNOWN,
	PPE_ARCH_X86,
	PPE_ARCH_ARM64,
	PPE_ARCH_POWERPC,
	PPE_ARCH_S390,
	PPE_ARCH_RISCV,
	PPE_ARCH_OTHER
};

struct ppe_driver_facts {
	/* False if the name does not settle it. */
	bool (*kind)(const char *pmu, enum ppe_pmu_kind *kind);
	bool (*core_in_software_context)(const char *pmu);
	enum ppe_arch (*arch)(const char *pmu);
	/* An identity to use in place of the CPU's own, or NULL. */
	const char *(*cpuid)(const struct ppe_call *call, enum ppe_arch arch);
};

#endif
