/* The public functions that make and read plans. */
#include "group/plan/wishes.h"
#include "lib/errors.h"
#include "lib/planned.h"
#include "lib/result.h"
#include "print/emit.h"
#include "print/stock-groups.h"
#include "verdict/conclude.h"

static void finish(struct ppe_result *result, struct ppe_plan *plan, struct ppe_planned *planned,
		   uint64_t flags)
{
	struct ppe_job *job = &result->job;

	if (ppe_gives_events(job))
		ppe_make_plan(plan);
	if (flags & PPE_PLAN_EMIT && ppe_gives_events(job)) {
		ppe_keep_topdown_groups_apart(job);
		ppe_warn_of_stock_regrouping(job);
	}
	ppe_conclude(job);
	if (flags & PPE_PLAN_EMIT)
		result->output = ppe_spell_for_stock_perf(job);
	if (job->events.count)
		planned->summary = ppe_sum_up_plan(plan);
}

static void make_plan(struct ppe_result *result, const void *argument)
{
	const struct ppe_plan_options *options = argument;
	struct ppe_job *job = &result->job;
	struct ppe_planned *planned = PPE_NEW(job->call.arena, struct ppe_planned);
	struct ppe_plan *plan = ppe_start_plan(job, options->flags & PPE_PLAN_AS_PERF);

	result->planned = planned;
	ppe_wish_for_string(plan, PPE_WISH_WRITTEN,
			    (struct ppe_span){ 0, job->options.text_length });
	if (options->in_every_group)
		ppe_wish_for_string(plan, PPE_WISH_EVERY_GROUP,
				    ppe_add_line(plan, options->in_every_group));
	finish(result, plan, planned, options->flags);
}

int ppe_plan(struct ppe_machine *machine, const char *text, const struct ppe_options *options,
	     const struct ppe_plan_options *plan_options, struct ppe_result **result,
	     struct ppe_error *error)
{
	struct ppe_plan_options own;
	int status = ppe_copy_sized(&own, sizeof(own), plan_options, error);

	if (result)
		*result = NULL;
	if (!status && own.flags >= 2 * (uint64_t)PPE_PLAN_AS_PERF)
		status = ppe_fail(error, EINVAL, "a flag is newer than this library");
	return status ? ppe_with_errno(status) :
			ppe_produce(machine, text, options, make_plan, &own, result, error);
}

const struct ppe_planned_pmu *ppe_result_planned_pmu(const struct ppe_result *result, size_t index)
{
	return ppe_given(result) && result->planned && index < result->planned->summary.pmus.count ?
		       result->planned->summary.pmus.items[index] :
		       NULL;
}

const struct ppe_placement *ppe_result_placement(const struct ppe_result *result, size_t index)
{
	return ppe_result_event(result, index) && result->planned ?
		       &result->planned->summary.placements[index] :
		       NULL;
}
