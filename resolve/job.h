/* One text on its way through the stages. */
#ifndef PPE_RESOLVE_JOB_H
#define PPE_RESOLVE_JOB_H

#include "resolve/encode.h"

/* Beside enum ppe_flag: each foreign spelling gets a note, whose fix is the translation. */
enum { PPE_JOB_SHOWS_TRANSLATIONS = 1 << 30 };

typedef PPE_VECTOR(struct ppe_span) ppe_spans;

struct ppe_job {
	struct ppe_call call;
	struct ppe_report *report;
	struct ppe_options options; /* with the text's real length */
	const char *text;
	const struct ppe_event_node *tree;
	/* A plan's text has parts, and these are the user's event strings. Else it is NULL. */
	const ppe_spans *strings;
	struct ppe_events events;
	size_t unresolved; /* written events still to come, each of which will add at least one */

	/* Used again for each written event, because a glob or a pattern can make them long. */
	ppe_definitions tracepoints;
	struct ppe_lookup_errors lookup_errors;
};

const char *ppe_job_text(const struct ppe_job *job, struct ppe_span span);
/* The same, cut short for a message. */
const char *ppe_job_shown(const struct ppe_job *job, struct ppe_span span);
const char *ppe_event_shown(const struct ppe_job *job, const struct ppe_event *event);
/* The PMU as the user named it: a pattern stands for more than the one being explained. */
const char *ppe_pmu_as_written(struct ppe_job *job, const struct ppe_written_event *written,
			       const struct ppe_pmu *pmu);
/* Offers the PMU's event of this name in its place, with the same built-in terms and modifiers. */
void ppe_offer_event(struct ppe_job *job, struct ppe_diag *diag, const struct ppe_event *event,
		     const char *name, const char *reason);

/* Offers the node's bare name or raw code between the slashes of this PMU. */
void ppe_offer_on_pmu(struct ppe_job *job, struct ppe_diag *diag, const struct ppe_event_node *node,
		      const struct ppe_pmu *pmu);

/* The event is its own leader. NULL once the limit on events is passed, which is reported. */
struct ppe_event *ppe_job_add_event(struct ppe_job *job, const struct ppe_written_event *written,
				    const struct ppe_encoding *encoding);

#endif
