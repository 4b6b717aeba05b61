/* Facts about a machine as a whole: its CPU, its kernel and the kernel's settings. */
#ifndef PPE_PMU_HOST_H
#define PPE_PMU_HOST_H

#include "base/cpuset.h"

struct ppe_call;
struct ppe_pmu;

enum ppe_arch {
	PPE_ARCH_UNKNOWN,
	PPE_ARCH_X86,
	PPE_ARCH_ARM64,
	PPE_ARCH_POWERPC,
	PPE_ARCH_S390,
	PPE_ARCH_RISCV,
	PPE_ARCH_OTHER
};

struct ppe_identity {
	enum ppe_arch arch;
	unsigned int word_size;
	const char *cpuid;   /* as the table's map spells it; NULL if unknown */
	const char *missing; /* then, the file that would have said */
	const char *cpuinfo; /* its start; may be NULL */
};

enum { PPE_UNKNOWN_SETTING = -1000 };

#define PPE_KERNEL_VERSION(major, minor) ((major)*1000 + (minor))

/* Each is PPE_UNKNOWN_SETTING if the machine does not say. */
struct ppe_kernel {
	int version;
	int paranoid, nmi_watchdog, smt_active, max_sample_rate;
};

const struct ppe_identity *ppe_identity(const struct ppe_call *call);
/* The table's name for the architecture, or NULL. */
const char *ppe_arch_name(enum ppe_arch arch);
/* On Arm each core PMU has an identity of its own. NULL if unknown. */
const char *ppe_pmu_cpuid(const struct ppe_call *call, struct ppe_pmu *pmu);
/* The value of the first "key : value" line with this key, or NULL. */
const char *ppe_info_value(struct ppe_arena *arena, const char *text, const char *key);

const struct ppe_kernel *ppe_kernel(const struct ppe_call *call);
const struct ppe_cpuset *ppe_online_cpus(const struct ppe_call *call);
/* Whether a generic event may name its PMU in config bits 32-63. */
bool ppe_has_extended_type(const struct ppe_call *call);

#endif
