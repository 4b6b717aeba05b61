/* What whole PMUs refuse. */
#include "driver/extended-type.h"
#include "pmu/cores.h"
#include "pmu/format.h"
#include "pmu/load.h"
#include "pmu/match.h"
#include "pmu/sysfs-events.h"
#include "resolve/encode.h"
#include "verdict/verdict.h"

#include <errno.h>

enum { ALL_EXCLUDES = PPE_MOD_LEVELS | PPE_MOD_SIDES | PPE_MOD_NOT_IDLE };

static const struct ppe_pmu_rules by_name[] = {
	{ "msr", ALL_EXCLUDES, EINVAL, EINVAL, true, false },
	{ "cstate_*", ALL_EXCLUDES, EINVAL, EINVAL, true, false },
	{ "power", ALL_EXCLUDES, EINVAL, EINVAL, true, false },
	{ "power_core", ALL_EXCLUDES, EINVAL, EINVAL, true, false },
	{ "uncore_*", ALL_EXCLUDES, EINVAL, EINVAL, false, false },
	{ "amd_iommu*", ALL_EXCLUDES, EINVAL, EINVAL, false, false },
	{ "amd_df", ALL_EXCLUDES, EINVAL, EOPNOTSUPP, false, false },
	{ "amd_l3", ALL_EXCLUDES, EINVAL, EOPNOTSUPP, false, false },
	{ "amd_umc*", ALL_EXCLUDES, EINVAL, EOPNOTSUPP, false, false },
	{ "arm_dsu*", ALL_EXCLUDES, EINVAL, EOPNOTSUPP, false, false },
	{ "arm_cmn*", ALL_EXCLUDES, EINVAL, EINVAL, false, false },
	{ "smmuv3_pmcg*", ALL_EXCLUDES, EINVAL, EOPNOTSUPP, false, false },
	{ "arm_spe*", PPE_MOD_NOT_IDLE, EOPNOTSUPP, 0, false, true },
	{ "armv[89]_*", PPE_MOD_NOT_IDLE, EOPNOTSUPP, 0, false, false },
	{ "ibs_*", PPE_MOD_SIDES | PPE_MOD_NOT_IDLE, EINVAL, 0, false, true },
	{ "intel_pt", 0, 0, 0, false, true },
	{ "intel_bts", 0, 0, 0, false, true },
	{ "*", 0, 0, 0, false, false },
};

static const void *find_rules(const struct ppe_call *call, void *object)
{
	const struct ppe_pmu_rules *rules = by_name;
	const struct ppe_pmu *pmu = object;

	(void)call;
	while (!ppe_glob_match(rules->pattern, pmu->name))
		rules++;
	return rules;
}

const struct ppe_pmu_rules *ppe_rules_of(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return ppe_cached(call, &pmu->cache, find_rules, pmu);
}

static const char *pmu_shown(const struct ppe_case *subject)
{
	return ppe_family_name(&subject->job->call, subject->event->pmu);
}

bool ppe_rule_pmu_exists(struct ppe_case *subject)
{
	const struct ppe_call *call = &subject->job->call;
	const struct ppe_event *event = subject->event;
	uint32_t named =
		ppe_is_generic_type(event->type) ? event->config[0] >> PPE_EXTENDED_TYPE_SHIFT : 0;
	const struct ppe_pmu *other =
		named && named != event->pmu->type ? ppe_pmu_of_type(call, named) : NULL;

	if (event->pmu == call->machine->absent_core)
		ppe_report_help(
			subject->job->report,
			PPE_VERDICT(subject, PPE_CODE_NO_PMU, ENOENT,
				    "this machine has no core PMU, so nothing can count '%s'",
				    ppe_event_shown(subject->job, event)),
			"a virtual machine has one only if its hypervisor passes the PMU through; "
			"software events such as cpu-clock work without");
	else if (!ppe_pmu_exists(event->pmu))
		PPE_VERDICT(subject, PPE_CODE_NO_PMU, ENOENT, "no PMU has the type %u",
			    event->type);
	else if (other && (other != call->machine->software || ppe_is_recent_kernel(call)))
		PPE_VERDICT(subject, PPE_CODE_NO_PMU, ENOENT,
			    "config bits 32-63 name %s, which counts no generic event",
			    other->name);
	else if (named && named == event->pmu->type && event->pmu->driver != PPE_DRIVER_AMD &&
		 event->pmu->driver != PPE_DRIVER_OTHER && !ppe_has_extended_type(call))
		PPE_VERDICT(subject, PPE_CODE_NO_PMU, ENOENT,
			    "this kernel does not take a PMU's type in config bits 32-63");
	else
		return false;
	return true;
}

