/* SPDX-License-Identifier: MIT */
/* Makes one evsel from one of the library's events. */
#ifndef PERF_LIBPPE_EVENT_H
#define PERF_LIBPPE_EVENT_H

#include "util/parse-events.h"

#include <perf-parse-event.h>

/*
 * Adds the evsel to state->list, as its own leader. Returns 0 or a negative errno value; the list
 * may have grown even then.
 */
int libppe__add_evsel(struct parse_events_state *state, const struct ppe_event *event);

/* On Arm no PMU has PERF_TYPE_RAW, and the kernel gives such an event to the PMU of its CPU. */
bool libppe__raw_events_follow_cpu(void);

#endif
