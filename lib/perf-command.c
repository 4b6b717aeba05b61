/* The public function that checks a command line of perf. */
#include "decode/decode.h"
#include "lib/lib.h"

struct check {
	const char *const *arguments;
	struct ppe_perf_options perf_options;
	struct ppe_perf_command command;
	struct ppe_result *result;
};

static void check_events(struct ppe_result *result, const void *argument)
{
	const struct check *check = argument;
	const struct ppe_perf_command *command = &check->command;
	const struct ppe_plan_options plan_options = {
		.flags = command->has_thresholds ? PPE_PLAN_THRESHOLDS : 0,
		.metrics = command->metrics.data,
		.literals = check->perf_options.literals,
	};
	struct ppe_report notes = { .arena = &result->arena };

	if (command->metrics.data)
		ppe_plan_stages(result, &plan_options, &ppe_perf_stat_rules);
	else if (command->events.data)
		ppe_resolve_stages(result);
	for (size_t i = 0; i < command->not_checked.count; i++) {
		struct ppe_diag *note = ppe_report(&notes, PPE_CODE_NOT_JUDGED, ppe_span_at(i),
						   "%s", command->not_checked.items[i]);

		if (note)
			ppe_report_move(&result->report, note, ppe_span_at(0));
	}
	ppe_report_sort(&result->report);
}

static void produce(const struct ppe_call *call, struct check *check,
		    const struct ppe_options *options)
{
	int status;

	ppe_result_free(check->result);
	status =
		ppe_produce(call->machine, ppe_buffer_text(&check->command.events), options,
			    check_events, check, &check->result, call->arena->error_context->error);
	if (status < 0)
		ppe_rethrow(call->arena, -status);
}

static bool has_only_uncore_events(const struct ppe_events *events)
{
	bool has_uncore = false, has_other = false;

	for (size_t i = 0; i < events->count; i++) {
		if (events->items[i]->pmu->kind == PPE_PMU_UNCORE)
			has_uncore = true;
		else if (!ppe_equal(ppe_name_of(events->items[i]), "duration_time"))
			has_other = true;
	}
	return has_uncore && !has_other;
}

/* perf has a table of its own, so it may know metrics that the library does not. */
static bool lacks_metric_table(const struct ppe_report *report)
{
	for (size_t i = 0; i < report->diags.count; i++)
		if (report->diags.items[i]->code == PPE_CODE_UNKNOWN_METRIC &&
		    report->diags.items[i]->need == PPE_NEEDS_TABLE)
			return true;
	return false;
}

/* The events decide the command's target, and whether its metrics are checked. */
static void try_events(const struct ppe_call *call, struct check *check)
{
	const struct ppe_options trial = { .size = sizeof(trial),
					   .flags = PPE_LINES | PPE_NO_VERDICTS | PPE_KEEP_GOING };
	struct ppe_perf_command *command = &check->command;

	produce(call, check, &trial);
	if (command->may_widen && has_only_uncore_events(&check->result->evlist.events))
		command->options.flags =
			(command->options.flags & ~(uint64_t)PPE_TASK_ONLY) | PPE_SYSTEM_WIDE;
	if (lacks_metric_table(&check->result->report)) {
		PPE_PUSH(
			call->arena, &command->not_checked,
			"--metrics (-M) and --topdown are not checked: no vendor table with metrics is loaded");
		command->metrics.data = NULL;
	}
}

static void check_command(const struct ppe_call *call, void *argument)
{
	struct check *check = argument;

	ppe_read_perf_command(call, check->arguments, check->perf_options.own_options,
			      &check->command);
	if (check->command.may_widen || check->command.metrics.data)
		try_events(call, check);
	produce(call, check, &check->command.options);
}

int ppe_check_perf_command(struct ppe_machine *machine, const char *const *arguments,
			   const struct ppe_options *options,
			   const struct ppe_perf_options *perf_options, struct ppe_result **result,
			   struct ppe_error *error)
{
	struct check check = { .arguments = arguments };
	struct ppe_options *own = &check.command.options;
	int status = ppe_copy_sized(own, sizeof(*own), options, error);

	if (result)
		*result = NULL;
	if (!machine || !arguments || !result)
		return ppe_with_errno(
			ppe_fail(error, EINVAL,
				 "the machine, the arguments or the place for the result is NULL"));
	own->size = sizeof(*own);
	own->text_length = 0;
	own->flags &= ~(uint64_t)PPE_EXACT_LENGTH;
	if (!status)
		status = ppe_copy_sized(&check.perf_options, sizeof(check.perf_options),
					perf_options, error);
	if (!status)
		status = ppe_try_with_scratch(machine, check_command, &check, error);
	if (status) {
		ppe_result_free(check.result);
		return ppe_with_errno(status);
	}
	*result = check.result;
	return check.result->report.errors ? PPE_REJECTED : 0;
}
