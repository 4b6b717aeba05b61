/*
 * For cpuinfo.c. With midr=LITTLE,BIG on the command line, sysfs and /proc/cpuinfo name these cores
 * for CPUs 0-3 and 4-7. The rest of the kernel still sees QEMU's.
 */
#include <asm/cputype.h>
#include <linux/init.h>
#include <linux/kernel.h>
#include <linux/smp.h>

static u32 stub_midrs[2];

static int __init stub_parse_midrs(char *text)
{
	return sscanf(text, "%x,%x", &stub_midrs[0], &stub_midrs[1]) == 2 ? 0 : -EINVAL;
}
early_param("midr", stub_parse_midrs);

#define read_cpuid_id() (stub_midrs[raw_smp_processor_id() >= 4] ?: read_cpuid_id())
