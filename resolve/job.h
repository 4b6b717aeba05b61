/* The state of the resolver while it turns the tree of one event string into events. */
#ifndef PPE_RESOLVE_JOB_H
#define PPE_RESOLVE_JOB_H

#include "resolve/encode.h"
#include "resolve/evlist.h"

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

#endif
