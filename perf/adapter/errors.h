/* SPDX-License-Identifier: MIT */
/* Puts mistakes into perf's list of errors, which may be NULL. */
#ifndef PERF_LIBPPE_ERRORS_H
#define PERF_LIBPPE_ERRORS_H

#include <perf-parse-event.h>

struct parse_events_error;

void libppe__pass_errors_on(const struct ppe_result *result, struct parse_events_error *error);
/* For an event that resolves but that this perf cannot use. Returns -EINVAL. */
int libppe__refuse(struct parse_events_error *error, const struct ppe_event *event,
		   const char *what, const char *why);

#endif
