/*
 * What a CPU says of itself. The kernel's command line gives it in hexadecimal, with CPUS as a bit
 * mask. A CPU that no parameter names is QEMU's.
 *
 *   lab_core=CPUS:MIDR:PMCEID0:PMCEID1:COUNTERS:PMUVER:PMMIR
 */
#include <linux/smp.h>

struct lab_core {
	u64 midr, events[2], counters, version, pmmir;
};

extern struct lab_core lab_cores[NR_CPUS];

#define THIS_CORE (lab_cores[raw_smp_processor_id()])
