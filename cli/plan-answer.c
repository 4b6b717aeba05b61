#include "cli/plan-answer.h"

#include "cli/diagnostics.h"
#include "cli/input.h"
#include "cli/show-metrics.h"
#include "cli/show-plan.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

/* Their ranges are not in the answer's text, so they have a file and a line instead. */
static json_t *diagnostics_json(const char *path, const struct ppe_result *reading)
{
	struct line_counter counter = { .text = ppe_result_text(reading) };
	const struct ppe_diagnostic *diagnostic;
	json_t *all = must(json_array());

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(reading, i)); i++) {
		advance_to(&counter, diagnostic->start);
		json_add(all, json_pack("{ss ss so si si s[] so* so sI}", "severity",
					diagnostic->severity == PPE_ERROR ? "error" : "warning",
					"code", diagnostic->code, "message",
					json_text(diagnostic->message), "start", 0, "end", 0,
					"fixes", "help", json_text(diagnostic->help), "file",
					json_text(path), "line", (json_int_t)counter.line + 1));
	}
	return all;
}

static bool answer_with_values(const struct settings *settings, const struct ppe_result *result,
			       json_t *more)
{
	double *counts = must(calloc(ppe_result_event_count(result), sizeof(*counts)));
	struct settings for_file = *settings;
	struct ppe_result *reading;
	struct ppe_error error;
	size_t length;
	char *output = read_text_file(settings->counts, &length);
	bool ok = !or_die(ppe_counts_from_perf(result, output, length, counts, &reading, &error),
			  &error);

	for_file.from = strcmp(settings->counts, "-") ? settings->counts : "standard input";
	for_file.from_length = 0;
	if (more) {
		put_metrics(more, result, ok ? counts : NULL);
		json_put(more, "diagnostics", diagnostics_json(for_file.from, reading));
		json_put(more, "ok", json_boolean(ok));
	} else {
		if (ok)
			print_metric_values(stdout, result, counts);
		print_diagnostics(&for_file, reading);
	}
	ppe_result_free(reading);
	free(output);
	free(counts);
	return ok;
}

bool answer_with_plan(const struct settings *settings, const struct ppe_result *result,
		      json_t *more)
{
	if (more)
		json_put(more, "plan", plan_json(result));
	if (settings->counts && ppe_result_event_count(result))
		return answer_with_values(settings, result, more);
	if (more && settings->metrics.count) {
		put_metrics(more, result, NULL);
	} else if (!more && !settings->emit) {
		print_metrics(settings, result);
		if (ppe_result_metric(result, 0) && ppe_result_event_count(result))
			putchar('\n');
		print_plan(settings, result);
	}
	return true;
}
