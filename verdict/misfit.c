#include "verdict/misfit.h"

#include "pmu/match.h"
#include "verdict/open-group.h"

enum { MOST_RIVALS_NAMED = 12 };

const char *ppe_name_counters(struct ppe_arena *arena, const struct ppe_hw_counters *all,
			      uint64_t some)
{
	struct ppe_buffer list = { .arena = arena }, names = { .arena = arena };
	const char *const *fixed_names = all->fixed_names;
	const char *problem;

	for (int i = 0; i < PPE_FIRST_FIXED; i++)
		if (some >> i & 1)
			ppe_append_item(&list, ",", ppe_sprintf(arena, "%d", i));
	if (list.data)
		ppe_appendf(&names, "counter%s %s", strchr(list.data, ',') ? "s" : "",
			    ppe_cpuset_parse(arena, list.data, &problem)->text);
	for (int i = 0; i < PPE_MAX_FIXED; i++)
		if (some & PPE_FIXED(i))
			ppe_append_item(&names, " and ",
					fixed_names && fixed_names[i] ?
						fixed_names[i] :
						ppe_sprintf(arena, "fixed counter %d", i));
	return ppe_buffer_text(&names);
}

static const char *name_counters(struct ppe_arena *arena, const struct ppe_misfit *misfit)
{
	return ppe_name_counters(arena, &misfit->counters, misfit->conflict.counters);
}

const char *ppe_word_allowed_counters(const struct ppe_call *call, const struct ppe_event *event)
{
	struct ppe_hw_counters counters = { 0 };
	struct ppe_demand demand;
	struct ppe_member member;
	const char *names;

	ppe_describe_member(event, &member);
	demand = ppe_demand_of(call, &member, &counters);
	/* The vendor's word is all there is for a PMU whose counters no driver here models. */
	if (!counters.general)
		demand.counters = event->definition->general_counters;
	names = ppe_name_counters(call->arena, &counters, demand.counters);
	return demand.takes_pair ? ppe_sprintf(call->arena, "a pair of %s", names) : names;
}

/* "a, b and c", where c is the one that found no room. *several says whether it has rivals here. */
static const char *name_rivals(struct ppe_job *job, struct ppe_group group,
			       const struct ppe_misfit *misfit, bool *several)
{
	const struct ppe_demand *demands = misfit->demands.items;
	struct ppe_buffer names = { .arena = job->call.arena };
	uint64_t rivals = misfit->conflict.rivals;

	while (rivals && (size_t)__builtin_ctzll(rivals) < misfit->first_own)
		rivals &= rivals - 1;
	*several = rivals;
	for (int named = 0; rivals && named < MOST_RIVALS_NAMED; named++, rivals &= rivals - 1)
		ppe_append_item(
			&names, ", ",
			ppe_event_shown(job,
					group.events[demands[__builtin_ctzll(rivals)].member]));
	if (rivals)
		ppe_append(&names, ", ...");
	ppe_append_item(
		&names, " and ",
		ppe_event_shown(job, group.events[demands[misfit->conflict.demand].member]));
	return names.data;
}

static const char *word_too_many(struct ppe_job *job, const char *rivals,
				 const struct ppe_objection *objection)
{
	const struct ppe_misfit *misfit = objection->misfit;
	const struct ppe_register_need *need = misfit->conflict.need;
	const char *assumption = misfit->counters.assumption;
	struct ppe_arena *arena = job->call.arena;

	if (need)
		return ppe_sprintf(
			arena, "%s need different values in the %s registers, and there %s %u%s",
			rivals, need->kind, need->tries > 1 ? "are" : "is", need->tries,
			need->tries < need->count ? " that can take the last" : "");
	return ppe_sprintf(arena, "the group %s fit on %s%s%s: %s compete for %s",
			   objection->doubts ? "may not" : "does not",
			   ppe_family_name(&job->call, objection->refusal->pmu),
			   assumption ? ", " : "", assumption ? assumption : "", rivals,
			   name_counters(arena, misfit));
}

const char *ppe_word_misfit(struct ppe_job *job, struct ppe_group group,
			    const struct ppe_objection *objection)
{
	const struct ppe_misfit *misfit = objection->misfit;
	struct ppe_buffer text = { .arena = job->call.arena };
	bool several = false;
	const char *rivals = misfit->cause == PPE_BY_EXCLUSIVE ?
				     NULL :
				     name_rivals(job, group, misfit, &several);

	if (misfit->cause == PPE_TOO_MANY)
		return word_too_many(job, rivals, objection);
	ppe_appendf(&text, "the %s opens but %s never count: ", group.count > 1 ? "group" : "event",
		    objection->doubts ? "may" : "will");
	if (!rivals)
		ppe_appendf(&text, "a pinned and exclusive group shares %s with no other",
			    ppe_family_name(&job->call, objection->refusal->pmu));
	else if (misfit->cause == PPE_BY_ERRATUM)
		ppe_appendf(
			&text,
			"with SMT on, events 0xd0 to 0xd3 leave this CPU half of its general counters, too few for %s",
			rivals);
	else if (misfit->conflict.need)
		ppe_appendf(&text,
			    "pinned events keep other values in the %s registers, which %s need%s",
			    misfit->conflict.need->kind, rivals, several ? "" : "s");
	else
		ppe_appendf(&text, "%s need%s %s, and %s", rivals, several ? "" : "s",
			    name_counters(text.arena, misfit),
			    misfit->cause == PPE_BY_WATCHDOG ?
				    "the NMI watchdog holds one of them" :
				    "pinned events leave too few");
	return text.data;
}

const char *ppe_help_with_misfit(const struct ppe_event *event, const struct ppe_misfit *misfit)
{
	if (misfit->cause == PPE_BY_WATCHDOG)
		return "to free its counter: sysctl kernel.nmi_watchdog=0";
	if (misfit->cause == PPE_BY_PINNED || misfit->cause == PPE_BY_EXCLUSIVE)
		return "an event with 'D' never leaves its counter, and nor does the NMI watchdog; other events take turns";
	if (event->written->given && misfit->cause == PPE_TOO_MANY)
		return "start a new group with this event, with group_fd -1; groups take turns on the counters";
	return misfit->cause == PPE_TOO_MANY && event->modifiers.letters & PPE_MOD_WEAK ?
		       "the group is weak, so its events will be opened one by one" :
		       NULL;
}
