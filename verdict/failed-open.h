/* Explains a call of perf_event_open that failed, for logs, the caller's attrs and
 * ppe_counters_open(). */
#ifndef PPE_VERDICT_FAILED_OPEN_H
#define PPE_VERDICT_FAILED_OPEN_H

#include "driver/core/simulate.h"
#include "group/group.h"
#include "resolve/evlist.h"

struct ppe_explanation {
	struct ppe_open_error
		cause; /* its `refusal` is NULL if the simulation does not give the errno */
	/* The rest is for that case. */
	const char *instead; /* what the simulation is certain of, or NULL */
	const char *usual;   /* what the errno tends to mean, or NULL */
	bool is_only_cause;  /* it means nothing else */
};

/* The last of `group` failed with `error`, and `errors` are what the simulation has for that group.
 */
struct ppe_explanation ppe_explain_failed_open(struct ppe_evlist *evlist, struct ppe_group group,
					       struct ppe_open_errors errors, int error);

#endif
