/* The identification of a first-version SPE, for arm_spe_pmu.c. It never writes a sample. */
#include "redirect.h"
#undef pr_fmt /* The driver defines its own. */

/* The kernel's names for the fields differ between its versions. */
static u64 stub_read(u32 reg)
{
	switch (reg) {
	case SYS_ID_AA64DFR0_EL1: /* PMSVer */
		return 1ULL << 32;
	case SYS_PMBIDR_EL1: /* Align */
		return 6;
	case SYS_PMSIDR_EL1: /* CountSize of 12 bits, MaxSize, Interval of 1024, ERnd, LDS, FL, FT,
				FE */
		return 2 << 16 | 6 << 12 | 4 << 8 | 0x37;
	case SYS_PMSEVFR_EL1: /* Read only to learn which event filters exist. */
		return 0xffff0000ff00f0aa;
	}
	return 0;
}

static void stub_write(u32 reg, u64 value)
{
}
