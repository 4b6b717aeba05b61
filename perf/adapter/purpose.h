/* SPDX-License-Identifier: MIT */
#ifndef PERF_LIBPPE_PURPOSE_H
#define PERF_LIBPPE_PURPOSE_H

/* What the caller of the parser wants the events for. */
enum parse_events_purpose {
	/* Someone's own string, whose use is not known: a script's, or a test's. */
	PARSE_EVENTS__FOR_ANYTHING,
	/* From -e. */
	PARSE_EVENTS__FOR_COUNTING,
	PARSE_EVENTS__FOR_SAMPLING,
	/* perf wrote these for its own parser, to which pmu/cycles/ may be the generic event. */
	PARSE_EVENTS__FOR_METRIC,
	PARSE_EVENTS__FOR_PERF_ITSELF,
};

#endif
