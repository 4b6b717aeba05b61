/* The public function that captures a machine. */
#include "lib/result.h"
#include "sysfs/capture-write.h"

static void capture_machine(struct ppe_result *result, const void *directory)
{
	const struct ppe_machine *machine = result->evlist.call.machine;
	struct ppe_capture capture = { .arena = &result->arena, .reader = &machine->reader };

	for (size_t i = 0; i < machine->pmus.count; i++)
		ppe_capture_pmu(&capture, machine->pmus.items[i]->name);
	ppe_capture_rest(&capture);
	ppe_capture_report_gaps(&capture, &result->report);
	if (directory)
		ppe_capture_as_directory(&capture, directory);
	else
		result->output = ppe_capture_as_snapshot(&capture);
}

int ppe_capture(struct ppe_machine *machine, const char *directory, struct ppe_result **result,
		struct ppe_error *error)
{
	return ppe_produce(machine, "", NULL, capture_machine, directory, result, error);
}
