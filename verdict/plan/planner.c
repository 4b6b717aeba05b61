#include "verdict/plan/planner.h"

#include "group/plan/lanes.h"
#include "group/plan/lay-out.h"
#include "pmu/match.h"
#include "verdict/plan/fill.h"
#include "verdict/plan/turns.h"

void ppe_make_plan(struct ppe_plan *plan)
{
	/* Who opens a group has no bearing on what fits in it. */
	struct ppe_target target = { .system_wide = plan->job->options.flags & PPE_SYSTEM_WIDE };
	struct ppe_simulation sim = { .call = &plan->job->call, .target = &target };

	ppe_make_contexts(plan);
	ppe_fill_contexts(plan, &sim);
	ppe_add_planned_events(plan);
}

static struct ppe_planned_pmu *pmu_of(const struct ppe_call *call, struct ppe_plan_summary *summary,
				      const struct ppe_pmu_context *ctx)
{
	const char *name = ctx->is_family ? ppe_family_name(call, ctx->pmu) : ctx->pmu->name;
	struct ppe_planned_pmu *pmu;

	/* perf samples a retirement latency on the side, so it takes no turn on its PMU. */
	if (ctx->kind == PPE_CONTEXT_UNCOUNTED)
		name = call->machine->tool->name;
	for (size_t i = summary->pmus.count; i--;)
		if (!strcmp(summary->pmus.items[i]->name, name))
			return summary->pmus.items[i];
	pmu = PPE_NEW(call->arena, struct ppe_planned_pmu);
	pmu->name = name;
	pmu->first = ctx->kind == PPE_CONTEXT_UNCOUNTED ? call->machine->tool : ctx->pmu;
	PPE_PUSH(call->arena, &summary->pmus, pmu);
	return pmu;
}

static void add_group(struct ppe_plan_summary *summary, struct ppe_planned_pmu *pmu,
		      const struct ppe_pmu_context *ctx, const struct ppe_plan_group *group)
{
	for (size_t member = 0; member < group->members.count; member++) {
		size_t instances = ctx->events.items[group->members.items[member]].instances.count;

		for (size_t i = 0; i < instances; i++) {
			struct ppe_placement *placement =
				&summary->placements[group->placed[member][i]];

			placement->pmu = pmu;
			placement->group = pmu->groups;
			placement->instance = i;
			placement->instances = instances;
		}
		if (instances > pmu->instances)
			pmu->instances = instances;
	}
	pmu->groups++;
}

struct ppe_plan_summary ppe_sum_up_plan(const struct ppe_plan *plan)
{
	struct ppe_job *job = plan->job;
	struct ppe_plan_summary summary = {
		.placements =
			PPE_NEW_ARRAY(job->call.arena, struct ppe_placement, job->events.count),
	};

	for (size_t i = 0; i < plan->contexts.count; i++) {
		const struct ppe_pmu_context *ctx = plan->contexts.items[i];
		struct ppe_planned_pmu *pmu = pmu_of(&job->call, &summary, ctx);

		for (size_t j = 0; j < ctx->groups.count; j++)
			add_group(&summary, pmu, ctx, &ctx->groups.items[j]);
		pmu->lower_bound +=
			ctx->kind == PPE_CONTEXT_UNCOUNTED ? ctx->groups.count : ctx->lower_bound;
	}
	ppe_foresee_turns(job, summary.placements);
	return summary;
}
