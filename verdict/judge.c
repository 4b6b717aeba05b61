#include "verdict/judge.h"

#include "driver/generic.h"
#include "driver/perf-core.h"
#include "driver/registry.h"

/* Keeps the objection, if there is one. Returns whether the kernel stops there. */
static bool stops_at(struct ppe_judge *judge, size_t member, const struct ppe_refusal *refusal)
{
	if (!refusal)
		return false;
	PPE_PUSH(judge->call->arena, &judge->objections,
		 ((struct ppe_objection){ member, refusal }));
	return refusal->error;
}

static bool opens(struct ppe_judge *judge, const struct ppe_opening *opening, size_t member)
{
	/* A tool event never reaches the kernel. */
	if (opening->pmu->kind == PPE_PMU_TOOL)
		return true;
	if (stops_at(judge, member, ppe_check_before_driver(opening)))
		return false;
	for (ppe_check *const *check = opening->driver->checks; check && *check; check++)
		if (stops_at(judge, member, (*check)(opening)))
			return false;
	return !stops_at(judge, member, ppe_check_after_driver(opening));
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
	if (!siblings->hardware && !ppe_is_software_context(opening->pmu))
		siblings->hardware = opening->pmu;
	if (opening->pmu->kind == PPE_PMU_AUX)
		siblings->tracer = opening->pmu;
}

/* Breakpoints that follow groups onto different core types do not share registers. */
static bool takes_breakpoint_slot(const struct ppe_member *member)
{
	return member->attr.bp_type && ppe_cpuset_equal(member->cpus, member->pmu->cpus);
}

static bool takes_counter(const struct ppe_call *call, const struct ppe_driver *driver,
			  const struct ppe_member *member)
{
	return !ppe_is_software_context(member->pmu) &&
	       !(ppe_role_of(call, driver, member->pmu, member->attr.type, member->attr.config) &
		 PPE_ROLE_METRIC);
}

/* Returns false if there is nothing to check: one event always fits. */
static bool list_demands(struct ppe_judge *judge, struct ppe_pmu *pmu,
			 const struct ppe_member *members, size_t count)
{
	const struct ppe_driver *driver = ppe_driver_of(judge->call, pmu);
	struct ppe_demands *demands = &judge->fit.demands;
	size_t kept = 0;

	demands->count = 0;
	for (size_t i = 0; driver->counters && i < count; i++)
		if (takes_counter(judge->call, driver, &members[i]))
			PPE_PUSH(judge->call->arena, demands, ((struct ppe_demand){ .member = i }));
	if (demands->count < 2)
		return false;
	judge->fit.counters = driver->counters(judge->call, pmu);
	for (size_t i = 0; i < demands->count; i++) {
		struct ppe_demand demand = demands->items[i];
		const struct ppe_member *member = &members[demand.member];
		uint64_t raw;

		demand.counters = judge->fit.counters.general;
		if (driver->constrain &&
		    ppe_raw_config(judge->call, driver, member->pmu, member->attr.type,
				   member->attr.config, &raw) == PPE_MAPPED)
			driver->constrain(judge->call, member, raw, &demand);
		if (demand.counters)
			demands->items[kept++] = demand;
	}
	demands->count = kept;
	return true;
}

/* validate_group() tries an empty PMU; merge_sched_in() then finds the watchdog there. */
static void judge_fit(struct ppe_fit *fit)
{
	const struct ppe_demands *demands = &fit->demands;
	struct ppe_assignment assignment;

	if (!ppe_assign_counters(fit->counters.scheduler, 0, demands->items, demands->count,
				 &assignment, &fit->conflict))
		fit->outcome = PPE_DOES_NOT_FIT;
	else if (fit->counters.watchdog &&
		 !ppe_assign_counters(fit->counters.scheduler, fit->counters.watchdog,
				      demands->items, demands->count, &assignment, &fit->conflict))
		fit->outcome = PPE_FITS_WITHOUT_WATCHDOG;
}

void ppe_judge_group(struct ppe_judge *judge, const struct ppe_member *members, size_t count)
{
	struct ppe_opening opening = { .call = judge->call, .target = &judge->target };
	size_t accepted = count;

	judge->objections.count = 0;
	judge->fit.outcome = PPE_FITS;
	for (size_t i = 0; i < count; i++) {
		opening.member = &members[i];
		opening.attr = &members[i].attr;
		opening.pmu = members[i].pmu;
		opening.driver = ppe_driver_of(judge->call, opening.pmu);
		opening.role = ppe_role_of(judge->call, opening.driver, opening.pmu,
					   opening.attr->type, opening.attr->config);
		opening.breakpoints = judge->breakpoints;
		if (opens(judge, &opening, i))
			judge->breakpoints += takes_breakpoint_slot(&members[i]);
		else if (i < accepted)
			accepted = i;
		join_group(&opening);
	}
	/* Members open in turn, so those before a refused one may still be too many. */
	if (accepted > 1 && opening.siblings.hardware &&
	    list_demands(judge, opening.siblings.hardware, members, accepted))
		judge_fit(&judge->fit);
}
