/* Auto counter reload, which acr_mask and ratio-to-prev ask for: intel_pmu_hw_config(). */
#include "driver/intel/intel.h"

#include <errno.h>

/* Counters have 48 bits, and a period may fill half of that range. */
#define LONGEST_PERIOD ((1ULL << 47) - 1)

/* Bit N is set if member N causes the reload of one of the first `count` members. */
static uint64_t causes_of(const struct ppe_opening *opening, size_t count)
{
	uint64_t causes = 0;

	/* A group with more members than that never fits anyway. */
	for (size_t i = 0; i < count && i < PPE_MAX_COUNTERS; i++)
		if (opening->group[i].pmu == opening->pmu)
			causes |= opening->group[i].attr.config2;
	return causes && ppe_pmu_has_format(opening->call, opening->pmu, "acr_mask") ? causes : 0;
}

/* The event's bit in a mask of causes, which counts only the PMU's own events. */
static uint64_t cause_bit(const struct ppe_opening *opening, size_t index)
{
	uint64_t bit = 1;

	while (bit && index--)
		bit <<= opening->group[index].pmu == opening->pmu;
	return bit;
}

static bool has_metric_as_cause(const struct ppe_opening *opening, uint64_t causes)
{
	for (size_t i = 0; i < opening->index && i < PPE_MAX_COUNTERS; i++) {
		const struct ppe_member *member = &opening->group[i];

		if (member->pmu == opening->pmu && causes & cause_bit(opening, i) &&
		    ppe_role_of(opening->call, opening->driver, member->pmu, member->attr.type,
				member->attr.config) &
			    PPE_ROLE_METRIC)
			return true;
	}
	return false;
}

static bool follows_other_pmu(const struct ppe_opening *opening)
{
	for (size_t i = 0; i < opening->index; i++)
		if (opening->group[i].pmu != opening->pmu)
			return true;
	return false;
}

struct ppe_refusal *ppe_intel_check_reload(const struct ppe_opening *opening)
{
	static const uint16_t arrow_lake_h[] = { 0xc5, 0 };
	uint64_t causes = causes_of(opening, opening->index + 1), able;
	const struct ppe_attr *attr = opening->attr;
	const char *reason = NULL;

	if (!causes)
		return NULL;
	able = ppe_intel_core_of(opening->call, opening->pmu)->reloading_counters;
	if (opening->role & PPE_ROLE_METRIC || has_metric_as_cause(opening, causes))
		reason = "holds no topdown metric";
	else if (attr->freq || attr->sample_period > LONGEST_PERIOD)
		reason = "samples by a period of at most 47 bits, not by frequency";
	else if (attr->config2 && attr->precise_ip == 3)
		reason = "reloads no event of precision 3";
	else if (attr->config2 && follows_other_pmu(opening))
		reason = "has the events of other PMUs last";
	else if (able && __builtin_popcountll(causes) > __builtin_popcountll(able))
		reason = "cannot have more causes than there are counters for them";
	if (reason)
		return ppe_refuse(opening, PPE_CODE_GROUP_REFUSED, EINVAL,
				  "a group that reloads its counters %s", reason);
	/* It has neither version 6 nor branch counters, so nothing sets PMU_FL_DYN_CONSTRAINT. */
	if (ppe_x86_is_among(opening->call, arrow_lake_h))
		return ppe_refuse(
			opening, PPE_CODE_KERNEL_CRASHES, 0,
			"on Arrow Lake H, Linux 7.3 follows a NULL pointer in dyn_constraint() when a group reloads its counters");
	return NULL;
}

void ppe_intel_constrain_reload(const struct ppe_opening *opening,
				struct ppe_event_constraint *constraint)
{
	uint64_t causes = causes_of(opening, opening->group_size), fixed;
	const struct ppe_intel_core *core;

	if (!causes || !(opening->attr->config2 || causes & cause_bit(opening, opening->index)))
		return;
	constraint->by_later_member = causes != causes_of(opening, opening->index + 1);
	core = ppe_intel_core_of(opening->call, opening->pmu);
	fixed = (uint64_t)core->fixed_mask << PPE_FIRST_FIXED;
	constraint->counters &=
		core->reloading_counters ? core->reloading_counters : UINT32_MAX | fixed;
}
