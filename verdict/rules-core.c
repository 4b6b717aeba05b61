/* What the core PMUs' drivers refuse. */
#include "pmu/format.h"
#include "pmu/kernel.h"
#include "pmu/names.h"
#include "pmu/sysfs-events.h"
#include "resolve/encode.h"
#include "verdict/verdict.h"

#include <errno.h>

enum {
	ARM_CHAIN = 0x1e,
	AMD_CYCLES = 0x76,
	AMD_RETIRED_OPS = 0xc1,
	APPLE_BRANCHES = 0x8d,
	APPLE_BRANCH_MISSES = 0xcb,
	INTEL_LOAD_LATENCY = 0x01cd,
	INTEL_SHORTEST_CHECKPOINTED_PERIOD = 0x7fffffff,
};

#define INTEL_IN_TX (1ULL << 32)
#define INTEL_IN_TX_CP (1ULL << 33)

enum mapping { MAPPED, MAPPED_SOMEHOW, UNMAPPED };

/* Cache events that the PMUv3 driver maps for some cores, beyond those that sysfs shows. */
static const char *const a53_extras[] = { "L1-dcache-prefetch-misses", "node-loads", "node-stores",
					  NULL };
static const char *const a57_extras[] = { "L1-dcache-loads",
					  "L1-dcache-load-misses",
					  "L1-dcache-stores",
					  "L1-dcache-store-misses",
					  "dTLB-load-misses",
					  "dTLB-store-misses",
					  "node-loads",
					  "node-stores",
					  NULL };
static const char *const a73_extras[] = { "L1-dcache-loads", "L1-dcache-stores", NULL };
static const char *const any_extra[] = { "*", NULL };

static bool is_arm_extra(const char *pmu, const char *event)
{
	static const struct {
		const char *pmu;
		const char *const *events;
	} extras[] = {
		{ "armv8_cortex_a35", a53_extras }, { "armv8_cortex_a53", a53_extras },
		{ "armv8_cortex_a57", a57_extras }, { "armv8_cortex_a72", a57_extras },
		{ "armv8_cortex_a73", a73_extras }, { "armv8_cavium_thunder", any_extra },
		{ "armv8_brcm_vulcan", any_extra },
	};

	for (size_t i = 0; i < PPE_COUNT(extras); i++)
		for (size_t j = 0; ppe_equal(extras[i].pmu, pmu) && extras[i].events[j]; j++)
			if (ppe_glob_match(extras[i].events[j], event))
				return true;
	return false;
}

static bool is_known_to_be_6_12_or_older(const struct ppe_call *call)
{
	int version = ppe_kernel(call)->version;

	return version != PPE_UNKNOWN_SETTING && version <= PPE_KERNEL_VERSION(6, 12);
}

static enum mapping map_on_apple(const struct ppe_call *call, uint64_t config, uint64_t *code)
{
	if (config != PPE_HW_BRANCHES && config != PPE_HW_BRANCH_MISSES)
		return UNMAPPED;
	*code = config == PPE_HW_BRANCHES ? APPLE_BRANCHES : APPLE_BRANCH_MISSES;
	return is_known_to_be_6_12_or_older(call) ? UNMAPPED : MAPPED;
}

static enum mapping map_generic(const struct ppe_call *call, const struct ppe_event *event,
				uint64_t *code)
{
	const struct ppe_definition *generic = ppe_generic_numbered(
		call->arena, event->type, ppe_generic_config(event->config[0]));
	struct ppe_pmu *pmu = event->pmu;
	bool is_cache = event->type == PPE_TYPE_HW_CACHE;
	const char *name;

	if (pmu->driver == PPE_DRIVER_OTHER || (ppe_is_x86_core(pmu) && is_cache) ||
	    !ppe_sysfs_event_count(call, pmu))
		return MAPPED_SOMEHOW;
	for (size_t i = 0; generic && (name = ppe_generic_equivalent(generic, i)); i++) {
		struct ppe_sysfs_event *own = ppe_sysfs_event(call, pmu, name);
		uint64_t config[PPE_CONFIG_WORDS];

		if (!own)
			continue;
		if (!ppe_encode_definition(call, pmu, ppe_sysfs_definition(call, own), config))
			return MAPPED_SOMEHOW;
		*code = config[0];
		return MAPPED;
	}
	if (pmu->driver == PPE_DRIVER_APPLE && !is_cache)
		return map_on_apple(call, ppe_generic_config(event->config[0]), code);
	return generic && is_cache && is_arm_extra(pmu->name, generic->name) ? MAPPED_SOMEHOW :
									       UNMAPPED;
}

