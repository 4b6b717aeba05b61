/* The public functions that make plans and compute their metrics. */
#include "decode/counts/counts.h"
#include "lib/lib.h"
#include "print/print.h"
#include "resolve/job.h"
#include "verdict/verdict.h"

#include <math.h>

/* Parses, resolves and groups one of the user's strings, and gives the plan its groups. */
static void request_string(struct ppe_plan *plan, enum ppe_request_kind kind,
			   struct ppe_string *string)
{
	struct ppe_evlist *evlist = plan->evlist;

	ppe_parse(evlist->report, string, evlist->options.flags);
	ppe_resolve_events(evlist, string);
	ppe_rewrite_groups(evlist);
	ppe_request_groups(plan, kind);
}

static void make_plan(struct ppe_result *result, const void *argument)
{
	const struct ppe_plan_options *options = argument;
	struct ppe_evlist *evlist = &result->evlist;
	struct ppe_plan *plan = ppe_start_plan(evlist, &result->string);
	struct ppe_metrics metrics = { .rules = &ppe_plan_rules,
				       .plan = plan,
				       .arena = evlist->call.arena };
	/* Lines that were added after a NUL could not be shown. The NUL is an error anyway. */
	const bool can_grow = strlen(plan->text.data) == plan->text.length;
	const bool has_metrics = options->metrics || options->definitions;
	ppe_metric_instances with_events = { 0 };
	struct ppe_string strings[2];
	size_t string_count = 0;

	if (plan->text.length || !has_metrics) {
		request_string(plan, PPE_REQUEST_WRITTEN, &result->string);
		strings[string_count++] = result->string;
	} else if (evlist->options.pmu_filter) {
		ppe_check_filter(evlist);
	}
	if (can_grow && has_metrics)
		with_events = ppe_plan_metrics(&metrics, options);
	if (can_grow && options->in_every_group) {
		struct ppe_string *string = &strings[string_count++];

		string->span = ppe_add_line(plan, options->in_every_group);
		string->text = ppe_strdup(evlist->call.arena, plan->text.data);
		request_string(plan, PPE_REQUEST_EVERY_GROUP, string);
	}
	result->string.text = plan->text.data;

	if (ppe_gives_events(evlist))
		ppe_plan_rules.make_groups(plan, &with_events);
	if (ppe_gives_events(evlist))
		ppe_bind_metrics(&metrics, &with_events);
	if (options->flags & PPE_PLAN_EMIT && ppe_gives_events(evlist)) {
		ppe_keep_topdown_groups_apart(evlist);
		ppe_warn_of_stock_regrouping(evlist);
	}

	ppe_give_verdicts(evlist, strings, string_count);
	if (options->flags & PPE_PLAN_EMIT)
		result->output = ppe_format_for_stock_perf(evlist);
	result->planned = ppe_finish_plan(&metrics);
}

int ppe_plan(struct ppe_machine *machine, const char *text, const struct ppe_options *options,
	     const struct ppe_plan_options *plan_options, struct ppe_result **result,
	     struct ppe_error *error)
{
	struct ppe_plan_options own;
	int status = ppe_copy_sized(&own, sizeof(own), plan_options, error);

	if (result)
		*result = NULL;
	if (!status)
		status = ppe_check_flags(own.flags, PPE_FLAGS_OF_PLAN, error);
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
	return ppe_result_event(result, index) && result->planned &&
			       result->planned->summary.placements ?
		       &result->planned->summary.placements[index] :
		       NULL;
}

static const struct ppe_placement *any_placement(const struct ppe_result *result, size_t index)
{
	const struct ppe_placement *placement = ppe_result_placement(result, index);

	if (!placement && ppe_result_event(result, index) && result->placements)
		placement = &result->placements[index];
	return placement;
}

double ppe_result_share(const struct ppe_result *result, size_t index)
{
	const struct ppe_placement *placement = any_placement(result, index);

	return placement ? placement->share : NAN;
}

const char *ppe_result_counter(const struct ppe_result *result, size_t index)
{
	const struct ppe_placement *placement = any_placement(result, index);

	return placement ? placement->counter : result ? "" : NULL;
}

bool ppe_result_is_plan(const struct ppe_result *result)
{
	return ppe_given(result) && result->planned && !result->pmus.count;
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
	/* perf's output is not event text, so PPE_MAX_TEXT_BYTES does not hold for it. */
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
