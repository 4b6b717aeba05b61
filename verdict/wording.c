/* Words the simulation's errors, and reports them. */
#include "resolve/explain/explain.h"
#include "verdict/verdict.h"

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
	/*
	 * For a PMU whose counters no driver here models, the vendor table says which the event may
	 * take.
	 */
	if (!counters.general)
		constraint.counters = event->definition->general_counters;
	names = ppe_name_counters(call->arena, &counters, constraint.counters);
	return constraint.takes_pair ? ppe_sprintf(call->arena, "a pair of %s", names) : names;
}

/* "a, b and c", where c is the event that got no counter. *several is set if there are others. */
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
	struct ppe_arena *arena = evlist->call.arena;

	if (!need && !failure->conflict.counters)
		return ppe_sprintf(
			arena,
			"the group does not fit on %s: a later member's terms leave %s no counter",
			open_error->refusal->pmu->name, conflicting);
	if (need)
		return ppe_sprintf(
			arena, "%s need different values in the %s registers, and there %s %u%s",
			conflicting, need->kind, need->tries > 1 ? "are" : "is", need->tries,
			need->tries < need->count ? " that can take the last" : "");
	if (open_error->is_unlikely)
		return ppe_sprintf(
			arena,
			"the group does not fit on %s, which seems to have fewer counters than usual",
			ppe_family_name(&evlist->call, open_error->refusal->pmu));
	return ppe_sprintf(arena, "the group %s fit on %s: %s compete for %s",
			   open_error->assumptions ? "may not" : "does not",
			   ppe_family_name(&evlist->call, open_error->refusal->pmu), conflicting,
			   name_counters(arena, failure));
}

