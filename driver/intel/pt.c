/* Intel Processor Trace: pt_event_init() in arch/x86/events/intel/pt.c. */
#include "driver/intel/intel.h"

#include <errno.h>

enum { PASS_THROUGH = 1 << 0, FUP_ON_PTW = 1 << 5, PTW = 1 << 12, BRANCH = 1 << 13 };

#define KNOWN_BITS 0x8000008f7bfe33ULL

static uint64_t capability(const struct ppe_call *call, const struct ppe_pmu *pmu, const char *name,
			   uint64_t if_absent)
{
	return ppe_pmu_capability(call, pmu, name, true, if_absent);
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

/* pt_event_valid() */
static struct ppe_refusal *check_features(const struct ppe_opening *opening)
{
	/* A field of several bits needs the bit of its value in the capability. */
	static const struct {
		const char *term, *capability;
		uint64_t bits;
		uint64_t used_with; /* it is looked at if any of these is set */
	} features[] = {
		{ "cyc", "psb_cyc", 1 << 1, 1 << 1 },
		{ "cyc_thresh", "psb_cyc", 1 << 19, 0xf << 19 },
		{ "psb_period", "psb_cyc", 1 << 24, 0xf << 24 },
		{ "cyc_thresh", "cycle_thresholds", 0xf << 19, 0xf << 19 },
		{ "psb_period", "psb_periods", 0xf << 24, 0xf << 24 },
		{ "mtc", "mtc", 1 << 9, 1 << 9 | 0xf << 14 },
		{ "mtc_period", "mtc_periods", 0xf << 14, 1 << 9 | 0xf << 14 },
		{ "pwr_evt", "power_event_trace", 1 << 4, 1 << 4 },
		{ "event", "event_trace", 1ULL << 31, 1ULL << 31 },
		{ "notnt", "tnt_disable", 1ULL << 55, 1ULL << 55 },
		{ "ptw", "ptwrite", PTW, PTW | FUP_ON_PTW },
	};
	uint64_t config = opening->attr->config;

	for (size_t i = 0; i < PPE_COUNT(features); i++) {
		uint64_t bits = features[i].bits, value = (config & bits) >> __builtin_ctzll(bits);
		bool is_number = bits & (bits - 1);

		if (config & features[i].used_with &&
		    !(capability(opening->call, opening->pmu, features[i].capability, UINT64_MAX) &
		      (is_number ? 1ULL << value : 1)))
			return ppe_refuse(opening, PPE_CODE_CONFIG_REFUSED, EINVAL,
					  "this CPU cannot trace with %s%s; see intel_pt's caps/%s",
					  is_number ? "this " : "", features[i].term,
					  features[i].capability);
	}
	return NULL;
}

/* pt_event_valid() */
static struct ppe_refusal *check_combinations(const struct ppe_opening *opening)
{
	static const uint16_t broadwell[] = { 0x3d, 0x47, 0x4f, 0x56, 0 };
	uint64_t config = opening->attr->config;
	const char *reason = NULL;

	if (config & ~KNOWN_BITS)
		reason = "the config has bits that are in none of intel_pt's fields";
	else if (config & FUP_ON_PTW && !(config & PTW))
		reason = "fup_on_ptw needs ptw";
	else if (config & BRANCH && !(config & PASS_THROUGH))
		reason = "branch needs pt=1";
	else if (config & PASS_THROUGH && !(config & BRANCH) &&
		 ppe_x86_is_among(opening->call, broadwell))
		reason = "Broadwell cannot trace without branches";
	return reason ? ppe_refuse(opening, PPE_CODE_CONFIG_REFUSED, EINVAL, "%s", reason) : NULL;
}

static unsigned int role_of(const struct ppe_opening *opening)
{
	const struct ppe_call *call = opening->call;

	return ppe_intel_core_of(call, ppe_default_core(call))->traits & PPE_LBR_BESIDE_PT ?
		       0 :
		       PPE_ROLE_PT;
}

const struct ppe_driver ppe_intel_pt_driver = {
	.names = PPE_NAMES("intel_pt"),
	.kind = PPE_PMU_AUX,
	.arch = PPE_ARCH_X86,
	.capabilities = PPE_CAP_TAKES_SAMPLES | PPE_CAP_AUX_PAUSE | PPE_CAP_AUX_SNAPSHOT |
			PPE_CAP_NO_EVENTS,
	.default_config = default_config,
	.default_period = 1,
	.checks = PPE_CHECKS(check_features, check_combinations, ppe_x86_check_exclusive),
	.role_when_opened = role_of,
	.second_event_error = EBUSY,
	.if_absent =
		"it needs an Intel CPU whose flags in /proc/cpuinfo include intel_pt; most hypervisors hide that",
};
