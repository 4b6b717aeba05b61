/* The public functions that list metrics and compute them. */
#include "group/plan/wishes.h"
#include "lib/errors.h"
#include "lib/planned.h"
#include "lib/result.h"
#include "metric/counts/match.h"
#include "metric/request.h"
#include "metric/tree.h"
#include "print/stock-head.h"
#include "verdict/conclude.h"

#include <math.h>

struct listing {
	struct ppe_list_options list;
	struct ppe_plan_options plan;
};

static void list(struct ppe_result *result, const void *argument)
{
	const struct listing *listing = argument;
	struct ppe_job *job = &result->job;
	struct ppe_planned *planned = PPE_NEW(job->call.arena, struct ppe_planned);
	struct ppe_metrics metrics = { .plan = ppe_start_plan(job, false),
				       .arena = job->call.arena };
	const struct ppe_request request = ppe_read_request(metrics.plan, &listing->plan);

	metrics.scopes = ppe_make_scopes(job, &request.own, listing->plan.literals);
	planned->groups = ppe_choose_for_list(&metrics, &listing->list);
	ppe_arrange_metrics(&metrics);
	planned->metrics = metrics.chosen;
	result->planned = planned;
}

int ppe_list_metrics(struct ppe_machine *machine, const struct ppe_list_options *options,
		     const struct ppe_plan_options *plan_options, struct ppe_result **result,
		     struct ppe_error *error)
{
	const struct ppe_options whole_cpus = { .size = sizeof(whole_cpus),
						.flags = PPE_SYSTEM_WIDE };
	struct listing listing;
	int status = ppe_copy_sized(&listing.list, sizeof(listing.list), options, error);

	if (result)
		*result = NULL;
	if (!status)
		status = ppe_copy_sized(&listing.plan, sizeof(listing.plan), plan_options, error);
	if (!status && listing.list.flags >= 2 * (uint64_t)PPE_LIST_NO_EVENTS)
		status = ppe_fail(error, EINVAL, "a flag is newer than this library");
	listing.plan.metrics = NULL;
	return status ? ppe_with_errno(status) :
			ppe_produce(machine, "", &whole_cpus, list, &listing, result, error);
}

const struct ppe_metric *ppe_result_metric(const struct ppe_result *result, size_t index)
{
	return ppe_given(result) && result->planned && index < result->planned->metrics.count ?
		       &result->planned->metrics.items[index]->public :
		       NULL;
}

const struct ppe_metric_group *ppe_result_metric_group(const struct ppe_result *result,
						       size_t index)
{
	return ppe_given(result) && result->planned && index < result->planned->groups.count ?
		       result->planned->groups.items[index] :
		       NULL;
}

bool ppe_metric_value(const struct ppe_metric *metric, const double *counts, double *value)
{
	if (!ppe_given(metric) || !ppe_given(counts) || !ppe_given(value))
		return false;
	*value = ppe_compute(&((const struct ppe_metric_instance *)metric)->value, counts) *
		 metric->scale;
	if (!isfinite(*value))
		*value = NAN;
	return !isnan(*value);
}

enum ppe_threshold ppe_metric_threshold(const struct ppe_metric *metric, const double *counts)
{
	double passes =
		ppe_given(metric) && ppe_given(counts) ?
			ppe_compute_threshold(
				&((const struct ppe_metric_instance *)metric)->threshold, counts) :
			NAN;

	if (isnan(passes))
		return PPE_THRESHOLD_UNKNOWN;
	return passes != 0 ? PPE_THRESHOLD_PASSED : PPE_THRESHOLD_NOT_PASSED;
}

static void read_counts(struct ppe_result *result, const void *plan)
{
	ppe_match_counts(&result->job, plan);
	ppe_report_sort(&result->report);
	if (result->job.options.flags & PPE_STRICT)
		ppe_promote_warnings(&result->job);
}

int ppe_counts_from_perf(const struct ppe_result *plan, const char *output, size_t length,
			 double *counts, struct ppe_result **result, struct ppe_error *error)
{
	struct ppe_options options = { .size = sizeof(options), .text_length = length };
	struct ppe_counted_plan counted;

	if (!plan || !plan->planned || !counts) {
		if (result)
			*result = NULL;
		return ppe_with_errno(
			ppe_fail(error, EINVAL,
				 "the result is no plan, or there is nowhere to put the counts"));
	}
	options.flags = PPE_EXACT_LENGTH | (plan->job.options.flags & PPE_STRICT);
	counted = (struct ppe_counted_plan){ &plan->job.events, plan->planned->summary.placements,
					     ppe_has_safe_sysfs_name, counts };
	for (size_t i = 0; i < plan->job.events.count; i++)
		counts[i] = NAN;
	return ppe_produce(plan->job.call.machine, output, &options, read_counts, &counted, result,
			   error);
}
