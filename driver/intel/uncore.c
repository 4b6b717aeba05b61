/* Intel's uncore boxes: uncore_pmu_event_init() in arch/x86/events/intel/uncore.c. */
#include "base/text.h"
#include "driver/intel/intel.h"
#include "pmu/table.h"

#include <errno.h>

enum { EVENT_BITS = 0xff, FIXED_EVENT = 0xff, FIRST_FREE_RUNNING = 0x10ff };

static bool is_free_running(uint64_t config)
{
	return (config & EVENT_BITS) == FIXED_EVENT && (config & 0xffff) >= FIRST_FREE_RUNNING;
}

static struct ppe_refusal *check_counter_exists(const struct ppe_opening *opening)
{
	uint64_t config = opening->attr->config;
	struct ppe_pmu *pmu = opening->pmu;
	const struct ppe_intel_box *box =
		(config & EVENT_BITS) == FIXED_EVENT ? ppe_intel_box_of(opening->call, pmu) : NULL;

	if (!is_free_running(config) && strstr(pmu->name, "free_running"))
		return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, EINVAL,
				  "%s has only event 0xff, with a umask from 0x10 on",
				  ppe_family_name(opening->call, pmu));
	if (box && is_free_running(config))
		return ppe_refuse(
			opening, PPE_CODE_NO_SUCH_COUNTER, EINVAL,
			"event 0xff with a umask from 0x10 on is a free-running counter, and %s has none",
			ppe_family_name(opening->call, pmu));
	if (!box || config != FIXED_EVENT || box->fixed == PPE_FIXED_IN_EACH)
		return NULL;
	if (box->fixed == PPE_NO_FIXED)
		return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, EINVAL,
				  "event 0xff is the fixed counter, and %s has none",
				  ppe_family_name(opening->call, pmu));
	if (!pmu->name[pmu->family_length] || ppe_equal(pmu->name + pmu->family_length, "_0"))
		return NULL;
	return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, EINVAL,
			  "event 0xff is the fixed counter, which only %s_0 has",
			  ppe_family_name(opening->call, pmu));
}

static const void *count_counters(const struct ppe_call *call, void *object)
{
	uint64_t *general = PPE_NEW(call->arena, uint64_t);
	struct ppe_pmu *pmu = object;
	const struct ppe_intel_box *box = ppe_intel_box_of(call, pmu);

	/* Each event of a free-running box has a counter of its own. */
	if (box && box->counters)
		*general = ppe_general_counters(box->counters);
	else if (!strstr(pmu->name, "free_running") && ppe_pmu_has_format(call, pmu, "umask"))
		*general = ppe_general_counters(ppe_pmu_counter_count(call, pmu));
	return general;
}

static struct ppe_hw_counters counters_of(const struct ppe_opening *opening)
{
	static const char *const fixed_names[PPE_MAX_FIXED] = { "the fixed counter" };
	struct ppe_pmu *pmu = opening->pmu;
	const uint64_t *general = ppe_cached(opening->call, &pmu->cache, count_counters, pmu);

	return (struct ppe_hw_counters){ .general = *general,
					 .free_running = strstr(pmu->name, "free_running"),
					 .order = PPE_FEWEST_CHOICES_FIRST,
					 .fixed_names = fixed_names };
}

static uint64_t filter_bits(const struct ppe_intel_box *box, uint64_t config)
{
	uint64_t bits = 0;

	for (const struct ppe_intel_box_filter *row = box ? box->filter : NULL; row && row->bits;
	     row++)
		bits |= (config & row->mask) == row->code ? row->bits : 0;
	return bits;
}

/* uncore_get_event_constraint() */
static void constrain(const struct ppe_opening *opening, struct ppe_event_constraint *constraint)
{
	static const char filter[] = "filter";
	const struct ppe_intel_box *box = ppe_intel_box_of(opening->call, opening->pmu);
	const struct ppe_intel_box_constraint *row = box ? box->constraints : NULL;
	const struct ppe_attr *attr = opening->attr;
	unsigned int event = attr->config & EVENT_BITS;
	uint64_t used = filter_bits(box, attr->config);

	if (attr->config == FIXED_EVENT || is_free_running(attr->config)) {
		constraint->counters = attr->config == FIXED_EVENT ? PPE_FIXED(0) : 0;
		return;
	}
	while (row && row->counters && (event < row->first || event > row->last))
		row++;
	if (row && row->counters)
		constraint->counters &= row->counters;
	if (used)
		constraint->registers[0] = (struct ppe_register_need){ filter, attr->config1, ~used,
								       .count = 1, .tries = 1 };
}

static bool has_tables(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_intel_box_of(call, pmu) || strstr(pmu->name, "free_running");
}

const struct ppe_driver ppe_intel_uncore_driver = {
	.names = PPE_NAMES("uncore_*", "uncore"),
	.kind = PPE_PMU_UNCORE,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.has_tables = has_tables,
	.sampling_error = EINVAL,
	.checks = PPE_CHECKS(check_counter_exists),
	.counters = counters_of,
	.constrain = constrain,
	.if_absent =
		"on Intel it needs the module intel-uncore and a kernel that knows the CPU; virtual machines seldom have it",
};
