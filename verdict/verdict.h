/*
 * Predicts what the kernel will refuse or never count. docs/verdicts.md lists the rules.
 * A false alarm is worse than silence: where the machine does not tell, a rule says nothing.
 */
#ifndef PPE_VERDICT_VERDICT_H
#define PPE_VERDICT_VERDICT_H

#include "base/text.h"
#include "group/rewrite.h"
#include "pmu/kernel.h"

void ppe_judge(struct ppe_job *job);

/* The event that a rule looks at. */
struct ppe_case {
	struct ppe_job *job;
	struct ppe_group group;
	size_t position; /* in the group */
	const struct ppe_event *event;
	const struct ppe_pmu_rules *rules;
	unsigned int excluded; /* enum ppe_modifier: the levels and sides left out, and idle */
	bool samples;

	/* Of the members before this one: */
	const struct ppe_event *hardware, *slots, *tracer, *mem_loads_aux, *checkpointed;
	/* Of all the events before it: */
	size_t breakpoints;
	int capabilities; /* -1 until asked for */
};

/* Returns true if it has reported a refusal: the kernel stops at the first. */
typedef bool ppe_rule(struct ppe_case *subject);

/* What a PMU's driver refuses. */
struct ppe_pmu_rules {
	const char *pattern;
	unsigned int refused_excludes;
	int exclude_errno, sampling_errno;
	bool listed_only; /* it has just the counters in its events folder */
	bool one_per_group;
};

/* rules-pmu.c */
const struct ppe_pmu_rules *ppe_rules_of(const struct ppe_call *call, struct ppe_pmu *pmu);
ppe_rule ppe_rule_pmu_exists, ppe_rule_core_type, ppe_rule_counter_exists, ppe_rule_excludes,
	ppe_rule_sampling, ppe_rule_tracepoint;
/* rules-core.c */
ppe_rule ppe_rule_generic, ppe_rule_precision, ppe_rule_apple_guest, ppe_rule_arm_chain,
	ppe_rule_topdown, ppe_rule_mem_loads, ppe_rule_transactions;
/* The raw code that a core event comes to. False if the machine does not tell. */
bool ppe_core_code(const struct ppe_call *call, const struct ppe_event *event, uint64_t *code);
bool ppe_is_unmapped(const struct ppe_call *call, const struct ppe_event *event);
/* rules-group.c */
ppe_rule ppe_rule_one_pmu, ppe_rule_leader_only, ppe_rule_aux;
/* rules-breakpoint.c */
ppe_rule ppe_rule_breakpoint;
/* rules-permission.c */
ppe_rule ppe_rule_paranoid, ppe_rule_privileged_target;
/* fit.c */
void ppe_judge_fit(struct ppe_case *subject);

/* For rules that hold on Linux 6.12 but were seen not to on 6.1. */
static inline bool ppe_is_recent_kernel(const struct ppe_call *call)
{
	return ppe_kernel(call)->version >= PPE_KERNEL_VERSION(6, 6);
}

/* Reports a warning about the subject's event. An `error` of 0 means that it opens. */
struct ppe_finding *ppe_verdict(struct ppe_case *subject, enum ppe_code code, struct ppe_span span,
				int error, const char *message);
#define PPE_VERDICT(subject, code, error, ...)                              \
	ppe_verdict(subject, code, ppe_event_span((subject)->event), error, \
		    ppe_sprintf((subject)->job->call.arena, __VA_ARGS__))
/* Offers the event with these letters taken off its own modifiers, and those added. */
void ppe_offer_modifiers(struct ppe_case *subject, struct ppe_finding *finding, const char *remove,
			 const char *add);

#endif
