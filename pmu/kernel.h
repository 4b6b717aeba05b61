/* The kernel's version and settings. */
#ifndef PPE_PMU_KERNEL_H
#define PPE_PMU_KERNEL_H

#include "pmu/machine.h"

enum { PPE_UNKNOWN_SETTING = -1000 };

#define PPE_KERNEL_VERSION(major, minor) ((major)*1000 + (minor))

/* Each is PPE_UNKNOWN_SETTING if the machine does not say. */
struct ppe_kernel {
	int version;
	int paranoid, nmi_watchdog, smt_active, max_sample_rate, max_stack;
	int smt_supported; /* 0 if the firmware shows the kernel one thread for each core */
};

const struct ppe_kernel *ppe_kernel(const struct ppe_call *call);
/* PPE_KERNEL_VERSION() of a release such as "6.12.3-amd64", or PPE_UNKNOWN_SETTING. */
int ppe_version_of_release(const char *release);
/* Both are false if the version is not known. */
bool ppe_kernel_is_at_least(const struct ppe_call *call, int major, int minor);
bool ppe_kernel_is_at_most(const struct ppe_call *call, int major, int minor);

#endif
