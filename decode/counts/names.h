/* Which event a name in perf's output stands for. Events that count the same have one key. */
#ifndef PPE_DECODE_COUNTS_NAMES_H
#define PPE_DECODE_COUNTS_NAMES_H

#include "resolve/evlist.h"

/* A plan, as the reader of counts needs it. */
struct ppe_counted_plan {
	const struct ppe_evlist *evlist;
	const struct ppe_metric *const *metrics;
	size_t metric_count;
};

/* What the counts of several places and intervals come to. */
enum ppe_sum_kind {
	PPE_SUM_ALL,
	PPE_SUM_DURATION, /* the same time passes in every place */
	PPE_SUM_CPU_TIME, /* each CPU has its own, and each thread repeats the task's */
	PPE_SUM_LEVEL,	  /* such as a temperature: the mean of the intervals */
	PPE_SUM_LATENCY,  /* a mean too, and the same in every place */
};

struct ppe_count_name {
	uint64_t key;	  /* 0 if it is no event of this machine */
	size_t instances; /* how many PMUs' counts it adds up */
	const struct ppe_pmu *pmu;
	const char *plan_name; /* if it is one, or NULL */
	const char *unit;      /* never NULL */
	double scale;
	enum ppe_sum_kind sum_kind;
	bool keeps_scale, has_own_cpus;
};

struct ppe_count_names {
	struct ppe_call call;
	const struct ppe_counted_plan *plan;
	struct ppe_map plan_names, keys;
};

struct ppe_count_names ppe_start_count_names(struct ppe_call call,
					     const struct ppe_counted_plan *plan);
/* `pmu` is empty unless the line gives one apart from the name. */
struct ppe_count_name ppe_look_up_count_name(struct ppe_count_names *names, const char *name,
					     const char *pmu);
/* Of the sum of these events. `as_user` gives that of what perf counts if it may not count the
 * kernel. */
uint64_t ppe_count_key(struct ppe_count_names *names, struct ppe_event *const *events, size_t count,
		       bool as_user);
/* The instances of an uncore PMU that share the name of the plan's event. */
const struct ppe_events *ppe_instances_of(struct ppe_count_names *names, size_t event);

#endif
