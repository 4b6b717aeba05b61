/*
 * The CPU that the perf drivers see. The kernel's command line describes it, in hexadecimal,
 * with CPUS as a bit mask:
 *
 *   lab_has=FEATURE,...
 *   lab_cpuid=CPUS:LEAF:SUBLEAF:EAX:EBX:ECX:EDX    other leaves are QEMU's
 *   lab_msr=CPUS:ADDRESS:VALUE                     other MSRs start at 0; all keep what is written
 *   lab_ticking=ADDRESS,...                        MSRs that gain TICK at each read
 *   lab_hidden=ADDRESS,...                         MSRs that stay 0, as a hypervisor may have them
 *
 * /sys/module/kernel/parameters/lab_last_* show what the driver has last selected for counting.
 */
#include <asm/cpufeature.h>
#include <asm/processor.h>
#include <linux/init.h>
#include <linux/irqflags.h>
#include <linux/kernel.h>
#include <linux/moduleparam.h>
#include <linux/smp.h>
#include <linux/string.h>

enum {
	INTEL_COUNTER = 0xc1,
	INTEL_CONTROL = 0x186,
	INTEL_OFFCORE = 0x1a6,
	INTEL_FIXED = 0x309,
	INTEL_FIXED_CONTROL = 0x38d,
	INTEL_GLOBAL_CONTROL = 0x38f,
	INTEL_OFFMODULE = 0x3e0,
	INTEL_WIDE_COUNTER = 0x4c1,
	INTEL_V6_GENERAL = 0x1900, /* four addresses each: the counter, then its control */
	INTEL_V6_FIXED = 0x1980,
	GENERAL_COUNT = 10,
	FIXED_COUNT = 7,

	USER_OR_KERNEL = 3 << 16,
	ENABLE = 1 << 22,
	RDPMC_METRICS = 1 << 29,
	RDPMC_FIXED = 1 << 30,

	TICK = 1000,
	FIXED_STEP = 255000, /* metrics are in 255ths of slots */
	MSR_ROOM = 2048,
};

/* Two addresses each: the control, then its counter. */
#define AMD_CORE 0xc0010200
#define AMD_LEGACY 0xc0010000 /* four controls, then their counters */
#define AMD_L3 0xc0010230
#define AMD_DF 0xc0010240
#define AMD_END 0xc0010260

/* From the low byte: retiring 64, bad speculation 25, front end 51, back end 115; then level 2. */
#define METRICS 0x5020141073331940ULL

struct lab_registers {
	u64 ax, bx, cx, dx;
};

void lab_cpuid(struct lab_registers *regs);
void lab_rdmsr(struct lab_registers *regs);
void lab_wrmsr(struct lab_registers *regs);
void lab_rdpmc(struct lab_registers *regs);
int lab_grant_vector(u8 offset, u8 vector, u8 type, u8 mask);

static struct leaf {
	u32 cpus, leaf, subleaf, ax, bx, cx, dx;
} leaves[32];
static unsigned int leaf_count;

static struct msr_slot {
	u32 address, tick;
	u64 value;
	bool hidden;
} msrs[NR_CPUS][MSR_ROOM];

static bool within(u32 address, u32 first, u32 count)
{
	return address - first < count;
}

/* A counter has up to three addresses. */
static u32 unalias(u32 address)
{
	if (within(address, INTEL_WIDE_COUNTER, GENERAL_COUNT))
		return INTEL_COUNTER + address - INTEL_WIDE_COUNTER;
	if (within(address, INTEL_V6_GENERAL, 4 * GENERAL_COUNT) && address % 4 < 2)
		return (address % 4 ? INTEL_CONTROL : INTEL_COUNTER) +
		       (address - INTEL_V6_GENERAL) / 4;
	if (within(address, INTEL_V6_FIXED, 4 * FIXED_COUNT) && address % 4 == 0)
		return INTEL_FIXED + (address - INTEL_V6_FIXED) / 4;
	if (within(address, AMD_LEGACY, 8))
		return AMD_CORE + 2 * (address % 4) + (address - AMD_LEGACY) / 4;
	return address;
}

static struct msr_slot *slot_on(unsigned int cpu, u32 address)
{
	for (unsigned int i = 0; i < MSR_ROOM; i++) {
		struct msr_slot *slot = &msrs[cpu][(address + i) % MSR_ROOM];

		if (!slot->address || slot->address == address) {
			slot->address = address;
			return slot;
		}
	}
	panic("lab: too many MSRs");
}

