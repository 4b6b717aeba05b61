#include "lib/result.h"
#include "sysfs/capture-write.h"

#include <errno.h>

static void report_gaps(struct ppe_result *result, const struct ppe_capture *capture)
{
	enum { MOST_NAMED = 8 };
	struct ppe_buffer problems = { .arena = &result->arena };
	size_t count = 0;

	for (size_t i = 0; i < capture->files.count; i++) {
		const struct ppe_captured *item = &capture->files.items[i];

		if (item->file.error && count++ < MOST_NAMED)
			ppe_append_item(
				&problems, "; ",
				item->file.error == ENOENT ?
					"tracefs is not mounted, so there are no tracepoints" :
					ppe_file_problem(problems.arena, item->area, item->path,
							 item->file.error));
	}
	if (count > MOST_NAMED)
		ppe_appendf(&problems, "; and %zu more", count - MOST_NAMED);
	if (count)
		ppe_report(&result->report, PPE_CODE_NOT_CAPTURED, ppe_span_at(0),
			   "not captured: %s", problems.data);
}

static void capture_machine(struct ppe_result *result, const void *directory)
{
	const struct ppe_machine *machine = result->job.call.machine;
	struct ppe_capture capture = { .arena = &result->arena, .reader = &machine->reader };

	for (size_t i = 0; i < machine->pmus.count; i++)
		ppe_capture_pmu(&capture, machine->pmus.items[i]->name);
	ppe_capture_rest(&capture);
	report_gaps(result, &capture);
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
