/* Asks the library for what the options want: events as they are written, or a plan. */
#ifndef PPE_CLI_REQUEST_H
#define PPE_CLI_REQUEST_H

#include "cli/metric-file.h"
#include "cli/options.h"

/* The options of a plan, and what they point to. */
struct plan_request {
	struct ppe_plan_options options;
	char *every_group, *metrics;
	struct definitions definitions;
};

bool is_planning(const struct settings *settings);
struct plan_request read_plan_request(const struct settings *settings);
void free_plan_request(struct plan_request *request);
/* `plan_flags` are added to those that the options give. */
struct ppe_result *resolve_or_plan(const struct settings *settings, struct ppe_machine *machine,
				   const char *text, const struct ppe_options *options,
				   uint64_t plan_flags);

#endif
