/*
 * For arm_pmuv3.c. With pmceid=LITTLE0,LITTLE1,BIG0,BIG1 on the command line, CPUs 0-3 and 4-7 say
 * that they have these common events. The counters are still QEMU's, and count only cycles.
 */
#include <linux/init.h>
#include <linux/perf/arm_pmu.h>
#include <linux/perf/arm_pmuv3.h>
#include <linux/smp.h>

static u64 stub_events[4];

static int __init stub_parse_events(char *text)
{
	int count = sscanf(text, "%llx,%llx,%llx,%llx", &stub_events[0], &stub_events[1],
			   &stub_events[2], &stub_events[3]);

	return count == ARRAY_SIZE(stub_events) ? 0 : -EINVAL;
}
early_param("pmceid", stub_parse_events);

#define read_pmceid0() stub_events[raw_smp_processor_id() >= 4 ? 2 : 0]
#define read_pmceid1() stub_events[raw_smp_processor_id() >= 4 ? 3 : 1]
