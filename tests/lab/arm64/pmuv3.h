/*
 * For the PMUv3 driver: its identification registers say what core.h was given. The first six
 * counters and the cycle counter are still QEMU's, and count only cycles. Any others stay 0.
 */
#include "core.h"
#include <asm/cputype.h>
#include <asm/sysreg.h>
#include <linux/moduleparam.h>
#include <linux/perf_event.h>

/* What the driver has last selected for a general counter, in /sys/module/kernel/parameters. */
static unsigned long stub_last_event;
core_param(lab_last_pmuv3_event, stub_last_event, ulong, 0644);

/* The driver names its registers, so the compiler folds these tests. */
static __always_inline bool stub_is_missing(const char *name)
{
	const char *number;

	if (__builtin_strncmp(name, "pmev", 4))
		return false;
	number = name + (name[4] == 'c' ? sizeof("pmevcntr") : sizeof("pmevtyper")) - 1;
	return number[0] > '5' || number[1] != '_';
}

static __always_inline u64 stub_identify(const char *name, u64 real)
{
	if (!__builtin_strcmp(name, "pmceid0_el0"))
		return THIS_CORE.events[0];
	if (!__builtin_strcmp(name, "pmceid1_el0"))
		return THIS_CORE.events[1];
	if (!__builtin_strcmp(name, "pmcr_el0"))
		return (real & ~GENMASK(15, 11)) | THIS_CORE.counters << 11;
	if (!__builtin_strcmp(name, "id_aa64dfr0_el1"))
		return (real & ~GENMASK(11, 8)) | THIS_CORE.version << 8;
	return real;
}

#undef read_sysreg
#define read_sysreg(reg)                                                              \
	({                                                                            \
		u64 stub_value = 0;                                                   \
		if (!stub_is_missing(#reg))                                           \
			asm volatile("mrs %0, " __stringify(reg) : "=r"(stub_value)); \
		stub_identify(#reg, stub_value);                                      \
	})

#undef write_sysreg
#define write_sysreg(value, reg)                                                            \
	do {                                                                                \
		if (!__builtin_strncmp(#reg, "pmevtyper", 9))                               \
			stub_last_event = (u64)(value);                                     \
		if (!stub_is_missing(#reg))                                                 \
			asm volatile("msr " __stringify(reg) ", %x0" ::"rZ"((u64)(value))); \
	} while (0)

#undef read_cpuid
#define read_cpuid(reg) (SYS_##reg == SYS_PMMIR_EL1 ? THIS_CORE.pmmir : read_sysreg_s(SYS_##reg))
