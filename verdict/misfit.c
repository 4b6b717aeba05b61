#include "verdict/misfit.h"

#include "pmu/match.h"

enum { MOST_CONFLICTING_NAMED = 12 };

static const char *name_counters(struct ppe_arena *arena,
				 const struct ppe_schedule_failure *failure)
{
	return ppe_name_counters(arena, &failure->counters, failure->conflict.counters);
}

const char *ppe_word_allowed_counters(const struct ppe_call *call, const struct ppe_event *event)
{
	struct ppe_hw_counters counters = { 0 };
	struct ppe_event_constraint constraint;
	struct ppe_member member;
	const char *names;

	ppe_describe_member(event, &member);
	constraint = ppe_constraint_of(call, &member, &counters);
	/* The vendor's word is all there is for a PMU whose counters no driver here models. */
	if (!counters.general)
		constraint.counters = event->definition->general_counters;
	names = ppe_name_counters(call->arena, &counters, constraint.counters);
	return constraint.takes_pair ? ppe_sprintf(call->arena, "a pair of %s", names) : names;
}

/* "a, b and c", where c is the one that found no room. *several says whether it has rivals here. */
static const char *name_conflicting(struct ppe_evlist *evlist, struct ppe_group group,
				    const struct ppe_schedule_failure *failure, bool *several)
{
	const struct ppe_event_constraint *constraints = failure->constraints.items;
	struct ppe_buffer names = { .arena = evlist->call.arena };
	uint64_t conflicting = failure->conflict.conflicting;

	while (conflicting && (size_t)__builtin_ctzll(conflicting) < failure->first_own)
		conflicting &= conflicting - 1;
	*several = conflicting;
	for (int named = 0; conflicting && named < MOST_CONFLICTING_NAMED;
	     named++, conflicting &= conflicting - 1)
		ppe_append_item(
			&names, ", ",
			ppe_event_shown(
				evlist,
				group.events[constraints[__builtin_ctzll(conflicting)].member]));
	if (conflicting)
		ppe_append(&names, ", ...");
	ppe_append_item(
		&names, " and ",
		ppe_event_shown(evlist,
				group.events[constraints[failure->conflict.constraint].member]));
	return names.data;
}

static const char *word_too_many(struct ppe_evlist *evlist, const char *conflicting,
				 const struct ppe_open_error *open_error)
{
	const struct ppe_schedule_failure *failure = open_error->failure;
	const struct ppe_register_need *need = failure->conflict.need;
	const char *assumption = failure->counters.assumption;
	struct ppe_arena *arena = evlist->call.arena;

	if (need)
		return ppe_sprintf(
			arena, "%s need different values in the %s registers, and there %s %u%s",
			conflicting, need->kind, need->tries > 1 ? "are" : "is", need->tries,
			need->tries < need->count ? " that can take the last" : "");
	return ppe_sprintf(arena, "the group %s fit on %s%s%s: %s compete for %s",
			   open_error->assumptions ? "may not" : "does not",
			   ppe_family_name(&evlist->call, open_error->refusal->pmu),
			   assumption ? ", " : "", assumption ? assumption : "", conflicting,
			   name_counters(arena, failure));
}

const char *ppe_word_schedule_failure(struct ppe_evlist *evlist, struct ppe_group group,
				      const struct ppe_open_error *open_error)
{
	const struct ppe_schedule_failure *failure = open_error->failure;
	struct ppe_buffer text = { .arena = evlist->call.arena };
	bool several = false;
	const char *conflicting = failure->cause == PPE_BY_EXCLUSIVE ?
					  NULL :
					  name_conflicting(evlist, group, failure, &several);

	if (failure->cause == PPE_TOO_MANY)
		return word_too_many(evlist, conflicting, open_error);
	ppe_appendf(&text, "the %s opens but %s never count: ", group.count > 1 ? "group" : "event",
		    open_error->assumptions ? "may" : "will");
	if (!conflicting)
		ppe_appendf(&text, "a pinned and exclusive group shares %s with no other",
			    ppe_family_name(&evlist->call, open_error->refusal->pmu));
	else if (failure->cause == PPE_BY_ERRATUM)
		ppe_appendf(
			&text,
			"with SMT on, events 0xd0 to 0xd3 leave this CPU half of its general counters, too few for %s",
			conflicting);
	else if (failure->conflict.need)
		ppe_appendf(&text,
			    "pinned events keep other values in the %s registers, which %s need%s",
			    failure->conflict.need->kind, conflicting, several ? "" : "s");
	else
		ppe_appendf(&text, "%s need%s %s, and %s", conflicting, several ? "" : "s",
			    name_counters(text.arena, failure),
			    failure->cause == PPE_BY_WATCHDOG ?
				    "the NMI watchdog holds one of them" :
				    "pinned events leave too few");
	return text.data;
}

const char *ppe_help_with_schedule_failure(const struct ppe_event *event,
					   const struct ppe_schedule_failure *failure)
{
	if (failure->cause == PPE_BY_WATCHDOG)
		return "to free its counter: sysctl kernel.nmi_watchdog=0";
	if (failure->cause == PPE_BY_PINNED || failure->cause == PPE_BY_EXCLUSIVE)
		return "an event with 'D' never leaves its counter, and nor does the NMI watchdog; other events take turns";
	if (event->written->given && failure->cause == PPE_TOO_MANY)
		return "start a new group with this event, with group_fd -1; groups take turns on the counters";
	return failure->cause == PPE_TOO_MANY && event->modifiers.letters & PPE_MOD_WEAK ?
		       "the group is weak, so its events will be opened one by one" :
		       NULL;
}
