/* Which x86 CPU the machine has. */
#ifndef PPE_DRIVER_X86_CPU_H
#define PPE_DRIVER_X86_CPU_H

#include "pmu/machine.h"

/* A family and a model in one number, as in the kernel's x86_vfm. Family 6 is left out. */
#define PPE_X86_CPU(family, model) (((family) == 6 ? 0 : (family) << 8) | (model))

struct ppe_x86_cpu {
	unsigned int family, model; /* both 0 if they are not known */
};

const struct ppe_x86_cpu *ppe_x86_cpu(const struct ppe_call *call);
/* `cpus` holds values of PPE_X86_CPU(), and ends with 0. */
bool ppe_x86_is_among(const struct ppe_call *call, const uint16_t *cpus);
/* False if /proc/cpuinfo does not give the flags. */
bool ppe_x86_lacks_flag(const struct ppe_call *call, const char *flag);

#endif
