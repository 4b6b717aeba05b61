#include "verdict/wording.h"

#include "base/errno-name.h"
#include "pmu/match.h"
#include "verdict/misfit.h"
#include "verdict/partial.h"
#include "verdict/regroup.h"
#include "verdict/remedy.h"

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
		return ppe_help_with_schedule_failure(event, open_error->failure);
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
	if (refusal->cause == PPE_CAUSE_UNMAPPED)
		ppe_offer_relatives(evlist, diag, event);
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
		return ppe_word_schedule_failure(evlist, group, open_error);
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
	return listed;
}

void ppe_report_open_error(struct ppe_evlist *evlist, const struct ppe_simulation *sim,
			   struct ppe_group group, const struct ppe_open_error *open_error)
{
	struct ppe_diag *listed = ppe_state_open_error(evlist, group, open_error);

	if (listed && !open_error->failure)
		offer_fixes(evlist, listed, group, open_error);
	else if (listed)
		ppe_offer_regrouping(evlist, sim, listed, group, open_error);
}
