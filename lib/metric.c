/* The public functions that read and compute metrics. */
#include "decode/counts/match.h"
#include "lib/errors.h"
#include "lib/planned.h"
#include "lib/result.h"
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

struct counts_request {
	const struct ppe_result *plan;
	int fd; /* -1 to read `output` */
	const char *name, *output;
	size_t length;
};

static void read_counts(struct ppe_result *result, const void *argument)
{
	const struct counts_request *request = argument;
	const struct ppe_planned *planned = request->plan->planned;
	const struct ppe_metric **metrics =
		PPE_NEW_ARRAY(&result->arena, const struct ppe_metric *, planned->metrics.count);
	const struct ppe_counted_plan plan = { &request->plan->evlist, metrics,
					       planned->metrics.count };
	struct ppe_counts_input input = { .call = result->evlist.call,
					  .report = &result->report,
					  .text.arena = &result->arena,
					  .fd = request->fd,
					  .name = request->name };

	for (size_t i = 0; i < planned->metrics.count; i++)
		metrics[i] = &planned->metrics.items[i]->public;
	/* The limit on event text does not hold for this. */
	if (request->length)
		ppe_append_bytes(&input.text, request->output, request->length);
	result->counts = ppe_match_counts(&input, &plan);
	result->string.text = ppe_buffer_text(&input.text);
	ppe_report_sort(&result->report);
	if (result->evlist.options.flags & PPE_STRICT)
		ppe_promote_warnings(&result->evlist);
}

static int produce_counts(const struct counts_request *request, bool has_arguments,
			  struct ppe_result **result, struct ppe_error *error)
{
	const struct ppe_result *plan = request->plan;
	struct ppe_options options = { .size = sizeof(options) };

	if (result)
		*result = NULL;
	if (!plan || !plan->planned || !has_arguments)
		return ppe_with_errno(ppe_fail(
			error, EINVAL,
			"the result is no plan, or there is nothing to read or nowhere to put the counts"));
	options.flags = PPE_EXACT_LENGTH | (plan->evlist.options.flags & PPE_STRICT);
	return ppe_produce(plan->evlist.call.machine, "", &options, read_counts, request, result,
			   error);
}

int ppe_counts_read(const struct ppe_result *plan, int fd, const char *name,
		    struct ppe_result **result, struct ppe_error *error)
{
	const struct counts_request request = { .plan = plan,
						.fd = fd,
						.name = name ? name : "the counts" };

	return produce_counts(&request, fd >= 0, result, error);
}

int ppe_counts_from_perf(const struct ppe_result *plan, const char *output, size_t length,
			 double *counts, struct ppe_result **result, struct ppe_error *error)
{
	const struct counts_request request = {
		.plan = plan, .fd = -1, .output = output, .length = length
	};
	int status = produce_counts(&request, counts && (output || !length), result, error);

	if (status >= 0 && result)
		ppe_result_counts(*result, NULL, counts);
	return status;
}

int ppe_result_counts(const struct ppe_result *result, const struct ppe_metric *metric,
		      double *counts)
{
	if (!result || !result->counts || !counts)
		return ppe_with_errno(-EINVAL);
	ppe_fill_counts(result->counts, metric, counts);
	return 0;
}
