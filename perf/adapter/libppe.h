/* SPDX-License-Identifier: MIT */
/* All that the rest of perf sees of libperf-parse-event. */
#ifndef PERF_LIBPPE_H
#define PERF_LIBPPE_H

#include "purpose.h"

#include <errno.h>
#include <linux/compiler.h>
#include <stdbool.h>

struct callchain_param;
struct evlist;
struct parse_events_error;
struct record_opts;
struct target;

struct libppe_request {
	const char *text;
	enum parse_events_purpose purpose;
	const char *pmu_filter;
	bool cputype_filter; /* the filter narrows core PMUs only */
	bool fake_pmu, fake_tp;
};

#ifdef HAVE_LIBPPE_SUPPORT

#define LIBPPE_ENABLED true
/* What a generic event needs before its name, between a PMU's slashes. */
#define LIBPPE_GENERIC_PREFIX "hw:"

/* Appends to the evlist. Returns 0, 1 for a string with a mistake, or a negative errno value. */
int libppe__parse_events(struct evlist *evlist, const struct libppe_request *request,
			 struct parse_events_error *error);

/*
 * Print what the kernel will say to the strings that -e has given since the last call. That waits
 * until here because it depends on options that may come after -e.
 */
void libppe__advise_counting(struct target *target);
void libppe__advise_sampling(struct evlist *evlist, struct record_opts *opts,
			     const struct callchain_param *callchain);

#else

#define LIBPPE_ENABLED false
#define LIBPPE_GENERIC_PREFIX ""

static inline int libppe__parse_events(struct evlist *evlist __maybe_unused,
				       const struct libppe_request *request __maybe_unused,
				       struct parse_events_error *error __maybe_unused)
{
	return -EOPNOTSUPP;
}

static inline void libppe__advise_counting(struct target *target __maybe_unused)
{
}

static inline void libppe__advise_sampling(struct evlist *evlist __maybe_unused,
					   struct record_opts *opts __maybe_unused,
					   const struct callchain_param *callchain __maybe_unused)
{
}

#endif

#endif
