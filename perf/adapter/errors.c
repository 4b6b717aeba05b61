// SPDX-License-Identifier: MIT
#include "errors.h"

#include "util/parse-events.h"

#include <errno.h>
#include <linux/zalloc.h>
#include <stdio.h>
#include <string.h>

static char *advice_for(const struct ppe_result *result, const struct ppe_diagnostic *diagnostic)
{
	const char *text = ppe_result_text(result);
	const struct ppe_fix *fix;
	char *advice = NULL;
	size_t size = 0;
	FILE *out = open_memstream(&advice, &size);

	if (!out)
		return NULL;
	for (size_t i = 0; (fix = ppe_diagnostic_fix(diagnostic, i)); i++) {
		fprintf(out, "%s %.*s%s%s", i ? "\n or:" : "try:", (int)fix->start, text, fix->text,
			text + fix->end);
		if (fix->reason)
			fprintf(out, "\n     (%s)", fix->reason);
	}
	if (diagnostic->help)
		fprintf(out, "%s%s", ppe_diagnostic_fix(diagnostic, 0) ? "\n" : "",
			diagnostic->help);
	if (fclose(out) || !size)
		zfree(&advice);
	return advice;
}

void libppe__pass_errors_on(const struct ppe_result *result, struct parse_events_error *error)
{
	/* perf prints the latest entry first. */
	for (size_t i = ppe_result_diagnostic_count(result); error && i--;) {
		const struct ppe_diagnostic *diagnostic = ppe_result_diagnostic(result, i);

		if (diagnostic->severity == PPE_ERROR)
			parse_events_error__handle(error, diagnostic->start,
						   strdup(diagnostic->message),
						   advice_for(result, diagnostic));
	}
}

int libppe__refuse(struct parse_events_error *error, const struct ppe_event *event,
		   const char *what, const char *why)
{
	char *message;

	if (error && asprintf(&message, "'%s' %s", what, why) >= 0)
		parse_events_error__handle(error, ppe_event_start(event), message, NULL);
	return -EINVAL;
}
