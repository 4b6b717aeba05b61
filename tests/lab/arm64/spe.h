/* The identification of a first-version SPE, for arm_spe_pmu.c. It never writes a sample. */
#include "redirect.h"
#undef pr_fmt /* The driver defines its own. */

static u64 stub_read(u32 reg)
{
	switch (reg) {
	case SYS_ID_AA64DFR0_EL1:
		return FIELD_PREP(ID_AA64DFR0_EL1_PMSVer, 1);
	case SYS_PMBIDR_EL1:
		return FIELD_PREP(PMBIDR_EL1_ALIGN, 6);
	case SYS_PMSIDR_EL1:
		return PMSIDR_EL1_FE | PMSIDR_EL1_FT | PMSIDR_EL1_FL | PMSIDR_EL1_LDS |
		       PMSIDR_EL1_ERND | FIELD_PREP(PMSIDR_EL1_INTERVAL, PMSIDR_EL1_INTERVAL_1024) |
		       FIELD_PREP(PMSIDR_EL1_MAXSIZE, 6) |
		       FIELD_PREP(PMSIDR_EL1_COUNTSIZE, PMSIDR_EL1_COUNTSIZE_12_BIT_SAT);
	case SYS_PMSEVFR_EL1: /* Read only to learn which event filters exist. */
		return 0xffff0000ff00f0aa;
	}
	return 0;
}

static void stub_write(u32 reg, u64 value)
{
}
