#include "cli/request.h"

#include "cli/input.h"
#include "cli/terminal.h"

#include <stdlib.h>

bool is_planning(const struct settings *settings)
{
	return settings->command->plans;
}

/* NULL if there are none. */
static char *joined(const struct strings *list)
{
	char *text = NULL;

	for (size_t i = 0; i < list->count; i++)
		extend_text(&text, "%s%s", i ? "," : "", list->items[i]);
	return text;
}

static struct ppe_result *plan(const struct settings *settings, struct ppe_machine *machine,
			       const char *text, const struct ppe_options *options)
{
	char *every_group = joined(&settings->every_group);
	const struct ppe_plan_options plan_options = {
		.size = sizeof(plan_options),
		.flags = settings->emit ? PPE_PLAN_EMIT : 0,
		.in_every_group = every_group,
	};
	struct ppe_result *result;
	struct ppe_error error;

	or_die(ppe_plan(machine, text, options, &plan_options, &result, &error), &error);
	free(every_group);
	return result;
}

struct ppe_result *resolve_or_plan(const struct settings *settings, struct ppe_machine *machine,
				   const char *text, const struct ppe_options *options)
{
	struct ppe_result *result;
	struct ppe_error error;

	if (is_planning(settings))
		return plan(settings, machine, text, options);
	or_die((settings->emit ? ppe_emit : ppe_resolve)(machine, text, options, &result, &error),
	       &error);
	return result;
}