bool ppe_rule_core_type(struct ppe_case *subject)
{
	const struct ppe_pmus *cores = ppe_core_pmus(&subject->job->call);
	const struct ppe_event_node *node = subject->event->written->node;
	struct ppe_finding *finding = PPE_VERDICT(
		subject, PPE_CODE_ONE_CORE_TYPE, 0,
		"'%s' names no PMU, so it counts on one core type only (%s)",
		ppe_event_shown(subject->job, subject->event), subject->event->pmu->name);
	bool has_terms = node->tail->terms;
	struct ppe_span span = { node->head.span.start,
				 has_terms ? node->tail->slashes.start + 1 :
				 ppe_node_has_slashes(node) ?
					     node->tail->slashes.end :
					     node->head.span.end + (node->tail->parts != NULL) };

	for (size_t i = 0; subject->event->definition->source == PPE_SOURCE_RAW && i < cores->count;
	     i++)
		ppe_report_fix(subject->job->report, finding, span,
			       ppe_sprintf(subject->job->call.arena, "%s/%s%s",
					   cores->items[i]->name, node->head.text,
					   has_terms ? "," : "/"),
			       NULL);
	return false;
}

bool ppe_rule_counter_exists(struct ppe_case *subject)
{
	const struct ppe_call *call = &subject->job->call;
	const struct ppe_event *event = subject->event;
	size_t count;

	if (!subject->rules->listed_only || event->definition->source == PPE_SOURCE_SYSFS)
		return false;
	count = ppe_sysfs_event_count(call, event->pmu);
	for (size_t i = 0; i < count; i++) {
		const struct ppe_definition *listed =
			ppe_sysfs_definition(call, &event->pmu->events[i]);
		uint64_t config[PPE_CONFIG_WORDS];

		if (!ppe_encode_definition(call, event->pmu, listed, config) ||
		    config[0] == event->config[0])
			return false;
	}
	if (count)
		PPE_VERDICT(
			subject, PPE_CODE_NO_SUCH_COUNTER, EINVAL,
			"%s has only the counters in its events folder, and %#llx is none of them",
			event->pmu->name, (unsigned long long)event->config[0]);
	return count;
}

/* Newer IBS hardware filters by level itself, and sysfs does not say which. */
static bool ibs_may_refuse_levels(struct ppe_case *subject)
{
	const struct ppe_event *event = subject->event;
	const struct ppe_field *filter = ppe_pmu_format(&subject->job->call, event->pmu, "swfilt");

	if (filter && event->config[filter->word] & filter->mask)
		return false;
	ppe_offer_modifiers(subject,
			    PPE_VERDICT(subject, PPE_CODE_EXCLUDE_REFUSED, EINVAL,
					"%s may refuse to tell privilege levels apart%s",
					event->pmu->name, filter ? " without swfilt=1" : ""),
			    "ukh", "");
	return true;
}

bool ppe_rule_excludes(struct ppe_case *subject)
{
	unsigned int refused = subject->excluded & subject->rules->refused_excludes;
	struct ppe_finding *finding;

	if (!refused)
		return subject->excluded & PPE_MOD_LEVELS &&
		       ppe_after(subject->event->pmu->name, "ibs_") &&
		       ibs_may_refuse_levels(subject);
	finding = PPE_VERDICT(subject, PPE_CODE_EXCLUDE_REFUSED, subject->rules->exclude_errno,
			      "%s cannot %s", pmu_shown(subject),
			      refused & PPE_MOD_LEVELS ? "tell privilege levels apart" :
			      refused & PPE_MOD_SIDES  ? "tell guests from the host" :
							 "leave idle time out");
	ppe_offer_modifiers(subject, finding,
			    refused & PPE_MOD_LEVELS ? "ukhGHI" :
			    refused & PPE_MOD_SIDES  ? "GHI" :
						       "I",
			    "");
	return true;
}

bool ppe_rule_sampling(struct ppe_case *subject)
{
	const struct ppe_built_in *rate = ppe_rate_term(subject->event);

	if (subject->rules->sampling_errno)
		ppe_report_help(
			subject->job->report,
			PPE_VERDICT(subject, PPE_CODE_SAMPLING_REFUSED,
				    subject->rules->sampling_errno, "%s counts, but cannot sample",
				    pmu_shown(subject)),
			"count it, as perf stat does; msr events can also be read by a sampling "
			"leader: {cycles,msr/tsc/}:S");
	else if (rate && rate->id == PPE_TERM_FREQ &&
		 ppe_after(subject->event->pmu->name, "arm_spe"))
		PPE_VERDICT(subject, PPE_CODE_SAMPLING_REFUSED, EINVAL,
			    "%s samples by period, not by frequency", pmu_shown(subject));
	else
		return false;
	return true;
}

bool ppe_rule_tracepoint(struct ppe_case *subject)
{
	/* These report the registers of user mode. */
	static const char *const from_user_mode[] = { "syscalls:*", "probe_*", "sdt_*", "uprobes:*",
						      "user_events:*" };
	const struct ppe_definition *definition = subject->event->definition;

	if (definition->source != PPE_SOURCE_TRACEPOINT || !(subject->excluded & PPE_MOD_KERNEL))
		return false;
	for (size_t i = 0; i < PPE_COUNT(from_user_mode); i++)
		if (ppe_glob_match(from_user_mode[i], definition->name))
			return false;
	ppe_offer_modifiers(subject,
			    PPE_VERDICT(subject, PPE_CODE_TRACEPOINT_EXCLUDED, 0,
					"%s may count nothing: hits in the kernel are left out",
					definition->name),
			    "uh", "");
	return false;
}
