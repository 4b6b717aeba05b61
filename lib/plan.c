/* The public functions that make and read plans. */
#include "group/plan/wishes.h"
#include "lib/errors.h"
#include "lib/planned.h"
#include "lib/result.h"
#include "metric/choose.h"
#include "metric/compile.h"
#include "metric/tree.h"
#include "print/emit.h"
#include "print/stock-groups.h"
#include "resolve/node.h"
#include "verdict/conclude.h"

static void request_for_strings(struct ppe_plan *plan, const struct ppe_plan_options *options)
{
	struct ppe_job *job = plan->job;

	if (job->options.text_length || !(options->metrics || options->definitions))
		ppe_request_for_string(plan, PPE_REQUEST_WRITTEN,
				       (struct ppe_span){ 0, job->options.text_length });
	else if (job->options.pmu_filter)
		ppe_check_filter(job);
}

static bool has_events(const struct ppe_plan *plan)
{
	for (size_t i = 0; i < plan->requests.count; i++)
		if (plan->requests.items[i]->events.count)
			return true;
	return false;
}

static ppe_metric_instances request_for_metrics(struct ppe_metrics *metrics,
						const struct ppe_plan_options *options)
{
	struct ppe_plan *plan = metrics->plan;
	const struct ppe_metric_request request = ppe_read_metric_request(plan, options);
	ppe_metric_instances planned;

	metrics->scopes = ppe_make_scopes(plan->job, &request.own, options->literals);
	ppe_choose_metrics(metrics, &request);
	ppe_arrange_metrics(metrics);
	planned = ppe_request_metrics(metrics, options->flags & PPE_PLAN_THRESHOLDS);
	/* Metrics of literals alone need nothing, but perf and counters need some event. */
	if (planned.count && !has_events(plan))
		ppe_request_for_string(plan, PPE_REQUEST_WRITTEN,
				       ppe_add_line(plan, "duration_time"));
	if (!request.items.count && !has_events(plan) && !plan->job->report->errors)
		ppe_report(plan->job->report, PPE_CODE_EMPTY_EVENT, ppe_span_at(0),
			   "no event or metric is given");
	return planned;
}

/* A rejected plan has no events, and so no metric that needs some. */
static void keep_unavailable(ppe_metric_instances *metrics)
{
	size_t kept = 0;

	for (size_t i = 0; i < metrics->count; i++) {
		struct ppe_metric *metric = &metrics->items[i]->public;

		metric->parent = NULL;
		metric->depth = 0;
		if (metric->unavailable)
			metrics->items[kept++] = metrics->items[i];
	}
	metrics->count = kept;
}

static void make_plan(struct ppe_result *result, const void *argument)
{
	const struct ppe_plan_options *options = argument;
	struct ppe_job *job = &result->job;
	struct ppe_planned *planned = PPE_NEW(job->call.arena, struct ppe_planned);
	struct ppe_plan *plan = ppe_start_plan(job, options->flags & PPE_PLAN_AS_PERF);
	struct ppe_metrics metrics = { .plan = plan, .arena = job->call.arena };
	/* Lines that were added after a NUL could not be shown. The NUL is an error anyway. */
	const bool can_grow = strlen(job->text) == job->options.text_length;
	ppe_metric_instances with_events = { 0 };

	result->planned = planned;
	request_for_strings(plan, options);
	if (can_grow && (options->metrics || options->definitions))
		with_events = request_for_metrics(&metrics, options);
	if (can_grow && options->in_every_group)
		ppe_request_for_string(plan, PPE_REQUEST_EVERY_GROUP,
				       ppe_add_line(plan, options->in_every_group));
	if (ppe_gives_events(job))
		ppe_make_plan(plan);
	if (ppe_gives_events(job))
		ppe_bind_metrics(&metrics, &with_events);
	if (options->flags & PPE_PLAN_EMIT && ppe_gives_events(job)) {
		ppe_keep_topdown_groups_apart(job);
		ppe_warn_of_stock_regrouping(job);
	}
	ppe_conclude(job);
	if (options->flags & PPE_PLAN_EMIT)
		result->output = ppe_format_for_stock_perf(job);
	planned->metrics = metrics.chosen;
	if (job->events.count)
		planned->summary = ppe_sum_up_plan(plan);
	else
		keep_unavailable(&planned->metrics);
}

int ppe_plan(struct ppe_machine *machine, const char *text, const struct ppe_options *options,
	     const struct ppe_plan_options *plan_options, struct ppe_result **result,
	     struct ppe_error *error)
{
	struct ppe_plan_options own;
	int status = ppe_copy_sized(&own, sizeof(own), plan_options, error);

	if (result)
		*result = NULL;
	if (!status && own.flags >= 2 * (uint64_t)PPE_PLAN_THRESHOLDS)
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
