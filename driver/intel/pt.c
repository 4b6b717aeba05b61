/* The config that `intel_pt//` starts from: branch and timing packets, as far as the CPU can. */
#include "base/bits.h"
#include "base/text.h"
#include "pmu/format.h"
#include "pmu/load.h"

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

uint64_t ppe_intel_pt_default(const struct ppe_call *call, struct ppe_pmu *pmu)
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