static struct msr_slot *msr(u32 address)
{
	return slot_on(raw_smp_processor_id(), unalias(address));
}

/* A running counter gains one step when it is read or stopped: its event and umask, as a number. */
static u64 step_general(u32 control, u32 counter, bool ungated)
{
	u64 select = msr(control)->value;
	bool running = ungated && select & ENABLE && select & USER_OR_KERNEL;

	return msr(counter)->value += running ? max(select & 0xffff, 1ULL) : 0;
}

static u64 step_intel_general(u32 index)
{
	return step_general(INTEL_CONTROL + index, INTEL_COUNTER + index,
			    msr(INTEL_GLOBAL_CONTROL)->value >> index & 1);
}

static u64 step_intel_fixed(u32 index)
{
	bool running = msr(INTEL_GLOBAL_CONTROL)->value >> (32 + index) & 1 &&
		       msr(INTEL_FIXED_CONTROL)->value >> 4 * index & 3;

	return msr(INTEL_FIXED + index)->value += running ? FIXED_STEP * (index + 1) : 0;
}

static u64 step_amd(u32 control)
{
	return step_general(control, control + 1, true);
}

static u32 amd_control(u32 index)
{
	if (index < 6)
		return AMD_CORE + 2 * index;
	if (within(index, 10, 6))
		return AMD_L3 + 2 * (index - 10);
	return AMD_DF + 2 * (index < 10 ? index - 6 : index - 12);
}

static u64 read_counter(u32 index)
{
	if (boot_cpu_data.x86_vendor == X86_VENDOR_AMD)
		return step_amd(amd_control(index));
	if (index & RDPMC_METRICS)
		return METRICS;
	return index & RDPMC_FIXED ? step_intel_fixed(index & 0xff) : step_intel_general(index);
}

static void answer(struct lab_registers *regs, u64 value)
{
	regs->ax = lower_32_bits(value);
	regs->dx = upper_32_bits(value);
}

void lab_rdpmc(struct lab_registers *regs)
{
	unsigned long flags;

	local_irq_save(flags);
	answer(regs, read_counter(regs->cx));
	local_irq_restore(flags);
}

void lab_rdmsr(struct lab_registers *regs)
{
	struct msr_slot *slot;
	unsigned long flags;

	local_irq_save(flags);
	slot = msr(regs->cx);
	answer(regs, slot->hidden ? 0 : (slot->value += slot->tick));
	local_irq_restore(flags);
}

static unsigned long last_event, last_fixed, last_offcore;
core_param(lab_last_event, last_event, ulong, 0644);
core_param(lab_last_fixed, last_fixed, ulong, 0644);
core_param(lab_last_offcore, last_offcore, ulong, 0644);

static void keep_selection(u32 address, u64 value)
{
	if (value & ENABLE && (within(address, INTEL_CONTROL, GENERAL_COUNT) ||
			       (within(address, AMD_CORE, AMD_L3 - AMD_CORE) && address % 2 == 0)))
		last_event = value;
	else if (address == INTEL_FIXED_CONTROL && value)
		last_fixed = value;
	else if (within(address, INTEL_OFFCORE, 2) || within(address, INTEL_OFFMODULE, 4))
		last_offcore = value;
}

void lab_wrmsr(struct lab_registers *regs)
{
	u32 address = unalias(regs->cx);
	unsigned long flags;

	local_irq_save(flags);
	if (address == INTEL_GLOBAL_CONTROL) {
		for (u32 i = 0; i < GENERAL_COUNT; i++)
			step_intel_general(i);
		for (u32 i = 0; i < FIXED_COUNT; i++)
			step_intel_fixed(i);
	} else if (within(address, AMD_CORE, AMD_END - AMD_CORE) && address % 2 == 0) {
		step_amd(address);
	}
	msr(address)->value = regs->dx << 32 | (u32)regs->ax;
	keep_selection(address, msr(address)->value);
	local_irq_restore(flags);
}

