#include "driver/arm/arm-pmu.h"

#include "base/text.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

/* armv8_pmuv3_perf_map, armv8_pmuv3_perf_cache_map, __armv8_pmuv3_map_event_id() */
const struct ppe_generic_alias ppe_arm_aliases[] = {
	{ "cycles", "cpu_cycles" },
	{ "instructions", "inst_retired" },
	{ "cache-references", "l1d_cache" },
	{ "cache-misses", "l1d_cache_refill" },
	{ "branches", "br_retired" },
	{ "branches", "pc_write_retired" },
	{ "branch-misses", "br_mis_pred" },
	{ "bus-cycles", "bus_cycles" },
	{ "stalled-cycles-frontend", "stall_frontend" },
	{ "stalled-cycles-backend", "stall_backend" },
	{ "L1-dcache-loads", "l1d_cache" },
	{ "L1-dcache-load-misses", "l1d_cache_refill" },
	{ "L1-icache-loads", "l1i_cache" },
	{ "L1-icache-load-misses", "l1i_cache_refill" },
	{ "dTLB-loads", "l1d_tlb" },
	{ "dTLB-load-misses", "l1d_tlb_refill" },
	{ "iTLB-loads", "l1i_tlb" },
	{ "iTLB-load-misses", "l1i_tlb_refill" },
	{ "LLC-loads", "ll_cache_rd" },
	{ "LLC-load-misses", "ll_cache_miss_rd" },
	{ "branch-loads", "br_pred" },
	{ "branch-load-misses", "br_mis_pred" },
	{ 0 },
};

enum ppe_cpu_family ppe_arm_family(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	(void)call;
	(void)pmu;
	return PPE_FAMILY_ARM;
}

/* Returns 0 or the errno. A vendor kernel may have the feature whatever its version says. */
static int probe_extended_type(const struct ppe_pmu *pmu)
{
	struct ppe_attr attr = {
		.type = PPE_TYPE_HARDWARE,
		.size = sizeof(attr),
		.config = (uint64_t)pmu->type << PPE_EXTENDED_TYPE_SHIFT | PPE_HW_CYCLES,
		.disabled = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.exclude_guest = 1,
	};
	long fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, PPE_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return errno;
	close((int)fd);
	return 0;
}

/* armpmu_alloc() sets PERF_PMU_CAP_EXTENDED_HW_TYPE from Linux 6.6 on. */
static const void *find_extended_type(const struct ppe_call *call, void *unused)
{
	bool *supported = PPE_NEW(call->arena, bool);

	(void)unused;
	if (ppe_reader_is_live(&call->machine->reader)) {
		int error = probe_extended_type(ppe_default_core(call));

		*supported = !error;
		if (!error || error == ENOENT || error == EINVAL)
			return supported;
	}
	*supported = !ppe_kernel_is_at_most(call, 6, 5);
	return supported;
}

const char *ppe_arm_lacks_extended_type(const struct ppe_call *call)
{
	const bool *supported = ppe_cached(call, &call->machine->cache, find_extended_type, NULL);

	return *supported ? NULL : "Arm before Linux 6.6";
}

/* perf_init_event() */
struct ppe_refusal *ppe_arm_check_extended_type(const struct ppe_opening *opening)
{
	uint32_t named = ppe_extended_type(opening->attr);

	if (!named || named != opening->pmu->type || !ppe_arm_lacks_extended_type(opening->call))
		return NULL;
	return ppe_refuse(opening, PPE_CODE_NO_PMU, ENOENT,
			  "this kernel does not take a PMU's type in config bits 32-63");
}

int ppe_arm_implementer(const char *cpuid)
{
	enum { IMPLEMENTER_SHIFT = 24 };
	uint64_t midr;

	return ppe_parse_hex(cpuid, &midr) ? 0 : (int)(midr >> IMPLEMENTER_SHIFT & 0xff);
}
