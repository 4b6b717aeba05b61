/* The public functions that read and compute metrics. */
#include "lib/errors.h"
#include "lib/planned.h"
#include "lib/result.h"
#include "metric/counts/match.h"
#include "print/stock-head.h"
#include "verdict/conclude.h"

#include <math.h>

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
