#include "cli/finish.h"

#include "cli/diagnostics.h"
#include "cli/json-answer.h"

int finish_command(const struct settings *settings, struct ppe_machine *machine,
		   struct ppe_result *result, json_t *more)
{
	int status = ppe_result_ok(result) ? EXIT_RESOLVED : EXIT_REJECTED;

	if (settings->json) {
		print_result_json(stdout, settings, result, more);
		putchar('\n');
	} else {
		print_diagnostics(settings, result);
		json_decref(more);
	}
	ppe_result_free(result);
	ppe_machine_close(machine);
	return status;
}