static const char *word_schedule_failure(struct ppe_evlist *evlist, struct ppe_group group,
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
	else if (failure->cause == PPE_BY_ITSELF)
		ppe_appendf(
			&text,
			"%s compete for %s, which this kernel does not check when it opens them",
			conflicting, name_counters(text.arena, failure));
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

/* May be NULL. */
static const char *help_with_schedule_failure(const struct ppe_event *event,
					      const struct ppe_schedule_failure *failure)
{
	if (failure->cause == PPE_BY_WATCHDOG)
		return "to free its counter: sysctl kernel.nmi_watchdog=0";
	if (failure->cause == PPE_BY_PINNED || failure->cause == PPE_BY_EXCLUSIVE)
		return "an event with 'D' never leaves its counter, and nor does the NMI watchdog; other events multiplex";
	if (event->written->given && failure->cause == PPE_TOO_MANY)
		return "start a new group with this event, with group_fd -1; the kernel multiplexes groups";
	return failure->cause == PPE_TOO_MANY && event->modifiers.letters & PPE_MOD_WEAK ?
		       "the group is weak, so its events will be opened one by one" :
		       NULL;
}

static const char *word_excludes(struct ppe_evlist *evlist, const struct ppe_event *event,
				 const struct ppe_open_error *open_error)
{
	const struct ppe_refusal *refusal = open_error->refusal;
	const char *what = "leave idle time out";

	if (refusal->excludes & PPE_EXCLUDE_LEVELS)
		what = "tell privilege levels apart";
	else if (refusal->excludes & PPE_EXCLUDE_SIDES)
		what = "tell guests from the host";
	return ppe_sprintf(evlist->call.arena, "%s%s%s %s %s%s%s",
			   ppe_family_name(&evlist->call, refusal->pmu),
			   refusal->pmu != event->pmu ? ", which takes the precise events of " : "",
			   refusal->pmu != event->pmu ?
				   ppe_sprintf(evlist->call.arena, "%s,", event->pmu->name) :
				   "",
			   open_error->assumptions ? "may refuse to" : "cannot", what,
			   refusal->reason ? " " : "", refusal->reason ? refusal->reason : "");
}

static const char *word_refusal(struct ppe_evlist *evlist, const struct ppe_event *event,
				const struct ppe_open_error *open_error)
{
	const struct ppe_refusal *refusal = open_error->refusal;
	struct ppe_arena *arena = evlist->call.arena;

	switch (refusal->cause) {
	case PPE_CAUSE_NO_CORE_PMU:
		return ppe_sprintf(arena, "this machine has no core PMU, so nothing can count '%s'",
				   ppe_event_shown(evlist, event));
	case PPE_CAUSE_UNMAPPED:
		return ppe_sprintf(arena, "the driver of %s maps no event to the generic '%s'",
				   event->pmu->name,
				   event->definition->name ? event->definition->name :
							     ppe_event_shown(evlist, event));
	case PPE_CAUSE_EXCLUDES:
		return word_excludes(evlist, event, open_error);
	case PPE_CAUSE_PRECISE_BUT_COUNTING:
		return "'p' is for sampling, and this event only counts";
	case PPE_CAUSE_METRIC_WITHOUT_SLOTS:
		return event->modifiers.letters & PPE_MOD_NO_REGROUP ?
			       "a topdown metric needs slots as its leader, and 'X' forbids the rewrite" :
			       "a topdown metric needs slots as its leader";
	case PPE_CAUSE_SECOND_PMU:
		return ppe_sprintf(
			arena,
			event->modifiers.letters & PPE_MOD_NO_REGROUP ?
				"a group holds one hardware PMU, and 'X' keeps %s beside %s" :
				"a group holds one hardware PMU, and this one has %s beside %s",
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

/* "exclude_kernel and exclude_hv" */
static const char *name_excludes(struct ppe_arena *arena, unsigned int excludes)
{
	struct ppe_buffer list = { .arena = arena };

	for (unsigned int i = 0; i < PPE_EXCLUDE_BITS; i++)
		if (excludes >> i & 1)
			ppe_append_item(&list, excludes >> (i + 1) ? ", " : " and ",
					ppe_attr_field_name(ppe_exclude_field(i)));
	return ppe_buffer_text(&list);
}

/* An attr has fields where a string has modifiers, and no rewriter has seen it. */
static const char *word_for_attr(struct ppe_evlist *evlist, const struct ppe_event *event,
				 const struct ppe_open_error *open_error)
{
	const struct ppe_refusal *refusal = open_error->refusal;
	struct ppe_arena *arena = evlist->call.arena;

	switch (refusal->cause) {
	case PPE_CAUSE_EXCLUDES:
		return ppe_sprintf(arena, "%s, and the attr sets %s",
				   word_excludes(evlist, event, open_error),
				   name_excludes(arena, refusal->excludes));
	case PPE_CAUSE_PRECISE_BUT_COUNTING:
		return "precise_ip is for sampling, and sample_period is 0";
	case PPE_CAUSE_METRIC_WITHOUT_SLOTS:
		return "a topdown metric must be a member of a group that slots leads";
	case PPE_CAUSE_SECOND_PMU:
		return ppe_sprintf(
			arena,
			"a group holds one hardware PMU, and this event of %s joins one of %s",
			event->pmu->name, refusal->other_pmu->name);
	default:
		break;
	}
	if (refusal->remedy.kind != PPE_SET_EXCLUDES)
		return word_refusal(evlist, event, open_error);
	return ppe_sprintf(arena, "%s is not set, and %s",
			   name_excludes(arena, refusal->remedy.value),
			   word_refusal(evlist, event, open_error));
}

static const char *word_help(struct ppe_evlist *evlist, const struct ppe_event *event,
			     const struct ppe_open_error *open_error)
{
	const struct ppe_refusal *refusal = open_error->refusal;
	struct ppe_arena *arena = evlist->call.arena;

	if (open_error->assumptions)
		return ppe_sprintf(arena, "%s depends on %s",
				   refusal->error ? ppe_sprintf(arena, "whether the kernel says %s",
								ppe_errno_name(refusal->error)) :
						    "that",
				   ppe_word_assumptions(arena, open_error->assumptions));
	if (open_error->failure)
		return help_with_schedule_failure(event, open_error->failure);
	if (event->written->given && refusal->remedy.kind == PPE_ADD_SIBLING)
		return ppe_sprintf(arena, "open %s/%s/ before it, in the same group",
				   event->pmu->name, refusal->remedy.event);
	if (event->written->given && refusal->cause == PPE_CAUSE_SECOND_PMU)
		return "open it in a group of its own, with group_fd -1";
	if (refusal->cause == PPE_CAUSE_MEMBER_PINNED && !event->written->given)
		return ppe_sprintf(arena, "to ask it of the whole group, write {...}:%s",
				   event->modifiers.letters & PPE_MOD_PINNED ? "D" : "e");
	return refusal->help;
}

static void offer_fixes(struct ppe_evlist *evlist, struct ppe_diag *diag, struct ppe_group group,
			const struct ppe_open_error *open_error)
{
	const struct ppe_refusal *refusal = open_error->refusal;
	const struct ppe_event *event = group.events[open_error->member];

	ppe_offer_remedy(evlist, diag,
			 refusal->remedy.member ? group.events[refusal->remedy.member - 1] : event,
			 refusal->remedy);
	if (refusal->cause == PPE_CAUSE_UNMAPPED && event->definition->name)
		ppe_offer_for_generic(evlist, diag, event, ppe_usual_name(event->definition));
	/* Without 'p' the event stays with the PMU that it names. */
	if (refusal->pmu != event->pmu)
		ppe_offer_remedy(evlist, diag, event,
				 (struct ppe_remedy){ .kind = PPE_SET_PRECISE_IP });
}

const char *ppe_word_open_error(struct ppe_evlist *evlist, struct ppe_group group,
				const struct ppe_open_error *open_error)
{
	const struct ppe_event *event = group.events[open_error->member];

	if (open_error->failure)
		return word_schedule_failure(evlist, group, open_error);
	return (event->written->given ? word_for_attr : word_refusal)(evlist, event, open_error);
}

struct ppe_diag *ppe_state_open_error(struct ppe_evlist *evlist, struct ppe_group group,
				      const struct ppe_open_error *open_error)
{
	const struct ppe_refusal *refusal = open_error->refusal;
	struct ppe_event *event = group.events[open_error->member];
	struct ppe_span span = open_error->failure ? ppe_group_span(event) : ppe_event_span(event);
	const char *help = word_help(evlist, event, open_error);
	struct ppe_diag *own, *listed;

	if (ppe_rests_on_partial_paste(&evlist->call, refusal)) {
		ppe_warn_of_partial_paste(evlist, event);
		event->flags |= PPE_EVENT_MAY_FAIL;
		return NULL;
	}
	listed = ppe_report_verdict(
		evlist->report, refusal->code, refusal->of_any_event ? ppe_span_at(0) : span,
		refusal->error, open_error->assumptions || refusal->is_unavoidable,
		ppe_event_subject(event),
		ppe_event_message(evlist, event, ppe_word_open_error(evlist, group, open_error)),
		&own);
	if (help && !own->public.help)
		ppe_report_help(evlist->report, own, "%s", help);
	if (refusal->error && !open_error->assumptions)
		event->verdict = own;
	if (ppe_means_zero(refusal->code) && !open_error->assumptions)
		event->flags |= PPE_EVENT_STAYS_ZERO;
	if (open_error->assumptions &&
	    (refusal->error || open_error->failure || ppe_means_zero(refusal->code)))
		event->flags |= PPE_EVENT_MAY_FAIL;
	return listed;
}

struct ppe_diag *ppe_report_open_error(struct ppe_evlist *evlist, const struct ppe_simulation *sim,
				       struct ppe_group group,
				       const struct ppe_open_error *open_error)
{
	struct ppe_diag *listed = ppe_state_open_error(evlist, group, open_error);

	if (listed && !open_error->failure)
		offer_fixes(evlist, listed, group, open_error);
	else if (listed)
		ppe_offer_regrouping(evlist, sim, listed, group, open_error);
	return listed;
}
