#include "verdict/wording.h"

#include "pmu/match.h"
#include "verdict/regroup.h"
#include "verdict/remedy.h"

#include <errno.h>

enum { MOST_RIVALS_NAMED = 12 };

/* Returns the finding if it is new to the report's list. */
static struct ppe_finding *report(struct ppe_job *job, struct ppe_event *event,
				  struct ppe_span span, const struct ppe_refusal *refusal,
				  const char *message)
{
	struct ppe_finding *own, *listed = ppe_report_verdict(job->report, refusal->code, span,
							      refusal->error, message, &own);

	if (refusal->help && !own->public.help)
		ppe_report_help(job->report, own, "%s", refusal->help);
	if (refusal->error)
		event->verdict = own;
	return listed;
}

static const char *word_excludes(struct ppe_job *job, const struct ppe_event *event,
				 const struct ppe_refusal *refusal)
{
	const char *what = "leave idle time out";

	if (refusal->excludes & PPE_EXCLUDE_LEVELS)
		what = "tell privilege levels apart";
	else if (refusal->excludes & PPE_EXCLUDE_SIDES)
		what = "tell guests from the host";
	return ppe_sprintf(job->call.arena, "%s %s %s%s%s", ppe_family_name(&job->call, event->pmu),
			   refusal->uncertain ? "may refuse to" : "cannot", what,
			   refusal->reason ? " " : "", refusal->reason ? refusal->reason : "");
}

static const char *word_refusal(struct ppe_job *job, const struct ppe_event *event,
				const struct ppe_refusal *refusal)
{
	struct ppe_arena *arena = job->call.arena;

	switch (refusal->cause) {
	case PPE_CAUSE_NO_CORE_PMU:
		return ppe_sprintf(arena, "this machine has no core PMU, so nothing can count '%s'",
				   ppe_event_shown(job, event));
	case PPE_CAUSE_UNMAPPED:
		return ppe_sprintf(arena, "the driver of %s maps no event to the generic '%s'",
				   event->pmu->name,
				   event->definition->name ? event->definition->name :
							     ppe_event_shown(job, event));
	case PPE_CAUSE_EXCLUDES:
		return word_excludes(job, event, refusal);
	case PPE_CAUSE_PRECISE_BUT_COUNTING:
		return "'p' is for sampling, and this event only counts";
	case PPE_CAUSE_METRIC_WITHOUT_SLOTS:
		return "a topdown metric needs slots as its leader, and 'X' forbids the rewrite";
	case PPE_CAUSE_SECOND_PMU:
		return ppe_sprintf(arena,
				   "a group holds one hardware PMU, and 'X' keeps %s beside %s",
				   event->pmu->name, refusal->other_pmu->name);
	case PPE_CAUSE_MEMBER_PINNED:
		return event->modifiers.letters & PPE_MOD_PINNED ?
			       "only a group's leader can be pinned" :
			       "only a group's leader can be exclusive";
	case PPE_CAUSE_STATED:
		break;
	}
	return refusal->reason;
}

void ppe_report_refusal(struct ppe_job *job, struct ppe_event *event,
			const struct ppe_refusal *refusal)
{
	struct ppe_span span = refusal->of_any_event ? ppe_span_at(0) : ppe_event_span(event);
	struct ppe_finding *finding =
		report(job, event, span, refusal, word_refusal(job, event, refusal));

	if (!finding)
		return;
	ppe_offer_remedy(job, finding, event, refusal->remedy);
	if (refusal->cause == PPE_CAUSE_MEMBER_PINNED)
		ppe_report_help(job->report, finding,
				"to ask it of the whole group, write {...}:%s",
				event->modifiers.letters & PPE_MOD_PINNED ? "D" : "e");
}

/* "counters 0-3 and fixed counter 1" */
static const char *name_counters(struct ppe_arena *arena, const struct ppe_fit *fit)
{
	struct ppe_buffer list = { .arena = arena }, names = { .arena = arena };
	const char *problem;

	for (int i = 0; i < PPE_FIRST_FIXED; i++)
		if (fit->conflict.counters >> i & 1)
			ppe_append_item(&list, ",", ppe_sprintf(arena, "%d", i));
	if (list.data)
		ppe_appendf(&names, "counter%s %s", strchr(list.data, ',') ? "s" : "",
			    ppe_cpuset_parse(arena, list.data, &problem)->text);
	for (int i = 0; i < PPE_MAX_COUNTERS - PPE_FIRST_FIXED; i++)
		if (fit->conflict.counters & PPE_FIXED(i))
			ppe_append_item(&names, " and ",
					fit->counters.fixed_name ?
						fit->counters.fixed_name :
						ppe_sprintf(arena, "fixed counter %d", i));
	return ppe_buffer_text(&names);
}

/* "a, b and c", where c is the one that found no room. */
static const char *name_rivals(struct ppe_job *job, struct ppe_group group,
			       const struct ppe_fit *fit)
{
	const struct ppe_demand *demands = fit->demands.items;
	struct ppe_buffer names = { .arena = job->call.arena };
	uint64_t rivals = fit->conflict.rivals;

	for (int named = 0; rivals && named < MOST_RIVALS_NAMED; named++, rivals &= rivals - 1)
		ppe_append_item(
			&names, ", ",
			ppe_event_shown(job,
					group.events[demands[__builtin_ctzll(rivals)].member]));
	if (rivals)
		ppe_append(&names, ", ...");
	ppe_append_item(&names, " and ",
			ppe_event_shown(job, group.events[demands[fit->conflict.demand].member]));
	return names.data;
}

void ppe_report_misfit(struct ppe_job *job, struct ppe_group group, const struct ppe_fit *fit)
{
	const struct ppe_demand *demand = &fit->demands.items[fit->conflict.demand];
	struct ppe_refusal refusal = { .error = EINVAL, .code = PPE_CODE_TOO_FEW_COUNTERS };
	const char *rivals = name_rivals(job, group, fit), *assumption = fit->counters.assumption;
	struct ppe_event *event = group.events[demand->member];
	struct ppe_arena *arena = job->call.arena;
	struct ppe_finding *finding;

	if (event->modifiers.letters & PPE_MOD_WEAK)
		refusal.help = "the group is weak, so its events will be opened one by one";
	if (!fit->conflict.counters) {
		refusal.code = PPE_CODE_TOO_FEW_REGISTERS;
		refusal.reason = ppe_sprintf(
			arena, "%s need different values in the %s registers, and there %s %u",
			rivals, demand->extra_register,
			demand->extra_register_count > 1 ? "are" : "is",
			demand->extra_register_count);
	} else if (fit->outcome == PPE_FITS_WITHOUT_WATCHDOG) {
		refusal.code = PPE_CODE_WATCHDOG;
		refusal.error = 0;
		refusal.reason = ppe_sprintf(
			arena,
			"the group opens but will never count: %s need %s, and the NMI watchdog holds one of them",
			rivals, name_counters(arena, fit));
		refusal.help = "to free its counter: sysctl kernel.nmi_watchdog=0";
	} else {
		refusal.reason = ppe_sprintf(
			arena, "the group does not fit on %s%s%s: %s compete for %s",
			ppe_family_name(&job->call, event->pmu), assumption ? ", " : "",
			assumption ? assumption : "", rivals, name_counters(arena, fit));
	}
	finding = report(job, event, ppe_group_span(event), &refusal, refusal.reason);
	if (finding && ppe_written_group(event))
		ppe_offer_regrouping(job, finding, ppe_written_group(event), group, fit);
}