void lab_cpuid(struct lab_registers *regs)
{
	u32 ax = regs->ax, bx, cx = regs->cx, dx;

	for (const struct leaf *it = leaves; it < leaves + leaf_count; it++) {
		if (it->leaf == ax && it->subleaf == cx && it->cpus >> raw_smp_processor_id() & 1) {
			*regs = (struct lab_registers){ it->ax, it->bx, it->cx, it->dx };
			return;
		}
	}
	asm volatile("cpuid" : "+a"(ax), "=b"(bx), "+c"(cx), "=d"(dx));
	*regs = (struct lab_registers){ ax, bx, cx, dx };
}

int lab_grant_vector(u8 offset, u8 vector, u8 type, u8 mask)
{
	return 0;
}

static int __init parse_cpuid(char *text)
{
	struct leaf *it = &leaves[leaf_count];

	if (leaf_count == ARRAY_SIZE(leaves) ||
	    sscanf(text, "%x:%x:%x:%x:%x:%x:%x", &it->cpus, &it->leaf, &it->subleaf, &it->ax,
		   &it->bx, &it->cx, &it->dx) != 7)
		return -EINVAL;
	leaf_count++;
	return 0;
}
early_param("lab_cpuid", parse_cpuid);

static int __init parse_msr(char *text)
{
	u32 cpus, address;
	u64 value;

	if (sscanf(text, "%x:%x:%llx", &cpus, &address, &value) != 3)
		return -EINVAL;
	for (unsigned int cpu = 0; cpu < NR_CPUS; cpu++)
		if (cpus >> cpu & 1)
			slot_on(cpu, address)->value = value;
	return 0;
}
early_param("lab_msr", parse_msr);

static int __init parse_addresses(char *text, bool hidden)
{
	u32 address;

	while (text) {
		if (kstrtou32(strsep(&text, ","), 16, &address))
			return -EINVAL;
		for (unsigned int cpu = 0; cpu < NR_CPUS; cpu++) {
			slot_on(cpu, address)->tick = TICK;
			slot_on(cpu, address)->hidden |= hidden;
		}
	}
	return 0;
}

static int __init parse_ticking(char *text)
{
	return parse_addresses(text, false);
}
early_param("lab_ticking", parse_ticking);

static int __init parse_hidden(char *text)
{
	return parse_addresses(text, true);
}
early_param("lab_hidden", parse_hidden);

/* An older kernel has no name for these, and its drivers do not ask for them. */
#ifndef X86_FEATURE_ARCH_PERFMON_EXT
#define X86_FEATURE_ARCH_PERFMON_EXT X86_FEATURE_ALWAYS
#endif
#ifndef X86_FEATURE_HYBRID_CPU
#define X86_FEATURE_AMD_LBR_V2 X86_FEATURE_ALWAYS
#define X86_FEATURE_BRS X86_FEATURE_ALWAYS
#define X86_FEATURE_HYBRID_CPU X86_FEATURE_ALWAYS
#define X86_FEATURE_PERFMON_V2 X86_FEATURE_ALWAYS
#define X86_FEATURE_RAPL X86_FEATURE_ALWAYS
#endif

#define FEATURE(name)                     \
	{                                 \
#name, X86_FEATURE_##name \
	}

/* Those that the drivers test and QEMU cannot emulate. */
static const struct {
	const char *name;
	unsigned int bit;
} features[] __initconst = {
	FEATURE(AMD_LBR_V2),
	FEATURE(APERFMPERF),
	FEATURE(ARCH_LBR),
	FEATURE(ARCH_PERFMON),
	FEATURE(ARCH_PERFMON_EXT),
	FEATURE(BTS),
	FEATURE(DTES64),
	FEATURE(DTHERM),
	FEATURE(HLE),
	FEATURE(HYBRID_CPU),
	FEATURE(IBS),
	FEATURE(IRPERF),
	FEATURE(PDCM),
	FEATURE(PEBS),
	FEATURE(PERFCTR_CORE),
	FEATURE(PERFCTR_LLC),
	FEATURE(PERFCTR_NB),
	FEATURE(PERFMON_V2),
	FEATURE(RAPL),
	FEATURE(RTM),
	FEATURE(TOPOEXT),
	FEATURE(BRS),
	FEATURE(INTEL_PT),
};

static int __init parse_features(char *text)
{
	while (text) {
		const char *name = strsep(&text, ",");
		unsigned int i = 0;

		while (strcasecmp(features[i].name, name))
			if (++i == ARRAY_SIZE(features))
				return -EINVAL;
		setup_force_cpu_cap(features[i].bit);
	}
	return 0;
}
early_param("lab_has", parse_features);
