#include "verdict/schedule.h"

#include <errno.h>

struct scheduling {
	const struct ppe_simulation *sim;
	const struct ppe_hw_counters *counters;
	struct ppe_attempt *attempt;
};

static void object(const struct scheduling *scheduling, size_t member,
		   const struct ppe_schedule_failure *failure)
{
	struct ppe_arena *arena = scheduling->sim->call->arena;
	struct ppe_refusal *refusal = PPE_NEW(arena, struct ppe_refusal);

	refusal->pmu = scheduling->attempt->hardware;
	refusal->code =
		failure->cause == PPE_BY_WATCHDOG ? PPE_CODE_WATCHDOG : PPE_CODE_NEVER_SCHEDULED;
	if (failure->cause == PPE_TOO_MANY) {
		refusal->error = EINVAL;
		refusal->code = failure->conflict.need ? PPE_CODE_TOO_FEW_REGISTERS :
							 PPE_CODE_TOO_FEW_COUNTERS;
	}
	PPE_PUSH(arena, &scheduling->attempt->open_errors,
		 ((struct ppe_open_error){
			 .member = member, .refusal = refusal, .failure = failure }));
}

/* Objects unless the group's demands fit after those in `held`. */
static bool fits_after(const struct scheduling *scheduling, const struct ppe_event_constraint *held,
		       size_t held_count, int cause)
{
	struct ppe_event_constraints *constraints = &scheduling->attempt->constraints;
	struct ppe_arena *arena = scheduling->sim->call->arena;
	size_t count = constraints->count;
	struct ppe_assignment assignment;
	struct ppe_conflict conflict;
	struct ppe_schedule_failure *failure;
	struct ppe_event_constraint *all;

	if (!count)
		return true;
	/* The list goes in the spare end of the vector, so a group that fits takes no memory. */
	for (size_t i = 0; i < held_count + count; i++) {
		struct ppe_event_constraint constraint =
			i < held_count ? held[i] : constraints->items[i - held_count];

		PPE_PUSH(arena, constraints, constraint);
	}
	all = constraints->items + count;
	constraints->count = count;
	/* Pinned groups on different CPUs need not fit together, and then nothing is known. */
	if (ppe_assign_counters(scheduling->counters, cause != PPE_TOO_MANY, all,
				held_count + count, &assignment, &conflict) ||
	    conflict.constraint < held_count)
		return true;
	failure = PPE_NEW(arena, struct ppe_schedule_failure);
	*failure = (struct ppe_schedule_failure){ conflict.halved ? PPE_BY_ERRATUM : cause,
						  *scheduling->counters,
						  { all, held_count + count, 0 },
						  held_count,
						  conflict };
	/* The misfit keeps this memory. */
	*constraints = (struct ppe_event_constraints){ 0 };
	object(scheduling, all[conflict.constraint].member, failure);
	return false;
}

/* validate_group() tries an empty PMU; merge_sched_in() then finds the pinned groups there. */
void ppe_schedule_group(const struct ppe_simulation *sim, const struct ppe_member *leader,
			const struct ppe_hw_counters *counters, struct ppe_attempt *attempt)
{
	static const struct ppe_schedule_failure shut_out = { .cause = PPE_BY_EXCLUSIVE };
	const struct scheduling scheduling = { sim, counters, attempt };
	const struct ppe_event_constraint watchdog = { .counters = counters->watchdog };
	/* group_can_go_on() looks only among the groups of the same task, or of the CPU. */
	bool needs_pmu_alone = leader->attr.pinned && leader->attr.exclusive;
	bool is_shut_out = needs_pmu_alone && counters->watchdog && sim->target->system_wide;
	struct ppe_event_constraints held = { 0 };

	if (!fits_after(&scheduling, NULL, 0, PPE_TOO_MANY) || ppe_is_refused(attempt) ||
	    !fits_after(&scheduling, &watchdog, !!counters->watchdog, PPE_BY_WATCHDOG))
		return;
	for (size_t i = 0; i < sim->holders.count; i++) {
		const struct ppe_holder *holder = &sim->holders.items[i];

		if (holder->pmu != attempt->hardware ||
		    !ppe_cpuset_within(leader->cpus, holder->cpus))
			continue;
		is_shut_out |= holder->exclusive || needs_pmu_alone;
		if (!held.count && counters->watchdog)
			PPE_PUSH(sim->call->arena, &held, watchdog);
		for (size_t j = 0; j < holder->constraints.count; j++)
			PPE_PUSH(sim->call->arena, &held, holder->constraints.items[j]);
	}
	if (is_shut_out)
		object(&scheduling, 0, &shut_out);
	else if (held.count)
		fits_after(&scheduling, held.items, held.count, PPE_BY_PINNED);
}
