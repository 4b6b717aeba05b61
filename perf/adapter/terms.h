/* SPDX-License-Identifier: MIT */
/* Hands an event's terms to its evsel. perf's commands read them when they set up sampling. */
#ifndef PERF_LIBPPE_TERMS_H
#define PERF_LIBPPE_TERMS_H

#include <perf-parse-event.h>

struct evsel;
struct parse_events_error;

/* Returns 0 or a negative errno value. */
int libppe__add_terms(struct evsel *evsel, const struct ppe_event *event,
		      struct parse_events_error *error);

#endif