bool ppe_core_code(const struct ppe_call *call, const struct ppe_event *event, uint64_t *code)
{
	*code = event->config[0];
	return !ppe_is_generic_type(event->type) || map_generic(call, event, code) == MAPPED;
}

bool ppe_is_unmapped(const struct ppe_call *call, const struct ppe_event *event)
{
	uint64_t code;

	return ppe_is_generic_type(event->type) && map_generic(call, event, &code) == UNMAPPED;
}

static bool is_out_of_range(const struct ppe_event *event)
{
	uint64_t config = ppe_generic_config(event->config[0]);

	if (event->type == PPE_TYPE_HARDWARE)
		return config >= PPE_HW_COUNT;
	return (config & 0xff) > 6 || (config >> 8 & 0xff) > 2 || (config >> 16 & 0xff) > 1;
}

bool ppe_rule_generic(struct ppe_case *subject)
{
	const struct ppe_event *event = subject->event;

	if (is_out_of_range(event))
		PPE_VERDICT(subject, PPE_CODE_GENERIC_UNMAPPED, EINVAL,
			    "%#llx is not a generic event",
			    (unsigned long long)ppe_generic_config(event->config[0]));
	else if (ppe_is_unmapped(&subject->job->call, event))
		PPE_VERDICT(subject, PPE_CODE_GENERIC_UNMAPPED, ENOENT,
			    "the driver of %s maps no event to the generic '%s'", event->pmu->name,
			    event->definition->name ? event->definition->name :
						      ppe_event_shown(subject->job, event));
	else
		return false;
	return true;
}

static bool refuse_precision(struct ppe_case *subject, int error, uint64_t allowed, const char *why)
{
	ppe_offer_modifiers(subject,
			    PPE_VERDICT(subject, PPE_CODE_PRECISION_REFUSED, error, "%s", why), "p",
			    &"ppp"[PPE_MAX_PRECISE - allowed]);
	return true;
}

static uint64_t max_precise(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	const char *text = ppe_pmu_read(call, pmu, "caps", "max_precise").text;
	uint64_t level;

	return text && !ppe_parse_number(text, &level) && level < 3 ? level : 3;
}

bool ppe_rule_precision(struct ppe_case *subject)
{
	const struct ppe_call *call = &subject->job->call;
	const struct ppe_event *event = subject->event;
	unsigned int wanted = event->modifiers.precise;
	uint64_t maximum, code;

	if (event->pmu->driver == PPE_DRIVER_AMD && ppe_pmu_named(call->machine, "ibs_op")) {
		if (wanted > 2)
			return refuse_precision(
				subject, EOPNOTSUPP, 2,
				"AMD samples precisely through IBS, which stops at level 2");
		if (ppe_core_code(call, event, &code) && code != AMD_CYCLES &&
		    code != AMD_RETIRED_OPS)
			return refuse_precision(
				subject, ENOENT, 0,
				"AMD samples precisely through IBS, which has only cycles and retired ops (rc1)");
		return false;
	}
	if (!ppe_is_x86_core(event->pmu))
		return false;
	maximum = max_precise(call, event->pmu);
	if (wanted > maximum)
		return refuse_precision(
			subject, EOPNOTSUPP, subject->samples ? maximum : 0,
			ppe_sprintf(call->arena,
				    "%s is precise up to level %u, and this asks for %u",
				    event->pmu->name, (unsigned int)maximum, wanted));
	return !subject->samples &&
	       refuse_precision(subject, EINVAL, 0,
				"'p' is for sampling, and this event only counts");
}

bool ppe_rule_arm_chain(struct ppe_case *subject)
{
	const struct ppe_event *event = subject->event;

	if (event->pmu->driver != PPE_DRIVER_PMUV3 || ppe_is_generic_type(event->type) ||
	    (event->config[0] & 0xffff) != ARM_CHAIN || !ppe_is_recent_kernel(&subject->job->call))
		return false;
	PPE_VERDICT(
		subject, PPE_CODE_NO_SUCH_COUNTER, EINVAL,
		"the driver keeps CHAIN (0x1e) to itself; the term 'long' gives a 64-bit count");
	return true;
}

