/* For cpuinfo.c: the MIDR in sysfs and /proc/cpuinfo. The rest of the kernel still sees QEMU's. */
#include "core.h"
#include <asm/cputype.h>
#include <linux/init.h>
#include <linux/kernel.h>

/* Weak, since fs/proc has a cpuinfo.c too. */
__weak struct lab_core lab_cores[NR_CPUS];

static int __init stub_parse_core(char *text)
{
	struct lab_core core;
	u32 cpus;

	if (sscanf(text, "%x:%llx:%llx:%llx:%llx:%llx:%llx", &cpus, &core.midr, &core.events[0],
		   &core.events[1], &core.counters, &core.version, &core.pmmir) != 7)
		return -EINVAL;
	for (unsigned int cpu = 0; cpu < NR_CPUS; cpu++)
		if (cpus >> cpu & 1)
			lab_cores[cpu] = core;
	return 0;
}
early_param("lab_core", stub_parse_core);

#define read_cpuid_id() (THIS_CORE.midr ?: read_cpuid_id())
