/* Intel Processor Trace: pt_event_init() in arch/x86/events/intel/pt.c. */
#include "base/bits.h"
#include "base/text.h"
#include "driver/driver.h"
#include "pmu/format.h"

#include <errno.h>

static uint64_t capability(const struct ppe_call *call, const struct ppe_pmu *pmu, const char *name,
			   uint64_t if_absent)
{
	struct ppe_file file = ppe_pmu_read(call, pmu, "caps", name);
	uint64_t value;

	return file.error || ppe_parse_hex(file.text, &value) ? if_absent : value;
}

/* The longest supported period up to 3, else the shortest there is. */
static uint64_t usual_period(uint64_t supported)
{
	return supported & 0xf ? 63 - __builtin_clzll(supported & 0xf) : __builtin_ctzll(supported);
}

static uint64_t bits_for(const struct ppe_call *call, struct ppe_pmu *pmu, const char *name,
			 uint64_t value)
{
	const struct ppe_field *field = ppe_pmu_format(call, pmu, name);
	uint64_t bits;

	return field && !field->word && ppe_deposit(value, field->mask, &bits) ? bits : 0;
}

/* Branch and timing packets, as far as the CPU can. */
static uint64_t usual_config(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	uint64_t mtc =
		capability(call, pmu, "mtc", 1) ? capability(call, pmu, "mtc_periods", 0) : 0;
	uint64_t psb =
		capability(call, pmu, "psb_cyc", 1) ? capability(call, pmu, "psb_periods", 0) : 0;
	uint64_t pt = bits_for(call, pmu, "pt", 1), branch = bits_for(call, pmu, "branch", 1);
	uint64_t config = bits_for(call, pmu, "tsc", 1);

	if (mtc)
		config |= bits_for(call, pmu, "mtc", 1) |
			  bits_for(call, pmu, "mtc_period", usual_period(mtc));
	if (mtc && psb)
		config |= bits_for(call, pmu, "psb_period", usual_period(psb));
	return pt && branch ? config | pt | branch : config;
}

static const void *make_default(const struct ppe_call *call, void *pmu)
{
	uint64_t *config = PPE_NEW(call->arena, uint64_t);

	*config = usual_config(call, pmu);
	return config;
}

static uint64_t default_config(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return *(const uint64_t *)ppe_cached(call, &pmu->cache, make_default, pmu);
}

const struct ppe_driver ppe_intel_pt_driver = {
	.names = PPE_NAMES("intel_pt"),
	.kind = PPE_PMU_AUX,
	.arch = PPE_ARCH_X86,
	.capabilities = PPE_CAP_AUX_OUTPUT | PPE_CAP_NO_EVENTS,
	.default_config = default_config,
	.default_period = 1,
	.second_event_error = EBUSY,
	.if_absent =
		"it needs an Intel CPU whose flags in /proc/cpuinfo include intel_pt; most hypervisors hide that",
};
