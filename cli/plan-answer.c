#include "cli/plan-answer.h"

#include "cli/diagnostics.h"
#include "cli/input.h"
#include "cli/show-metrics.h"
#include "cli/show-plan.h"
#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Their ranges are not in the answer's text, so they have a file and a line instead. */
static json_t *diagnostics_json(const char *path, const struct ppe_result *reading)
{
	const struct ppe_diagnostic *diagnostic;
	json_t *all = must(json_array());

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(reading, i)); i++) {
		size_t line = ppe_diagnostic_line(diagnostic);

		json_add(all,
			 json_pack("{ss ss so si si s[] so* so sI}", "severity",
				   severity_name(diagnostic), "code", diagnostic->code, "message",
				   json_text(diagnostic->message), "start", 0, "end", 0, "fixes",
				   "help", json_text(diagnostic->help), "file", json_text(path),
				   "line", (json_int_t)(line ? line : 1)));
	}
	return all;
}

static struct ppe_result *read_counts(const char *path, const char *name,
				      const struct ppe_result *plan)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
	struct ppe_result *reading;
	struct ppe_error error;

	if (fd < 0)
		die("cannot read %s: %s", path, strerror(errno));
	or_die(ppe_counts_read(plan, fd, name, &reading, &error), &error);
	close(fd);
	return reading;
}

static bool answer_with_values(const struct settings *settings, const struct ppe_result *result,
			       json_t *more)
{
	const char *name = strcmp(settings->counts, "-") ? settings->counts : "standard input";
	struct ppe_result *reading = read_counts(settings->counts, name, result);
	const struct metric_counts counts = {
		must(calloc(ppe_result_event_count(result), sizeof(double))), reading
	};
	const bool ok = ppe_result_ok(reading);
	struct settings for_file = *settings;

	for_file.from = name;
	for_file.from_length = 0;
	if (more) {
		put_metrics(more, result, ok ? &counts : NULL);
		json_put(more, "diagnostics", diagnostics_json(name, reading));
		json_put(more, "ok", json_boolean(ok));
	} else {
		if (ok)
			print_metric_values(stdout, result, &counts);
		print_diagnostics(&for_file, reading);
	}
	ppe_result_free(reading);
	free(counts.by_event);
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
