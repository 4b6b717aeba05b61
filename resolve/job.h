/* What the files of the resolver share. */
#ifndef PPE_RESOLVE_JOB_H
#define PPE_RESOLVE_JOB_H

#include "resolve/resolve.h"

/* ---- job.c ---- */

struct ppe_job {
	struct ppe_evlist *evlist; /* which gets the events */
	struct ppe_call call;	   /* the evlist's */
	struct ppe_report *report;
	const char *text;  /* that the tree's spans are in */
	size_t unresolved; /* written events still to come, each of which will add at least one */

	/* Used again for each written event, because a glob or a pattern can make them long. */
	ppe_definitions tracepoints;
	struct ppe_lookup_errors lookup_errors;
};

static inline struct ppe_job ppe_start_job(struct ppe_evlist *evlist, const char *text)
{
	return (struct ppe_job){
		.evlist = evlist, .call = evlist->call, .report = evlist->report, .text = text
	};
}

const char *ppe_job_text(const struct ppe_job *job, struct ppe_span span);
/* The same, cut short for a message. */
const char *ppe_job_shown(const struct ppe_job *job, struct ppe_span span);
/* The PMU as the user named it: a pattern stands for more than the one being explained. */
const char *ppe_pmu_as_written(struct ppe_job *job, const struct ppe_written_event *written,
			       const struct ppe_pmu *pmu);
/* It has no terms yet. */
struct ppe_written_event *ppe_job_new_written(struct ppe_job *job,
					      const struct ppe_event_node *node);
/* The event is its own leader. NULL once the limit on events is passed, which is reported. */
struct ppe_event *ppe_job_add_event(struct ppe_job *job, const struct ppe_written_event *written,
				    const struct ppe_encoding *encoding);

/* Reads a term's value or an address. Reports why if it is no number. */
bool ppe_read_number(struct ppe_job *job, const char *what, struct ppe_word word, uint64_t *value);
/* Reads a term's value, and reports why it is wrong. As in perf, a number left out is 1. */
bool ppe_read_bounded(struct ppe_job *job, const struct ppe_pair *pair, uint64_t maximum,
		      uint64_t *value);
bool ppe_require_value(struct ppe_job *job, const struct ppe_pair *pair);

/* ---- terms.c ---- */

/* Those of enum ppe_term_id, and then the config words. NULL past the last. */
const char *ppe_built_in_term_name(size_t index);
/* An enum ppe_term_id, or -1. */
int ppe_built_in_term_named(const char *name);
void ppe_offer_term_names(struct ppe_similar *search);
/* The CPUs that the value of `cpu=` stands for. On failure returns NULL and sets *problem. */
const struct ppe_cpuset *ppe_cpus_named(const struct ppe_call *call, const char *value,
					const char **problem);

/*
 * Fills in `written`. The modifiers are those after the slashes, or else in `parts`. `owner` is the
 * PMU before the slashes, if there is one. Returns false after reporting mistakes.
 */
bool ppe_read_tail(struct ppe_job *job, struct ppe_written_event *written,
		   const struct ppe_pair *parts, struct ppe_pmu *owner, bool on_tracepoint);

/* ---- fan-out.c ---- */

/* Adds an event with these flags for each match that can take it. It is an error if none can. */
void ppe_fan_out(struct ppe_job *job, const struct ppe_written_event *written,
		 const struct ppe_matches *matches, uint32_t flags);
/* The same for one match. Returns the event, or NULL. */
struct ppe_event *ppe_resolve_on(struct ppe_job *job, const struct ppe_written_event *written,
				 struct ppe_match match, uint32_t flags);

/* ---- node.c ---- */

/* The PMU that the kernel would give this type and config to. Sets flags for the event. */
struct ppe_pmu *ppe_pmu_for_numbers(const struct ppe_call *call, uint32_t type, uint64_t config,
				    uint32_t *flags);

/* Adds the node's events to the evlist, or reports why it has none. */
void ppe_resolve_node(struct ppe_job *job, const struct ppe_event_node *node);
/* For these the options must have a `pmu_filter`. ppe_check_filter() warns if it matches no PMU. */
bool ppe_passes_filter(struct ppe_evlist *evlist, struct ppe_pmu *pmu);
void ppe_check_filter(struct ppe_evlist *evlist);

#endif
