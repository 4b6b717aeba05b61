#include "verdict/schedule.h"

#include <errno.h>

struct scheduling {
	const struct ppe_judge *judge;
	const struct ppe_hw_counters *counters;
	struct ppe_attempt *attempt;
};

static void object(const struct scheduling *scheduling, size_t member,
		   const struct ppe_misfit *misfit)
{
	struct ppe_arena *arena = scheduling->judge->call->arena;
	struct ppe_refusal *refusal = PPE_NEW(arena, struct ppe_refusal);

	refusal->pmu = scheduling->attempt->hardware;
	refusal->code =
		misfit->cause == PPE_BY_WATCHDOG ? PPE_CODE_WATCHDOG : PPE_CODE_NEVER_SCHEDULED;
	if (misfit->cause == PPE_TOO_MANY) {
		refusal->error = EINVAL;
		refusal->code = misfit->conflict.need ? PPE_CODE_TOO_FEW_REGISTERS :
							PPE_CODE_TOO_FEW_COUNTERS;
	}
	PPE_PUSH(
		arena, &scheduling->attempt->objections,
		((struct ppe_objection){ .member = member, .refusal = refusal, .misfit = misfit }));
}

/* Objects unless the group's demands fit after those in `held`. */
static bool fits_after(const struct scheduling *scheduling, const struct ppe_demand *held,
		       size_t held_count, int cause)
{
	struct ppe_demands *demands = &scheduling->attempt->demands;
	struct ppe_arena *arena = scheduling->judge->call->arena;
	size_t count = demands->count;
	struct ppe_assignment assignment;
	struct ppe_conflict conflict;
	struct ppe_misfit *misfit;
	struct ppe_demand *all;

	if (!count)
		return true;
	/* The list goes in the spare end of the vector, so a group that fits takes no memory. */
	for (size_t i = 0; i < held_count + count; i++) {
		struct ppe_demand demand =
			i < held_count ? held[i] : demands->items[i - held_count];

		PPE_PUSH(arena, demands, demand);
	}
	all = demands->items + count;
	demands->count = count;
	/* Pinned groups on different CPUs need not fit together, and then nothing is known. */
	if (ppe_assign_counters(scheduling->counters, cause != PPE_TOO_MANY, all,
				held_count + count, &assignment, &conflict) ||
	    conflict.demand < held_count)
		return true;
	misfit = PPE_NEW(arena, struct ppe_misfit);
	*misfit = (struct ppe_misfit){ conflict.halved ? PPE_BY_ERRATUM : cause,
				       *scheduling->counters,
				       { all, held_count + count, 0 },
				       held_count,
				       conflict };
	/* The misfit keeps this memory. */
	*demands = (struct ppe_demands){ 0 };
	object(scheduling, all[conflict.demand].member, misfit);
	return false;
}

/* validate_group() tries an empty PMU; merge_sched_in() then finds the pinned groups there. */
void ppe_schedule_group(const struct ppe_judge *judge, const struct ppe_member *leader,
			const struct ppe_hw_counters *counters, struct ppe_attempt *attempt)
{
	static const struct ppe_misfit shut_out = { .cause = PPE_BY_EXCLUSIVE };
	const struct scheduling scheduling = { judge, counters, attempt };
	const struct ppe_demand watchdog = { .counters = counters->watchdog };
	/* group_can_go_on() looks only among the groups of the same task, or of the CPU. */
	bool needs_pmu_alone = leader->attr.pinned && leader->attr.exclusive;
	bool is_shut_out = needs_pmu_alone && counters->watchdog && judge->target->system_wide;
	struct ppe_demands held = { 0 };

	if (!fits_after(&scheduling, NULL, 0, PPE_TOO_MANY) || ppe_is_refused(attempt) ||
	    !fits_after(&scheduling, &watchdog, !!counters->watchdog, PPE_BY_WATCHDOG))
		return;
	for (size_t i = 0; i < judge->holders.count; i++) {
		const struct ppe_holder *holder = &judge->holders.items[i];

		if (holder->pmu != attempt->hardware ||
		    !ppe_cpuset_within(leader->cpus, holder->cpus))
			continue;
		is_shut_out |= holder->exclusive || needs_pmu_alone;
		if (!held.count && counters->watchdog)
			PPE_PUSH(judge->call->arena, &held, watchdog);
		for (size_t j = 0; j < holder->demands.count; j++)
			PPE_PUSH(judge->call->arena, &held, holder->demands.items[j]);
	}
	if (is_shut_out)
		object(&scheduling, 0, &shut_out);
	else if (held.count)
		fits_after(&scheduling, held.items, held.count, PPE_BY_PINNED);
}
