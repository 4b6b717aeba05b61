/* RISC-V's core PMU, which the firmware drives: drivers/perf/riscv_pmu_sbi.c. */
#include "base/text.h"
#include "driver/driver.h"

static bool claims(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_equal(pmu->name, "cpu") && ppe_identity(call)->arch == PPE_ARCH_RISCV;
}

/* pmu_sbi_setup_irqs(). T-Head's first cores have an interrupt of their own. */
static bool has_interrupt(const struct ppe_opening *opening)
{
	const struct ppe_identity *identity = ppe_identity(opening->call);
	const char *isa = ppe_info_value(opening->call->arena, identity->cpuinfo, "isa");

	if (identity->cpuid && ppe_equal(identity->cpuid, "0x5b7-0x0-0x0"))
		return true;
	if (!isa)
		return ppe_assume(opening, PPE_ASSUMPTION_CPU_FEATURE);
	return strstr(isa, "sscofpmf") || strstr(isa, "xandespmu");
}

/* pmu_sbi_device_probe() */
static unsigned int capabilities_of(const struct ppe_opening *opening)
{
	return has_interrupt(opening) ? 0 : PPE_CAP_NO_INTERRUPT | PPE_CAP_NO_EXCLUDE;
}

const struct ppe_driver ppe_riscv_sbi_driver = {
	.claims = claims,
	.kind = PPE_PMU_CORE,
	.capabilities_by_cpu = capabilities_of,
	.checks = PPE_CHECKS(ppe_check_no_branch_stack, ppe_check_generic),
};
