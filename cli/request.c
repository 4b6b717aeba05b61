#include "cli/request.h"

#include "cli/input.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool is_planning(const struct settings *settings)
{
	return settings->command->plans || settings->metrics.count || settings->every_group.count;
}

static bool names_a_file(const char *argument)
{
	const char *dot = strrchr(argument, '.');

	return dot && !strcasecmp(dot, ".json");
}

struct plan_request read_plan_request(const struct settings *settings)
{
	struct plan_request request = { 0 };

	for (size_t i = 0; i < settings->every_group.count; i++)
		extend_text(&request.every_group, "%s%s", i ? "," : "",
			    settings->every_group.items[i]);
	for (size_t i = 0; i < settings->metric_files.count; i++)
		read_metric_file(&request.definitions, settings->metric_files.items[i], false);
	for (size_t i = 0; i < settings->metrics.count; i++) {
		const char *argument = settings->metrics.items[i];

		if (names_a_file(argument))
			read_metric_file(&request.definitions, argument, true);
		else
			extend_text(&request.metrics, "%s%s", request.metrics ? "," : "", argument);
	}
	request.options = (struct ppe_plan_options){
		.size = sizeof(request.options),
		.flags = (settings->emit ? PPE_PLAN_EMIT : 0) |
			 (settings->thresholds ? PPE_PLAN_THRESHOLDS : 0),
		.in_every_group = request.every_group,
		.metrics = request.metrics,
		.definitions =
			(const struct ppe_metric_definition *const *)request.definitions.items,
		.literals = settings->literals.items,
	};
	return request;
}

void free_plan_request(struct plan_request *request)
{
	free(request->every_group);
	free(request->metrics);
	free_definitions(&request->definitions);
}

struct ppe_result *resolve_or_plan(const struct settings *settings, struct ppe_machine *machine,
				   const char *text, const struct ppe_options *options,
				   uint64_t plan_flags)
{
	struct plan_request request;
	struct ppe_result *result;
	struct ppe_error error;

	if (!settings->metrics.count &&
	    (settings->counts || settings->thresholds || settings->metric_files.count))
		usage_error(settings,
			    "--counts, --metric-file and --thresholds need metrics: add -M");
	if (!is_planning(settings)) {
		or_die((settings->emit ? ppe_emit : ppe_resolve)(machine, text, options, &result,
								 &error),
		       &error);
		return result;
	}
	request = read_plan_request(settings);
	request.options.flags |= plan_flags;
	or_die(ppe_plan(machine, text, options, &request.options, &result, &error), &error);
	free_plan_request(&request);
	return result;
}
