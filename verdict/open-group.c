#include "verdict/open-group.h"

#include "driver/generic.h"
#include "driver/perf-core.h"
#include "driver/registry.h"
#include "verdict/schedule.h"

/* Keeps the objection, if there is one. Returns whether the kernel stops there. */
static bool stops_at(struct ppe_attempt *attempt, const struct ppe_opening *opening,
		     const struct ppe_refusal *refusal)
{
	if (!refusal)
		return false;
	PPE_PUSH(opening->call->arena, &attempt->open_errors,
		 ((struct ppe_open_error){ .member = opening->index, .refusal = refusal }));
	return refusal->error;
}

static void reach(struct ppe_opening *opening, const struct ppe_member *member)
{
	opening->member = member;
	opening->attr = &member->attr;
	opening->pmu = member->pmu;
	opening->driver = ppe_driver_of(opening->call, member->pmu);
}

/* perf_init_event() */
static void find_taker(struct ppe_opening *opening)
{
	const struct ppe_member *member = &opening->group[opening->index];

	reach(opening, member);
	if (opening->driver->forward) {
		struct ppe_member passed = *member;

		passed.pmu = opening->driver->forward(opening, &passed.attr);
		if (passed.pmu)
			reach(opening, memcpy(PPE_NEW(opening->call->arena, struct ppe_member),
					      &passed, sizeof(passed)));
	}
	opening->raw = ppe_raw_event_of(opening);
	opening->role = ppe_role_of(opening->call, opening->driver, opening->pmu,
				    opening->attr->type, opening->attr->config);
	if (opening->driver->role_when_opened)
		opening->role |= opening->driver->role_when_opened(opening);
}

static bool driver_accepts(struct ppe_attempt *attempt, const struct ppe_opening *opening)
{
	if (stops_at(attempt, opening, ppe_check_before_driver(opening)))
		return false;
	if (opening->driver->is_plain && opening->driver->is_plain(opening))
		return true;
	for (ppe_check *const *check = opening->driver->checks; check && *check; check++)
		if (stops_at(attempt, opening, (*check)(opening)))
			return false;
	return true;
}

static void join_group(struct ppe_opening *opening)
{
	struct ppe_siblings *siblings = &opening->siblings;

	if (!siblings->leader) {
		siblings->leader = opening->member;
		siblings->leader_driver = opening->driver;
		siblings->leader_role = opening->role;
	}
	siblings->roles |= opening->role;
	if (!siblings->hardware && !ppe_is_software_context(opening->pmu)) {
		siblings->hardware = opening->pmu;
		siblings->forwarded =
			ppe_is_forwarded(opening) ? &opening->group[opening->index] : NULL;
	}
	if (opening->pmu->kind == PPE_PMU_AUX && !siblings->aux_pmu)
		siblings->aux_pmu = opening->pmu;
}

/* Breakpoints that follow groups onto different core types do not share registers. */
static bool takes_breakpoint_slot(const struct ppe_member *member)
{
	return member->attr.bp_type && ppe_cpuset_equal(member->cpus, member->pmu->cpus);
}

static bool takes_counter(const struct ppe_opening *opening)
{
	const struct ppe_pmu *hardware = opening->siblings.hardware;

	return opening->driver->counters && !(opening->role & PPE_ROLE_METRIC) &&
	       (hardware ? hardware == opening->pmu && !opening->driver->second_event_error :
			   !ppe_is_software_context(opening->pmu));
}

static void add_constraint(struct ppe_attempt *attempt, const struct ppe_opening *opening,
			   struct ppe_hw_counters *counters)
{
	struct ppe_event_constraint constraint = { .member = opening->index };

	if (!attempt->constraints.count)
		*counters = opening->driver->counters(opening);
	constraint.counters = counters->general;
	if (!constraint.counters)
		return;
	if (opening->raw.mapping != PPE_MAPPED)
		constraint.counters |=
			opening->attr->type == PPE_TYPE_HARDWARE ? counters->fixed : 0;
	else if (opening->driver->constrain)
		opening->driver->constrain(opening, &constraint);
	if (constraint.counters)
		PPE_PUSH(opening->call->arena, &attempt->constraints, constraint);
}

void ppe_open_group(const struct ppe_simulation *sim, const struct ppe_member *members,
		    size_t count, struct ppe_attempt *attempt)
{
	struct ppe_opening opening = { .call = sim->call,
				       .target = sim->target,
				       .assumptions = &attempt->assumptions,
				       .group = members,
				       .group_size = count,
				       .in_use = sim->in_use };
	/* One event always fits on a PMU that no pinned group holds. */
	bool may_not_fit = count > 1 || members->attr.pinned || sim->holders.count;
	struct ppe_hw_counters counters = { 0 };

	attempt->open_errors.count = attempt->constraints.count = 0;
	for (; opening.index < count; opening.index++) {
		find_taker(&opening);
		if (driver_accepts(attempt, &opening)) {
			if (may_not_fit && takes_counter(&opening))
				add_constraint(attempt, &opening, &counters);
			if (!stops_at(attempt, &opening, ppe_check_after_driver(&opening)))
				opening.in_use.breakpoints += takes_breakpoint_slot(opening.member);
		}
		join_group(&opening);
	}
	attempt->hardware = opening.siblings.hardware;
	if (may_not_fit && attempt->hardware)
		ppe_schedule_group(sim, members, &counters, attempt);
	attempt->in_use = opening.in_use;
	if (ppe_is_refused(attempt))
		return;
	attempt->in_use.roles |= opening.siblings.roles;
	if (opening.siblings.aux_pmu) {
		attempt->in_use.aux_pmu = opening.siblings.aux_pmu;
		attempt->in_use.traced_cpus = members->cpus;
	}
}

struct ppe_event_constraint ppe_constraint_of(const struct ppe_call *call,
					      const struct ppe_member *member,
					      struct ppe_hw_counters *counters)
{
	struct ppe_attempt attempt = { 0 };
	struct ppe_target target = { 0 };
	struct ppe_opening opening = { .call = call,
				       .target = &target,
				       .assumptions = &attempt.assumptions,
				       .group = member,
				       .group_size = 1 };

	find_taker(&opening);
	if (driver_accepts(&attempt, &opening) && takes_counter(&opening))
		add_constraint(&attempt, &opening, counters);
	return attempt.constraints.count ? attempt.constraints.items[0] :
					   (struct ppe_event_constraint){ 0 };
}
