/* The registers of an Apple core PMU, for apple_m1_cpu_pmu.c. No counter ever overflows. */
#include "redirect.h"
#include <asm/apple_m1_pmu.h>
#include <linux/moduleparam.h>

/* The event of the counter that was last switched on, in /sys/module/kernel/parameters. */
static unsigned long stub_last_event;
core_param(lab_last_apple_event, stub_last_event, ulong, 0644);

/* Apple's PMU registers differ only in Op1, CRm and Op2. */
static DEFINE_PER_CPU(u64[8][16][8], stub_registers);

static u64 *stub_register(u32 reg)
{
	return &(*raw_cpu_ptr(
		&stub_registers))[sys_reg_Op1(reg)][sys_reg_CRm(reg)][sys_reg_Op2(reg)];
}

static u64 stub_read(u32 reg)
{
	return *stub_register(reg);
}

/* Control registers keep the bits of counters 8 and 9 in a second field. */
static bool stub_bit(u64 value, int counter, u64 first_eight, u64 last_two)
{
	return value & (counter < 8 ? BIT(__ffs(first_eight) + counter) :
				      BIT(__ffs(last_two) + counter - 8));
}

static u8 stub_event(int counter)
{
	if (counter < 2)
		return counter ? 0x8c : 0x02;
	if (counter < 6)
		return stub_read(SYS_IMP_APL_PMESR0_EL1) >> 8 * (counter - 2);
	return stub_read(SYS_IMP_APL_PMESR1_EL1) >> 8 * (counter - 6);
}

static void stub_advance(u64 switched_on)
{
	static const u32 counters[] = {
		SYS_IMP_APL_PMC0_EL1, SYS_IMP_APL_PMC1_EL1, SYS_IMP_APL_PMC2_EL1,
		SYS_IMP_APL_PMC3_EL1, SYS_IMP_APL_PMC4_EL1, SYS_IMP_APL_PMC5_EL1,
		SYS_IMP_APL_PMC6_EL1, SYS_IMP_APL_PMC7_EL1, SYS_IMP_APL_PMC8_EL1,
		SYS_IMP_APL_PMC9_EL1,
	};
	u64 modes = stub_read(SYS_IMP_APL_PMCR1_EL1);

	for (int i = 0; i < ARRAY_SIZE(counters); i++) {
		if (!stub_bit(switched_on, i, PMCR0_CNT_ENABLE_0_7, PMCR0_CNT_ENABLE_8_9))
			continue;
		stub_last_event = stub_event(i);
		if (stub_bit(modes, i, PMCR1_COUNT_A64_EL0_0_7, PMCR1_COUNT_A64_EL0_8_9) ||
		    stub_bit(modes, i, PMCR1_COUNT_A64_EL1_0_7, PMCR1_COUNT_A64_EL1_8_9))
			*stub_register(counters[i]) += STUB_STEP + stub_event(i);
	}
}

static void stub_write(u32 reg, u64 value)
{
	if (reg == SYS_IMP_APL_PMCR0_EL1)
		stub_advance(value & ~stub_read(reg));
	*stub_register(reg) = value;
}
