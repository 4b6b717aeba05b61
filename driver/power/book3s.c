/* POWER's core PMU: arch/powerpc/perf/core-book3s.c. */
#include "base/text.h"
#include "driver/driver.h"

static bool claims(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_equal(pmu->name, "cpu") && ppe_identity(call)->arch == PPE_ARCH_POWERPC;
}

/* On a CPU that it does not know, init_generic_compat_pmu() offers the architected events alone. */
static const char *architected_cpuid(const struct ppe_call *call)
{
	const struct ppe_pmu *cpu = ppe_pmu_named(call->machine, "cpu");
	const char *name = cpu ? ppe_pmu_read(call, cpu, "caps", "pmu_name").text : NULL;

	return name && (ppe_equal(name, "ISAv3") || ppe_equal(name, "GENERIC_COMPAT")) ?
		       "0x00ffffff" :
		       NULL;
}

const struct ppe_driver ppe_power_book3s_driver = {
	.claims = claims,
	.kind = PPE_PMU_CORE,
	.arch = PPE_ARCH_POWERPC,
	.cpuid = architected_cpuid,
	.checks = PPE_CHECKS(ppe_check_generic),
};