bool ppe_rule_apple_guest(struct ppe_case *subject)
{
	const struct ppe_event *event = subject->event;

	if (event->pmu->driver != PPE_DRIVER_APPLE || !(event->modifiers.letters & PPE_MOD_GUEST))
		return false;
	ppe_offer_modifiers(
		subject,
		PPE_VERDICT(
			subject, PPE_CODE_EXCLUDE_REFUSED, EOPNOTSUPP, "Apple's driver %s",
			is_known_to_be_6_12_or_older(&subject->job->call) ?
				"cannot count in guests on this kernel" :
				"may refuse to count in guests: it needs the kernel to run at EL2"),
		"G", "");
	return true;
}

bool ppe_rule_topdown(struct ppe_case *subject)
{
	const struct ppe_event *event = subject->event;

	if (event->flags & PPE_EVENT_TOPDOWN_METRIC &&
	    !(subject->group.events[0]->flags & PPE_EVENT_TOPDOWN_SLOTS)) {
		ppe_offer_modifiers(
			subject,
			PPE_VERDICT(
				subject, PPE_CODE_GROUP_REFUSED, EINVAL,
				"a topdown metric needs slots as its leader, and 'X' forbids the rewrite"),
			"X", "");
		return true;
	}
	if (event->flags & PPE_EVENT_TOPDOWN_SLOTS && subject->slots) {
		PPE_VERDICT(subject, PPE_CODE_GROUP_REFUSED, EINVAL,
			    "there is one slots counter, and the group uses it already");
		return true;
	}
	if (ppe_metric_number(ppe_intel_code(event)) >= 0 &&
	    !(event->flags & PPE_EVENT_TOPDOWN_METRIC) &&
	    ppe_sysfs_event(&subject->job->call, event->pmu, "slots"))
		PPE_VERDICT(
			subject, PPE_CODE_METRIC_UNSUPPORTED, 0,
			"%s does not have this topdown metric: it opens, but its count means nothing",
			event->pmu->name);
	return false;
}

bool ppe_rule_mem_loads(struct ppe_case *subject)
{
	const struct ppe_event *event = subject->event;
	struct ppe_span span = ppe_event_span(event);
	struct ppe_job *job = subject->job;
	struct ppe_finding *finding;

	if (ppe_intel_code(event) != INTEL_LOAD_LATENCY || subject->mem_loads_aux ||
	    !ppe_sysfs_event(&job->call, event->pmu, "mem-loads-aux"))
		return false;
	finding = PPE_VERDICT(
		subject, PPE_CODE_NEEDS_MEM_LOADS_AUX, ENODATA,
		"to sample data sources, as perf mem does, this event needs mem-loads-aux "
		"before it in its group");
	ppe_report_fix(job->report, finding, span,
		       ppe_sprintf(job->call.arena,
				   ppe_written_group(event) ? "%s/mem-loads-aux/,%s" :
							      "{%s/mem-loads-aux/,%s}",
				   event->pmu->name, ppe_job_text(job, span)),
		       NULL);
	return true;
}

bool ppe_rule_transactions(struct ppe_case *subject)
{
	const struct ppe_event *event = subject->event, *earlier = subject->checkpointed;
	uint64_t config = ppe_is_generic_type(event->type) ? 0 : event->config[0];
	struct ppe_attr attr;

	if (!(config & (INTEL_IN_TX | INTEL_IN_TX_CP)) ||
	    !ppe_pmu_format(&subject->job->call, event->pmu, "in_tx_cp"))
		return false;
	ppe_build_attr(event, &attr);
	if (config & INTEL_IN_TX_CP)
		subject->checkpointed = event;
	if (config & PPE_INTEL_ANY_THREAD || attr.precise_ip)
		PPE_VERDICT(subject, PPE_CODE_PRECISION_REFUSED, EOPNOTSUPP,
			    "in_tx and in_tx_cp go with neither 'any' nor precise sampling");
	else if (config & INTEL_IN_TX_CP && subject->samples && !attr.freq &&
		 attr.sample_period < INTEL_SHORTEST_CHECKPOINTED_PERIOD)
		PPE_VERDICT(subject, PPE_CODE_SAMPLING_REFUSED, EOPNOTSUPP,
			    "in_tx_cp samples only with a period of at least 0x7fffffff");
	else if (config & INTEL_IN_TX_CP && earlier)
		PPE_VERDICT(subject, PPE_CODE_GROUP_REFUSED, EINVAL,
			    "only counter 2 has in_tx_cp, and the group uses it already");
	else
		return false;
	return true;
}
