/* The public functions that check a command line of perf. */
#include "decode/perf/perf.h"
#include "lib/lib.h"
#include "verdict/verdict.h"

struct question {
	const char *const *arguments;
	struct ppe_perf_options options;
};

static void check_command(struct ppe_result *result, const void *argument)
{
	const struct question *question = argument;
	struct ppe_evlist *evlist = &result->evlist;
	struct ppe_perf_request *request = PPE_NEW(&result->arena, struct ppe_perf_request);
	struct ppe_perf_check *check;

	if (!ppe_find_perf_command(&result->arena, question->arguments, &request->command))
		ppe_refuse_perf_subcommand(&result->arena);
	request->perf = ppe_choose_perf(
		evlist,
		(struct ppe_perf_sources){ .given = question->options.version,
					   .program = request->command.program,
					   .installed = question->options.installed_version });
	request->opener = ppe_target_of(evlist).opener;
	if (request->opener && request->command.with_sudo)
		request->opener =
			request->command.as_other_user ? PPE_UNPRIVILEGED : PPE_CALLER_WITH_SUDO;
	request->literals = question->options.literals;
	request->own_options = question->options.own_options;

	check = ppe_run_perf_check(evlist, request);
	result->command = ppe_correct_perf_command(check);
	ppe_conclude(evlist);
	result->string.text = check->text.text;
	for (size_t i = 0; i < check->strings.count; i++)
		PPE_PUSH(&result->arena, &result->trees, check->strings.items[i].parsed.tree);
	result->placements = check->placements;
	if (check->planned && !check->has_default_metrics)
		result->planned = ppe_finish_plan(check->planned);
}

int ppe_check_perf_command(struct ppe_machine *machine, const char *const *arguments,
			   const struct ppe_options *options,
			   const struct ppe_perf_options *perf_options, struct ppe_result **result,
			   struct ppe_error *error)
{
	struct question question = { .arguments = arguments };
	struct ppe_options own;
	int status = ppe_copy_sized(&own, sizeof(own), options, error);

	if (result)
		*result = NULL;
	if (!status)
		status = ppe_copy_sized(&question.options, sizeof(question.options), perf_options,
					error);
	if (!status && !arguments)
		status = ppe_fail(error, EINVAL, "the arguments are NULL");
	if (status)
		return ppe_with_errno(status);
	own.size = sizeof(own);
	own.text_length = 0;
	return ppe_produce(machine, "", &own, check_command, &question, result, error);
}

struct search {
	const char *const *arguments;
	bool is_command;
};

static void find_command(const struct ppe_call *call, void *argument)
{
	struct search *search = argument;
	struct ppe_shell_command command;

	search->is_command = ppe_find_perf_command(call->arena, search->arguments, &command) &&
			     !command.starts_at_subcommand;
}

bool ppe_is_perf_command(const char *const *arguments)
{
	struct search search = { arguments, false };

	return ppe_given(arguments) && !ppe_with_scratch(NULL, find_command, &search) &&
	       search.is_command;
}

const char *ppe_result_command(const struct ppe_result *result)
{
	return ppe_given(result) ? result->command : NULL;
}
